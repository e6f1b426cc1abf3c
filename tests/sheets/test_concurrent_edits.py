"""A save or a removal that is based on a version which someone else has since changed."""

import pytest

from campaigns.commands import CommandRejectedError, compute_version_token
from campaigns.merging.fields import encode_base
from sheets.components.conflicts import compute_entry_token
from sheets.document.markdown.serializer import serialize_sheet
from sheets.document.sheet import Secrecy
from tests.campaigns.test_edit_bases import capture_conflict, read_editor_fields
from tests.commands.sheets import build_image_upload
from tests.sheets.test_editing import list_wordings


def resolve_conflict(seat_client, command, fields, choice):
    """Expect a conflict, resolve it by `choice`, and return its saved and submitted texts."""
    with pytest.raises(CommandRejectedError, match="someone changed this") as exc_info:
        seat_client.run_command(command, **fields)
    dialog = exc_info.value.dialog
    seat_client.run_command(command, **fields, conflict_choice=f"{choice}:{dialog.token}")
    spans = [span for section in dialog.sections for span in section.spans]
    return tuple(
        "".join(span.text for span in spans if span.status != excluded_status).strip()
        for excluded_status in ("added", "removed")
    )


def edit_as_gm(wren, entry_id, wording, **fields):
    wren.campaign.gm.run_command(
        "truth.edit", **wren.build_edit_fields(entry_id, wording, **fields)
    )


def build_rewrite_fields(wren, old_text, new_text):
    sheet = wren.get_sheet(wren.campaign.english)
    text = serialize_sheet(sheet).replace(old_text, new_text)
    return {"into": wren.uid, "seen": compute_version_token(sheet), "text": text}


def test_truth_edit_merges_concurrent_note_and_secrecy(campaign, wren):
    fields = wren.build_edit_fields(wren.public_truth_id, "Col's love", secrecy=0)
    edit_as_gm(wren, wren.public_truth_id, "Col's trust", note="Since the flood", secrecy=1)
    campaign.english.run_command("truth.edit", **fields)
    entry = wren.get_sheet(campaign.english).find_entry(wren.public_truth_id)
    assert (entry.wording, entry.note, entry.secrecy) == ("Col's love", "Since the flood", 1)


def test_prose_edit_merges_different_lines(campaign, wren):
    prose_id = campaign.english.run_command(
        "truth.add", **wren.build_fields(wording="Sword\nShield", prose="on")
    ).uid
    fields = wren.build_edit_fields(prose_id, "Axe\nShield", prose="on")
    edit_as_gm(wren, prose_id, "Sword\nBuckler", prose="on")
    campaign.english.run_command("truth.edit", **fields)
    assert list_wordings(wren, campaign.english)[-1] == "Axe\nBuckler"


@pytest.mark.parametrize(
    ("choice", "expected"), [("mine", ["Love"]), ("theirs", ["Hate"]), ("both", ["Hate", "Love"])]
)
def test_truth_conflict_applies_choice_and_keeps_higher_secrecy(campaign, wren, choice, expected):
    fields = wren.build_edit_fields(wren.public_truth_id, "Love", secrecy=0)
    edit_as_gm(wren, wren.public_truth_id, "Hate", secrecy=1)
    assert resolve_conflict(campaign.english, "truth.edit", fields, choice) == ("Hate", "Love")
    assert list_wordings(wren, campaign.english)[:-1] == expected
    assert list_wordings(wren, campaign.french) == []


def test_truth_edit_stays_secret_after_concurrent_reveal(campaign, wren):
    fields = wren.build_edit_fields(wren.owner_secret_id, "Robbed the guild", secrecy=1)
    campaign.gm.run_command(
        "truth.secrecy", **wren.build_fields(entry=wren.owner_secret_id, secrecy=0)
    )
    resolve_conflict(campaign.english, "truth.edit", fields, "mine")
    assert "Robbed the guild" in list_wordings(wren, campaign.english)
    assert list_wordings(wren, campaign.french) == ["Col's trust"]


def test_truth_edit_with_stale_token_and_no_base_shows_both_texts(campaign, wren):
    entry = wren.get_sheet(campaign.english).find_entry(wren.public_truth_id)
    fields = wren.build_fields(entry=entry.id, seen=compute_entry_token(entry), wording="Love")
    edit_as_gm(wren, entry.id, "Hate")
    assert resolve_conflict(campaign.english, "truth.edit", fields, "mine") == ("Hate", "Love")


@pytest.mark.parametrize("wording", ["Col's   love", "Love {secret}", "- Love\n- Hope"])
def test_truth_edit_returns_base_of_stored_text(campaign, wren, wording):
    fields = wren.build_edit_fields(wren.public_truth_id, wording, secrecy=0)
    bases = campaign.english.run_command("truth.edit", **fields).bases
    campaign.english.run_command(
        "truth.edit", **fields | {"wording": "Faith", "base": "&".join(bases.values())}
    )
    assert list_wordings(wren, campaign.english)[0] == "Faith"


@pytest.mark.parametrize(
    ("command", "name", "base"),
    [
        ("character.edit", "name", "Wren"),
        ("character.edit", "voice", ""),
        ("chapter.retitle", "title", "Bonds"),
    ],
)
def test_single_line_edit_shows_both_texts_on_conflict(campaign, wren, command, name, base):
    fields = wren.build_fields(chapter=wren.chapter_id, base=encode_base(**{name: base}))
    campaign.gm.run_command(command, **fields | {name: "Reed"})
    texts = resolve_conflict(campaign.english, command, fields | {name: "Rush"}, "theirs")
    assert texts == ("Reed", "Rush")
    assert "Reed" in serialize_sheet(wren.get_sheet(campaign.english))


def test_rewrite_merges_concurrent_edits_of_other_parts(campaign, wren):
    fields = build_rewrite_fields(wren, "Col's trust", "Col's love")
    edit_as_gm(wren, wren.owner_secret_id, "Owes the salt guild", note="Sixty marks")
    campaign.gm.run_command("character.edit", **wren.build_fields(voice="Water remembers"))
    campaign.gm.run_command(
        "chapter.retitle", **wren.build_fields(chapter=wren.chapter_id, title="Ties")
    )
    campaign.gm.run_command("truth.add", **wren.build_fields(wording="Born afloat.", prose="on"))
    campaign.english.run_command("character.import", **fields)
    sheet = wren.get_sheet(campaign.gm)
    assert (sheet.voice, sheet.find_chapter(wren.chapter_id).title) == ("Water remembers", "Ties")
    assert sheet.find_entry(wren.owner_secret_id).note == "Sixty marks"
    assert sheet.find_entry(wren.gm_secret_id).secrecy == Secrecy.GM
    assert list_wordings(wren, campaign.french) == ["Col's love", "Born afloat."]


@pytest.mark.parametrize(("choice", "expected"), [("mine", "Love"), ("theirs", "Hate")])
def test_rewrite_conflict_choice_applies_only_to_conflicting_part(campaign, wren, choice, expected):
    fields = build_rewrite_fields(wren, "Col's trust", "Love")
    edit_as_gm(wren, wren.public_truth_id, "Hate")
    edit_as_gm(wren, wren.owner_secret_id, "Free")
    texts = resolve_conflict(campaign.english, "character.import", fields, choice)
    assert texts == ("Hate", "Love")
    assert list_wordings(wren, campaign.english) == [expected, "Free"]


def test_rewrite_shows_both_names_on_conflict(campaign, wren):
    fields = build_rewrite_fields(wren, "# Wren", "# Rush")
    campaign.gm.run_command("character.edit", **wren.build_fields(name="Reed"))
    texts = resolve_conflict(campaign.english, "character.import", fields, "mine")
    assert (texts, wren.get_sheet(campaign.gm).name) == (("Reed", "Rush"), "Rush")


def test_rewrite_neither_shows_nor_overwrites_newly_hidden_truth(campaign, wren):
    fields = build_rewrite_fields(wren, "Col's trust", "Love")
    edit_as_gm(wren, wren.public_truth_id, "Col is a spy", secrecy=2)
    assert resolve_conflict(campaign.english, "character.import", fields, "mine") == ("", "Love")
    assert "Col is a spy" in list_wordings(wren, campaign.gm)
    assert list_wordings(wren, campaign.french) == ["Love"]


@pytest.mark.parametrize("command", ["truth.remove", "chapter.remove", "sheet.restore"])
@pytest.mark.parametrize("is_reworded", [True, False])
def test_removal_asks_only_about_unseen_visible_text(campaign, wren, command, is_reworded):
    sheet = wren.get_sheet(campaign.english)
    tokens = [compute_version_token("Bonds"), *map(compute_entry_token, sheet.entries)]
    fields = wren.build_fields(
        entry=wren.public_truth_id,
        base=encode_base(wording="Col's trust", note=""),
        chapter=wren.chapter_id,
        moment=wren.get_first_version_uid(),
        seen=compute_version_token(sheet) if command == "sheet.restore" else " ".join(tokens),
    )
    edit_as_gm(wren, wren.gm_secret_id, "Loved by the river")
    if is_reworded:
        edit_as_gm(wren, wren.public_truth_id, "Hate")
        assert resolve_conflict(campaign.english, command, fields, "mine")[0] == "Hate"
    else:
        campaign.english.run_command(command, **fields)
    assert list_wordings(wren, campaign.french) == []


def read_worldview_fields(campaign, wren):
    url = campaign.build_url("dialog", "worldview", character=wren.uid)
    fields = read_editor_fields(campaign, url, "character.worldview")
    campaign.english.run_command("character.worldview", character=wren.uid, prism="logic")
    return fields


@pytest.mark.parametrize(("choice", "expected_prism"), [("mine", "animism"), ("theirs", "logic")])
def test_worldview_conflict_applies_choice(campaign, wren, choice, expected_prism):
    fields = read_worldview_fields(campaign, wren) | {"prism": "animism"}
    texts = resolve_conflict(campaign.gm, "character.worldview", fields, choice)
    assert texts == ("Logic", "Animism")
    assert wren.get_sheet(campaign.gm).worldview.prism == expected_prism


def test_unchanged_worldview_keeps_concurrent_change(campaign, wren):
    fields = read_worldview_fields(campaign, wren)
    campaign.gm.run_command("character.worldview", **fields, prism="theism")
    assert wren.get_sheet(campaign.gm).worldview.prism == "logic"


def test_portrait_upload_asks_only_before_replacing_unseen_portrait(campaign, wren):
    command, url = "character.portrait", campaign.build_url("sheet", wren.uid)
    stale_fields = read_editor_fields(campaign, url, command)
    campaign.english.run_command(command, **stale_fields, picture=build_image_upload())
    their_portrait = wren.get_sheet(campaign.gm).portrait

    dialog = capture_conflict(campaign, command, **stale_fields, picture=build_image_upload())
    assert dialog.is_deletion
    assert wren.get_sheet(campaign.gm).portrait == their_portrait

    fields = read_editor_fields(campaign, url, command)
    campaign.gm.run_command(command, **fields, picture=build_image_upload())
    assert wren.get_sheet(campaign.gm).portrait not in ("", their_portrait)
