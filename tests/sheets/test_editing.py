import pytest

from campaigns.commands import CommandRejectedError
from campaigns.models import Event


def list_wordings(wren, seat_client):
    return [entry.wording for entry in wren.get_sheet(seat_client).entries]


def test_concurrent_edits_of_different_truths_both_apply(campaign, wren):
    first, second = (
        wren.build_edit_fields(wren.public_truth_id, "Col's mistrust"),
        wren.build_edit_fields(wren.owner_secret_id, "Free"),
    )
    campaign.gm.run_command("truth.edit", **first)
    campaign.english.run_command("truth.edit", **second)
    assert list_wordings(wren, campaign.english) == ["Col's mistrust", "Free"]


def test_conflict_dialog_reports_newly_hidden_truth_as_removed(campaign, wren):
    stale_fields = wren.build_edit_fields(wren.public_truth_id, "Col's love")
    campaign.gm.run_command(
        "truth.edit", **wren.build_edit_fields(wren.public_truth_id, "Col is a spy", secrecy=2)
    )
    with pytest.raises(CommandRejectedError, match="Someone changed this") as exc_info:
        campaign.english.run_command("truth.edit", **stale_fields)
    assert exc_info.value.dialog.entry.wording == "Col's love"
    assert "spy" not in repr(exc_info.value.dialog)
    assert "Col is a spy" in list_wordings(wren, campaign.gm)


def test_multiline_edit_of_secret_truth_creates_secret_truths(campaign, wren):
    campaign.english.run_command(
        "truth.edit", **wren.build_edit_fields(wren.owner_secret_id, "- Owes Col\n- Owes Maud")
    )
    assert list_wordings(wren, campaign.english) == ["Col's trust", "Owes Col", "Owes Maud"]
    assert list_wordings(wren, campaign.french) == ["Col's trust"]


def test_undo_remove_truth_restores_position(campaign, wren):
    before = wren.get_sheet(campaign.english)
    command, fields = campaign.english.run_command(
        "truth.remove", **wren.build_fields(entry=wren.owner_secret_id)
    ).undo
    campaign.english.run_command(command, **fields)
    assert wren.get_sheet(campaign.english) == before


def test_undo_hide_chapter_restores_previous_secrecy(campaign, wren):
    wren.add_truth(campaign.english, "Swims", 0, note="Badly")
    before = wren.get_sheet(campaign.gm)
    command, fields = campaign.english.run_command(
        "chapter.secrecy", **wren.build_fields(chapter=wren.chapter_id, secrecy=1)
    ).undo
    assert "Swims" in list_wordings(wren, campaign.english)
    assert list_wordings(wren, campaign.french) == []
    campaign.english.run_command(command, **fields)
    assert wren.get_sheet(campaign.gm) == before


def test_reveal_chapter_keeps_notes_and_gm_secrets_hidden(campaign, wren):
    campaign.gm.run_command(
        "chapter.secrecy", **wren.build_fields(chapter=wren.chapter_id, secrecy=1)
    )
    campaign.gm.run_command("chapter.reveal", **wren.build_fields(chapter=wren.chapter_id))
    visible_entries = [
        (entry.wording, entry.note) for entry in wren.get_sheet(campaign.french).entries
    ]
    assert visible_entries == [("Col's trust", ""), ("Owes the salt guild", "")]


def test_recover_rejects_player_for_gm_secret(campaign, wren):
    command, fields = campaign.gm.run_command(
        "truth.remove", **wren.build_fields(entry=wren.gm_secret_id)
    ).undo
    with pytest.raises(CommandRejectedError, match="no longer"):
        campaign.english.run_command(command, **fields)


def test_set_secrecy_is_clamped_to_player_clearance(campaign, wren):
    campaign.english.run_command(
        "truth.secrecy", **wren.build_fields(entry=wren.public_truth_id, secrecy=2)
    )
    assert wren.get_sheet(campaign.english).find_entry(wren.public_truth_id).secrecy == 1


def test_reveal_event_audience_matches_new_secrecy(campaign, wren):
    campaign.gm.run_command(
        "truth.secrecy", **wren.build_fields(entry=wren.gm_secret_id, secrecy=1)
    )
    audience = Event.objects.get(kind="truth.revealed").audience
    assert [
        seat_client.build_context().viewer.can_view(audience) for seat_client in campaign.members
    ] == [True, True, False, False]


def test_add_truth_rejects_long_wording_and_quotes_prefix(campaign, wren):
    with pytest.raises(CommandRejectedError, match=r"“Once upon.* 500 characters"):
        campaign.english.run_command(
            "truth.add", **wren.build_fields(wording="Once upon a time " * 40)
        )


def test_sheet_pages_escape_html(campaign, wren):
    markup = '"><img src=x onerror=alert(1)> [[Wren]]'
    campaign.english.run_command("character.edit", **wren.build_fields(name=markup, voice=markup))
    campaign.english.run_command("truth.add", **wren.build_fields(wording=markup, note=markup))
    campaign.english.run_command("chapter.add", **wren.build_fields(title=markup))
    for page in ("sheet", "sheet_history"):
        assert "<img src=x" not in campaign.english.get_html(campaign.build_url(page, wren.uid))


def test_secrecy_marker_in_wording_makes_entry_secret(campaign, wren):
    campaign.english.run_command(
        "truth.edit", **wren.build_edit_fields(wren.public_truth_id, "A spy {secret}")
    )
    campaign.english.run_command(
        "truth.add", **wren.build_fields(wording="A spy, they say. {secret}", prose="on")
    )
    assert "A spy" in list_wordings(wren, campaign.english)
    assert not any("spy" in wording for wording in list_wordings(wren, campaign.french))
