from urllib.parse import parse_qs

import pytest
from django.utils import translation

from campaigns.commands import CommandRejectedError
from resolution.models import Contribution, Resolution
from tests.chat.test_posts import list_reader_names, write_post


def confirm_resolution(campaign, post):
    """Return the secrets that the dialog listed."""
    with pytest.raises(CommandRejectedError, match="reveals a secret") as rejection:
        campaign.gm.run_command("post.resolve", post=post.uid)
    assert not Resolution.objects.exists()
    dialog = rejection.value.dialog
    [token] = parse_qs(dialog.command.partition("?")[2])["confirmed"]
    campaign.gm.run_command("post.resolve", post=post.uid, confirmed=token)
    return dialog.secrets


def test_resolve_attempt_starts_one_resolution_with_intention_and_character(campaign):
    post = write_post(campaign.english, text="I try to *bribe* @Sam", character=campaign.ysolde_uid)
    assert list_reader_names(campaign, "post.resolve") == ["Greta"]

    campaign.gm.run_command("post.resolve", post=post.uid)
    with pytest.raises(CommandRejectedError, match="already has its resolution"):
        campaign.gm.run_command("post.resolve", post=post.uid)

    resolution = Resolution.objects.get()
    assert (resolution.state, resolution.intentions) == ("open", "I try to bribe @Sam")
    assert Contribution.objects.get().character == campaign.ysolde_uid
    assert list_reader_names(campaign, "post.resolve") == []
    assert len(list_reader_names(campaign, "attempt-status")) == 4


def test_resolve_whispered_attempt_requires_confirmation(campaign):
    assert campaign.ysolde_uid
    post = write_post(campaign.english, text="/gm I try to steal it")

    assert confirm_resolution(campaign, post) == ("I try to steal it",)
    assert Contribution.objects.get().character == campaign.ysolde_uid


def test_resolve_attempt_of_hidden_character_requires_confirmation(campaign):
    character_uid = campaign.gm.run_command("character.create", name="Vorlak", hidden="on").uid
    post = write_post(campaign.gm, text="flee", voice="attempt", character=character_uid)

    assert confirm_resolution(campaign, post) == ("Vorlak",)
    assert Contribution.objects.get().character == character_uid


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [("/tenter ouvrir", "J’essaie d’ouvrir"), ("/try de fuir", "J’essaie de fuir")],
)
def test_try_command_writes_french_attempt(campaign, text, expected_text):
    with translation.override("fr"):
        post = write_post(campaign.french, text=text)

    assert (post.text, post.params) == (expected_text, {"attempt": True})


def test_resolve_rejects_aside_narration_and_edited_attempt(campaign):
    edited_post = write_post(campaign.english, text="I try to flee")
    campaign.english.run_command("post.edit", post=edited_post.uid, text="I stay.")
    aside = write_post(campaign.english, text="off: I try to be on time")
    narration = write_post(campaign.gm, text="I try to be fair")

    for post in (edited_post, aside, narration):
        with pytest.raises(CommandRejectedError, match="no longer there"):
            campaign.gm.run_command("post.resolve", post=post.uid)
