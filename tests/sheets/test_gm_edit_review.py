"""A player is told of the GM's edits of their sheet, and keeps or undoes them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.commands import CommandRejectedError
from sheets.components.review import build_sheet_edit_notice
from sheets.document import edits
from sheets.document.revert import revert_changes
from sheets.document.sheet import Chapter, Entry, Secrecy, Sheet
from tests.sheets.test_concurrent_edits import edit_as_gm
from tests.sheets.test_editing import list_wordings


def find_notice(seat_client):
    return build_sheet_edit_notice(seat_client.build_context())


def build_review_fields(wren):
    return wren.build_fields(version=find_notice(wren.campaign.english).version)


def test_gm_edit_notifies_only_its_player_until_kept(campaign, wren):
    edit_as_gm(wren, wren.public_truth_id, "Hate")
    assert [find_notice(seat) for seat in (campaign.gm, campaign.french)] == [None, None]
    campaign.english.run_command("sheet.keep_edits", **build_review_fields(wren))
    assert find_notice(campaign.english) is None
    assert list_wordings(wren, campaign.english)[0] == "Hate"


def test_gm_secret_neither_creates_nor_changes_notice(campaign, wren):
    edit_as_gm(wren, wren.gm_secret_id, "Loved by the river")
    assert find_notice(campaign.english) is None
    truth_id = wren.add_truth(campaign.gm, "Is a spy", Secrecy.OWNER)
    notice = find_notice(campaign.english)
    edit_as_gm(wren, wren.gm_secret_id, "Feared by the river")
    assert notice is not None
    assert find_notice(campaign.english) == notice
    campaign.gm.run_command("truth.secrecy", **wren.build_fields(entry=truth_id, secrecy=2))
    assert find_notice(campaign.english) is None


def test_gm_edit_creates_no_notice_when_gm_writes_directly(campaign, wren):
    campaign.set_rules(gm_writes_directly=True)
    edit_as_gm(wren, wren.public_truth_id, "Hate")
    assert find_notice(campaign.english) is None


def test_undo_reverts_all_gm_edits_and_keeps_gm_secrets(campaign, wren):
    expected = wren.get_sheet(campaign.gm)
    edit_as_gm(wren, wren.public_truth_id, "Hate")
    edit_as_gm(wren, wren.owner_secret_id, "Free", secrecy=0)
    wren.add_truth(campaign.gm, "Limps", Secrecy.TABLE)
    campaign.gm.run_command("character.edit", **wren.build_fields(name="Reed"))
    campaign.gm.run_command("truth.remove", **wren.build_fields(entry=wren.public_truth_id))
    campaign.english.run_command("sheet.undo_edits", **build_review_fields(wren))
    assert wren.get_sheet(campaign.gm) == expected
    assert find_notice(campaign.english) is None


def test_undo_keeps_later_edits_by_player_and_gm(campaign, wren):
    edit_as_gm(wren, wren.public_truth_id, "Hate")
    edit_as_gm(wren, wren.owner_secret_id, "Free")
    fields = build_review_fields(wren)
    campaign.english.run_command(
        "truth.edit", **wren.build_edit_fields(wren.owner_secret_id, "Rich")
    )
    wren.add_truth(campaign.gm, "Limps", Secrecy.TABLE)
    campaign.english.run_command("sheet.undo_edits", **fields)
    assert list_wordings(wren, campaign.english) == ["Col's trust", "Rich", "Limps"]
    assert find_notice(campaign.english) is not None


def test_keep_edits_rejects_gm_and_other_players(campaign, wren):
    edit_as_gm(wren, wren.public_truth_id, "Hate")
    for seat_client, message in ((campaign.gm, "Only its player"), (campaign.french, "qui joue")):
        with pytest.raises(CommandRejectedError, match=message):
            seat_client.run_command("sheet.keep_edits", **build_review_fields(wren))


@st.composite
def draw_sheet(draw):
    """Draw any arrangement of a few chapters and entries whose ids are fixed."""
    chapter_ids = draw(st.lists(st.sampled_from("ABC"), unique=True, min_size=1))
    texts = st.sampled_from(["Sword", "Shield"])
    sheet = Sheet("Wren", chapters=tuple(Chapter(draw(texts), id=each) for each in chapter_ids))
    for entry_id in draw(st.lists(st.sampled_from("abcde"), unique=True)):
        entry = Entry(draw(texts), id=entry_id)
        sheet = edits.add_entries(sheet, draw(st.sampled_from(chapter_ids)), [entry])
    return sheet


@given(draw_sheet(), draw_sheet())
def test_revert_changes_returns_previous_sheet(before, after):
    assert revert_changes(after, before, after) == before
