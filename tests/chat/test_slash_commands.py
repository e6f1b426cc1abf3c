import pytest

from campaigns.commands import CommandRejectedError
from campaigns.models import Event
from tests.chat.test_posts import list_reader_names, write_post


@pytest.mark.parametrize(
    ("prefix", "expected_names"),
    [
        ("/w François", ["Edith", "François"]),
        (" \u200b/WHISPER francois:", ["Edith", "François"]),
        ("/murmure @FRANCOIS", ["Edith", "François"]),
        ("/w elise du val", ["Edith", "François"]),
        ("/gm", ["Greta", "Edith"]),
        ("/mj", ["Greta", "Edith"]),
        ("/w GM", ["Greta", "Edith"]),
    ],
)
def test_whisper_command_reaches_only_named_seat(campaign, prefix, expected_names):
    campaign.create_character("Élise du Val", campaign.french)

    post = write_post(campaign.english, text=f"{prefix} XYZZY", voice="narration")

    assert (post.kind, post.text) == ("post.whisper", "XYZZY")
    assert list_reader_names(campaign, "XYZZY") == expected_names


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("/wisper Sam XYZZY", "is not a command"),
        ("\n\u2060/ w Sam XYZZY", "is not a command"),
        ("/w Nobody XYZZY", "No seat or character"),
        ("/w Sam the Tall XYZZY", r"ambiguous \(Sam, Sam the Tall\)"),
        ("/w Sam", "Write your message"),
        ("off: /w Sam XYZZY", "cannot be used here"),
        ("/ooc /gm XYZZY", "cannot be used here"),
        ("Hello.\n/w Sam XYZZY", "a post of its own"),
        ("/roll 2d", "Give dice"),
        ("/roll 41 2", "Give the dice"),
        ("", "Write your message"),
    ],
)
def test_write_post_rejects_invalid_command(campaign, text, expected_error):
    campaign.create_character("Sam the Tall", campaign.french)
    event_count = Event.objects.count()

    with pytest.raises(CommandRejectedError, match=expected_error):
        write_post(campaign.english, text=text)

    assert Event.objects.count() == event_count


def test_quotation_marks_select_one_of_two_names(campaign):
    campaign.create_character("Sam the Tall", campaign.french)

    write_post(campaign.english, text='/w "Sam the Tall" XYZZY')

    assert list_reader_names(campaign, "XYZZY") == ["Edith", "François"]


def test_hidden_character_is_neither_recipient_nor_suggestion_nor_mention(campaign):
    campaign.gm.run_command("character.create", name="Vorlak", hidden="on")

    with pytest.raises(CommandRejectedError, match="No seat or character"):
        write_post(campaign.english, text="/w Vorlak hello")
    assert list_reader_names(campaign, '<option value="Vorlak"') == ["Greta"]
    assert write_post(campaign.gm, text="@Vorlak, @Edith").text == "@Vorlak, @[Edith]"


def test_edit_post_rejects_command_and_accepts_escaped_slash(campaign):
    post = write_post(campaign.english, text="//path")

    with pytest.raises(CommandRejectedError, match="cannot be used here"):
        campaign.english.run_command("post.edit", post=post.uid, text=" /gm XYZZY")
    campaign.english.run_command("post.edit", post=post.uid, text=f"{post.text} two")

    assert "<p>/path two</p>" in campaign.gm.get_html(campaign.build_url("table"))


@pytest.mark.parametrize(
    ("text", "expected_kind", "expected_text"),
    [
        ("/me bows", "post.character", "*bows*"),
        ("/ooc brb", "post.aside", "brb"),
        ("/try to climb", "post.character", "I try to climb"),
    ],
)
def test_command_selects_voice_except_in_whisper(campaign, text, expected_kind, expected_text):
    fields = {"text": text, "character": campaign.ysolde_uid, "to": [campaign.gm.seat_uid]}

    post = write_post(campaign.english, voice="narration", **fields)
    whisper = write_post(campaign.english, voice="whisper", **fields)

    assert (post.kind, post.text) == (expected_kind, expected_text)
    assert (whisper.kind, whisper.text) == ("post.whisper", expected_text)


def test_emote_in_narration_does_not_name_hidden_speaker(campaign):
    character_uid = campaign.gm.run_command("character.create", name="Vorlak", hidden="on").uid

    post = write_post(campaign.gm, text="/me bows", voice="narration", character=character_uid)

    assert (post.kind, post.params) == ("post.narration", {})


def test_roll_command_rolls_for_players_outside_whispers(campaign):
    with pytest.raises(CommandRejectedError, match="Spectators"):
        campaign.spectator.run_command("post.write", text="/r 3 2")
    with pytest.raises(CommandRejectedError, match="cannot be whispered"):
        campaign.english.run_command("post.write", text="/r 3 2", voice="whisper")

    uid = campaign.english.run_command("post.write", text="/r 3 2").uid

    assert Event.objects.get(kind="roll.quick").resolution == uid
