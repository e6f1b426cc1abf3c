"""A Glorantha Perspectives campaign calls the GM "Time"."""

import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import translation

from accounts.models import User
from campaigns.commands import execute_command
from campaigns.language import get_language_variant
from campaigns.models import Seat
from regard_site import demo
from tests.invariants.simulated_pages import SimulatedPage
from tests.translation.test_untranslated_text import crawl_latin_words
from tooling.messages import get_plural_forms

GM_WORDS = {"GM", "GMs", "MJ"}
GM_PATTERN = re.compile(rf"\b({'|'.join(GM_WORDS)})\b")
UNGRAMMATICAL_PATTERN = re.compile(
    r"\b(?i:a|the|another|their) Time|\b(à|de) le Temps|’le Temps|\b(?i:un|les|ses) Temps"
)
# Sources of the pages that belong to no campaign.
SITE_SOURCES = (
    "campaigns/actions/deletion.py",
    "campaigns/actions/gm_assignment.py",
    "regard_site/",
    "templates/accounts/",
    "templates/campaigns/delete_account.html",
    "templates/campaigns/home/",
    "templates/campaigns/sign_out_blocked.html",
    "templates/exports/import.html",
    "templates/regard_site/",
)


def list_campaign_translations(extracted_messages):
    translations = []
    for message in extracted_messages:
        if all(path.startswith(SITE_SOURCES) for path, _line in message.locations):
            continue
        context = f"{message.context}\x04" if message.context else ""
        singular, *plural = get_plural_forms(message.id)
        if plural:
            translations += [translation.ngettext(context + singular, *plural, n) for n in (1, 2)]
        else:
            translations.append(translation.gettext(context + singular))
    return translations


@pytest.mark.parametrize(("language", "word"), [("en", "Time"), ("fr", "Temps")])
def test_variant_replaces_gm_in_every_campaign_message(extracted_messages, language, word):
    with translation.override(get_language_variant("time", language)):
        translations = list_campaign_translations(extracted_messages)

    assert word in translations
    assert list(filter(GM_PATTERN.search, translations)) == [], "Add to time.toml."
    assert list(filter(UNGRAMMATICAL_PATTERN.search, translations)) == []


@pytest.mark.parametrize(("language", "word"), [("en", "Time"), ("fr", "Temps")])
def test_glorantha_pages_dialogs_and_downloads_never_say_gm(db, language, word):
    user = User.objects.create_user("greta", name="Greta")
    client = Client(headers={"accept-language": language})
    client.force_login(user)
    with translation.override(language):
        campaign_uid = demo.create_demo_campaign(user).uid
    seat_uid = Seat.objects.get(campaign__uid=campaign_uid, role="gm").uid
    people_url = reverse("people", args=[campaign_uid])
    assert GM_PATTERN.search(client.get(people_url).text)

    execute_command(campaign_uid, seat_uid, "rules.preset", {"game": "glorantha"})
    table_url = reverse("table", args=[campaign_uid])
    words_by_url = crawl_latin_words(client, table_url, url_prefix=table_url)

    assert word in words_by_url[people_url]
    assert reverse("download_book", args=[campaign_uid]) in words_by_url
    assert [url for url, words in words_by_url.items() if words & GM_WORDS] == []
    assert f'<html lang="{language}">' in client.get(table_url).text


def test_open_page_is_resent_when_game_changes(campaign):
    page = SimulatedPage(campaign.french, "people", {})
    assert "MJ" in page.get_patched_html()

    campaign.gm.run_command("rules.preset", game="glorantha")
    page.refresh_page()

    assert "MJ" not in page.get_patched_html()
    assert page.get_patched_html() == page.open_fresh_copy().get_patched_html()


def test_rejection_names_time_in_glorantha_campaign(campaign):
    campaign.gm.run_command("rules.preset", game="glorantha")
    url = reverse("do", args=[campaign.uid, "rules.preset"])

    response = campaign.french.client.post(
        url, {"game": "regard"}, headers={"command-id": "a" * 16}
    )

    assert response.json()["answer"]["refused"] == "Cette action est réservée au Temps."
