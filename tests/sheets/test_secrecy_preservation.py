"""Moving, restoring, recovering and importing change no audience unless the user asks."""

from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.commands import CommandRejectedError
from sheets.document import edits
from sheets.document.limits import SheetError
from sheets.document.markdown.parser import parse_sheet, parse_truths
from sheets.document.markdown.serializer import serialize_sheet
from sheets.document.recovery import inherit_ids_and_secrecy, recover_part, restore_sheet
from sheets.document.secrecy import apply_edit, clamp_secrecy, redact_sheet
from sheets.document.sheet import Chapter, Entry, Secrecy, Sheet
from sheets.models import SheetVersion
from tests.sheets.strategies import (
    apply_random_edits,
    deterministic_settings,
    generate_sheets,
    secrecies,
    wordings,
)

TABLE, OWNER, GM = Secrecy


def get_latest_version_uid():
    return SheetVersion.objects.latest("pk").uid


def list_entries(sheet):
    return [(entry.wording, entry.secrecy) for entry in sheet.entries]


def get_rejection_dialog(seat_client, command, **fields):
    with pytest.raises(CommandRejectedError, match="reveals secret text") as exc_info:
        seat_client.run_command(command, **fields)
    return exc_info.value.dialog


def confirm_dialog(seat_client, dialog):
    command, query = dialog.command.split("?")
    seat_client.run_command(command, **dict(parse_qsl(query)))


def draw_edit_without_secrecy_change(data, operation, sheet, old_sheet):
    def draw_id(parts):
        return data.draw(st.sampled_from([part.id for part in parts] or ["missing"]))

    match operation:
        case "restore":
            revealed_ids = {part.id for part in sheet.iter_parts() if data.draw(st.booleans())}
            return restore_sheet(sheet, old_sheet, revealed_ids)
        case "recover":
            return recover_part(sheet, old_sheet, draw_id(old_sheet.iter_parts()))
        case "move":
            sheet = edits.move_chapter(sheet, draw_id(sheet.chapters), draw_id(sheet.chapters))
            return edits.move_entry(sheet, draw_id(sheet.entries), draw_id(sheet.chapters), "")
        case "edit":
            entry = edits.get_entry(sheet, draw_id(sheet.entries))
            sheet = edits.update_entry(sheet, replace(entry, wording=data.draw(wordings)))
            sheet = edits.rename_chapter(sheet, draw_id(sheet.chapters), data.draw(wordings))
            return edits.remove_chapter(sheet, draw_id(sheet.chapters))
        case "import":
            chapters = tuple(data.draw(st.permutations(sheet.chapters)))
            exported_sheet = replace(sheet, chapters=chapters)
            if data.draw(st.booleans()):
                exported_sheet = clamp_secrecy(exported_sheet, TABLE)
            return inherit_ids_and_secrecy(parse_sheet(serialize_sheet(exported_sheet)), sheet)


@pytest.mark.parametrize("operation", ["restore", "recover", "move", "edit", "import"])
@deterministic_settings
@given(generate_sheets(), secrecies, st.data())
def test_operation_preserves_secrecy_of_every_part(operation, old_sheet, clearance, data):
    before = apply_edit(old_sheet, GM, lambda sheet: apply_random_edits(data, sheet))
    visible_old_sheet = redact_sheet(old_sheet, clearance, before)
    after = before
    with suppress(SheetError):
        after = apply_edit(
            before,
            clearance,
            lambda sheet: draw_edit_without_secrecy_change(
                data, operation, sheet, visible_old_sheet
            ),
        )

    levels_before = {part.id: part.secrecy for part in before.iter_parts()}
    old_levels = {part.id: part.secrecy for part in old_sheet.iter_parts()} | dict(before.buried)
    for part in after.iter_parts():
        assert part.secrecy == levels_before.get(part.id, part.secrecy)
        assert part.secrecy >= levels_before.get(part.id, old_levels.get(part.id, TABLE))
    assert len({part.id for part in after.iter_parts()}) == len(list(after.iter_parts()))
    assert {entry for entry in before.entries if entry.secrecy > clearance} <= set(after.entries)


def test_restore_of_version_from_hidden_period_requires_confirmation(campaign, wren):
    campaign.gm.run_command("character.hide", **wren.build_fields())
    campaign.gm.run_command("character.edit", **wren.build_fields(name="The spy"))
    truth_id = wren.add_truth(campaign.gm, "Serves the duke", TABLE)
    wren.add_truth(campaign.gm, "Poisoner", OWNER)
    fields = wren.build_fields(moment=get_latest_version_uid())
    campaign.gm.run_command("character.edit", **wren.build_fields(name="Wren"))
    campaign.gm.run_command("truth.remove", **wren.build_fields(entry=truth_id))
    campaign.gm.run_command("character.show", **wren.build_fields())
    public_sheet = wren.get_sheet(campaign.french)

    for seat_client in (campaign.english, campaign.gm):
        dialog = get_rejection_dialog(seat_client, "sheet.restore", **fields)
        assert dialog.texts == ("The spy", "Serves the duke")
    assert wren.get_sheet(campaign.french) == public_sheet

    confirm_dialog(campaign.gm, dialog)
    public_sheet = wren.get_sheet(campaign.french)
    assert public_sheet.name == "The spy"
    assert list_entries(public_sheet) == [("Col's trust", TABLE), ("Serves the duke", TABLE)]


def test_restore_of_public_version_needs_no_confirmation_after_hidden_period(campaign, wren):
    fields = wren.build_fields(moment=get_latest_version_uid())
    campaign.gm.run_command("character.hide", **wren.build_fields())
    campaign.gm.run_command("truth.remove", **wren.build_fields(entry=wren.public_truth_id))
    campaign.gm.run_command("character.show", **wren.build_fields())

    campaign.gm.run_command("sheet.restore", **fields)
    assert list_entries(wren.get_sheet(campaign.french)) == [("Col's trust", TABLE)]


@pytest.mark.parametrize("secrecy", [TABLE, OWNER])
def test_recover_requires_confirmation_if_hidden_character_gained_player(campaign, secrecy):
    fields = {"character": campaign.gm.run_command("character.create", name="Tam").uid}
    truth_id = campaign.gm.run_command(
        "truth.add", wording="Spy", secrecy=int(secrecy), **fields
    ).uid
    campaign.gm.run_command("truth.remove", entry=truth_id, **fields)
    campaign.gm.run_command("character.assign", players=[campaign.english.seat_uid], **fields)
    url = campaign.build_url("sheet", fields["character"])

    dialog = get_rejection_dialog(campaign.gm, "sheet.recover", part=truth_id, **fields)
    assert dialog.texts == ("Spy",)
    assert "Spy" not in campaign.english.get_html(url)
    confirm_dialog(campaign.gm, dialog)
    assert "Spy" in campaign.english.get_html(url)


def test_copy_of_hidden_character_is_hidden_and_keeps_secrecy(campaign, wren):
    campaign.gm.run_command("character.hide", **wren.build_fields())
    expected = list_entries(wren.get_sheet(campaign.english))
    wren.uid = campaign.english.run_command("character.copy", **wren.build_fields()).uid

    assert list_entries(wren.get_sheet(campaign.english)) == expected
    assert campaign.french.client.get(campaign.build_url("sheet", wren.uid)).status_code == 404


@pytest.mark.parametrize("predates_truth", [True, False])
def test_restore_by_player_keeps_truth_shared_by_gm(campaign, wren, predates_truth):
    moment = wren.get_first_version_uid() if predates_truth else get_latest_version_uid()
    campaign.gm.run_command(
        "truth.secrecy", **wren.build_fields(entry=wren.gm_secret_id, secrecy=1)
    )
    wren.add_truth(campaign.english, "Quick", TABLE)
    campaign.english.run_command("sheet.restore", **wren.build_fields(moment=moment))

    older_entries = [("Col's trust", TABLE), ("Owes the salt guild", OWNER)]
    assert list_entries(wren.get_sheet(campaign.gm)) == [
        *([] if predates_truth else older_entries),
        ("Marked by the river", OWNER),
        ("She does not know", GM),
    ]


def test_restore_by_player_keeps_truth_moved_out_of_chapter_hidden_since(campaign, wren):
    player = campaign.english
    past_id = player.run_command("chapter.add", **wren.build_fields(title="Past")).uid
    present_id = player.run_command("chapter.add", **wren.build_fields(title="Present")).uid
    fields = wren.build_fields(entry=wren.public_truth_id)
    player.run_command("truth.move", chapter=past_id, **fields)
    moment = get_latest_version_uid()
    player.run_command("truth.move", chapter=present_id, **fields)
    wren.add_truth(player, "Quick", TABLE)
    campaign.gm.run_command("chapter.secrecy", **wren.build_fields(chapter=past_id, secrecy=2))

    player.run_command("sheet.restore", **wren.build_fields(moment=moment))

    assert list_entries(wren.get_sheet(campaign.french)) == [("Col's trust", TABLE)]


def test_restore_by_gm_keeps_truth_revealed_and_its_old_wording_secret(campaign, wren):
    moment = get_latest_version_uid()
    campaign.gm.run_command(
        "truth.edit", **wren.build_edit_fields(wren.gm_secret_id, "Fears water", secrecy=0)
    )
    campaign.gm.run_command("sheet.restore", **wren.build_fields(moment=moment))

    assert list_entries(wren.get_sheet(campaign.french)) == [
        ("Col's trust", TABLE),
        ("Fears water", TABLE),
    ]
    old_entry = wren.get_sheet(campaign.gm).entries[-1]
    assert (old_entry.wording, old_entry.note) == ("Marked by the river", "She does not know")


def test_move_into_more_secret_chapter_is_rejected(campaign, wren):
    chapter_id = campaign.gm.run_command(
        "chapter.add", **wren.build_fields(title="Past", secrecy=1)
    ).uid
    fields = wren.build_fields(chapter=chapter_id)
    with pytest.raises(CommandRejectedError, match="more secret"):
        campaign.english.run_command("truth.move", entry=wren.public_truth_id, **fields)
    campaign.english.run_command("truth.move", entry=wren.owner_secret_id, **fields)

    assert list_entries(wren.get_sheet(campaign.french)) == [("Col's trust", TABLE)]
    assert wren.get_sheet(campaign.english).find_entry_chapter(wren.owner_secret_id).title == "Past"


def test_import_keeps_public_truth_out_of_chapter_that_inherits_secrecy():
    sheet = Sheet("Wren", chapters=(Chapter("", (Entry("Thief"),)), Chapter("Past", secrecy=GM)))
    imported = inherit_ids_and_secrecy(parse_sheet("# Wren\n## Past\n- Thief\n- Spy"), sheet)
    assert list_entries(imported) == [("Thief", TABLE), ("Spy", GM)]


@pytest.mark.parametrize(
    "text",
    [
        "- Spies for {secret}\nthe Duke",
        "- Spies for {secret}\n  the Duke",
        "- Spies for the {secret}\nDuke",
        "- Spies for\nthe Duke {secret}",
        "- Spies\nfor {secret}\nthe Duke",
        "- Spies for the Duke\n{secret}",
        "- Spies for the Duke\n  { Secret }",
        "- {secret}\n  Spies for the Duke",
        "{secret}\n- Spies for the Duke",
        "1. Spies for {secret}\r\nthe Duke",
        "Spies for {secret}\nthe Duke",
        "Spies\nfor the\n  Duke {secret}",
    ],
)
def test_wrapped_line_with_marker_parses_as_one_secret_truth(text):
    expected = [("Tall", TABLE), ("Spies for the Duke", OWNER), ("Kind", TABLE)]
    text = f"- Tall\n\n{text}\n- Kind"
    assert list_entries(parse_sheet(f"# Wren\n## Looks\n{text}")) == expected
    assert [(truth.wording, truth.secrecy) for truth in parse_truths(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "# Wren\n## Past\n{gm}\n- Spy\n- Thief\n## Looks\n- Tall",
        "# Wren\n## Past\n\n{gm}\n\n- Thief\n- Spy\n## Looks\n- Tall",
        "# Wren\n- Thief {gm}\n> Spy\n\n- Tall",
        "# Wren\n> Thief {gm}\nSpy\n\n- Tall",
        "# Wren\n## Past\nSecrets: {gm}\nTrade: Spy\n\nTall",
        "# Wren\n## Past\nSecrets: {gm}\n\nSpy\n\nTall",
        "# Wren\n- Thief {gm}\n**Looks**\n- Tall\n- Spy {gm}",
        "# Wren\n## Past\nSpy {gm}\nTall",
        "# Wren\n<!-- prose -->\nSpy {gm}\n<!-- end -->\n- Tall",
        "# Wren\n<!-- prose --> {gm}\nThief\n\nSpy\n<!-- end -->\n- Tall",
        "---\nname: Spy {gm}\n---\n# Wren\n- Tall",
    ],
)
def test_marker_covers_text_on_other_lines_and_no_more(text):
    sheet = parse_sheet(text)
    public_sheet = redact_sheet(sheet, OWNER)
    assert (public_sheet.name, public_sheet.voice) == ("Wren", "")
    assert list_entries(public_sheet) == [("Tall", TABLE)]
    assert "Spy" in serialize_sheet(sheet)


def test_parse_truths_applies_marker_to_nested_items():
    truths = parse_truths("- Spy {gm}\n  - For the duke\n- Kind")
    assert [truth.secrecy for truth in truths] == [GM, GM, TABLE]
