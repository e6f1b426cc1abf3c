"""French translation of the demo, the downloads and Discord messages."""

import io
import re
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import translation

from journal.models import Page
from notifications.discord import messages
from resolution.models import Scene
from sheets.models import Character
from tests.invariants.crawler import get_response_content


@pytest.fixture
def demo_output(db):
    stdout = io.StringIO()
    with patch("regard_site.management.commands.demo.call_command"):
        call_command("demo", language="fr", stdout=stdout)
    return dict(line.split(": ") for line in stdout.getvalue().splitlines())


def test_french_demo_pages_and_exports_are_translated(demo_output):
    gm_client = Client(headers={"accept-language": "fr"})
    assert "Passons-nous le col" in gm_client.post(demo_output["GM"], follow=True).text

    book, notes = (
        get_response_content(gm_client.get(reverse(name, args=[demo_output["Campaign"]])))
        for name in ("download_book", "download_markdown")
    )

    assert '<html lang="fr">' in book
    assert "Sommaire" in book
    assert "Manche 1" in notes["La Route du Sel/Récit/001 Par-delà le Seuil.md"].decode()


def test_french_demo_wiki_links_resolve(demo_output):
    linked_titles = re.findall(
        r"\[\[(.*?)\]\]", " ".join(Page.objects.values_list("text", flat=True))
    )

    assert "Marchesel" in linked_titles
    assert set(linked_titles) <= {
        *Page.objects.values_list("title", flat=True),
        *Scene.objects.values_list("title", flat=True),
        *Character.objects.values_list("name", flat=True),
    }


def test_discord_verdict_message_is_translated():
    verdict = {"focus": "", "outcomes": ["Passés", ""], "totals": [3, 1]}

    with translation.override("fr"):
        post = messages.format_discord_message(
            "roll.decided", verdict | {"winner": 0, "dominated": True}, "a", ""
        )

    assert "L’issue **Passés** domine, 3 à 1." in post
