import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.merging.words import Span, diff_words
from sheets.document import edits
from sheets.document.diff import apply_diff, diff_sheets
from sheets.document.limits import MAX_TRUTH_COUNT, SheetError, SheetErrorCode
from sheets.document.recovery import restore_sheet
from sheets.document.secrecy import apply_edit, clamp_secrecy, redact_sheet
from sheets.document.sheet import Chapter, Entry, Kind, Secrecy, Sheet, dump_sheet, load_sheet
from tests.sheets.strategies import (
    apply_random_edits,
    deterministic_settings,
    generate_sheets,
    secrecies,
    texts,
)

TABLE, OWNER, GM = Secrecy
TRUST = Entry("Orrin's trust", id="trust")
OATH = Entry("Oath to the ferrymen", id="oath")
DEBT = Entry("Owes the salt guild", "Forty marks", OWNER, id="debt")
CURSE = Entry("Marked by the river", "She does not know", GM, id="curse")
YSOLDE = Sheet("Ysolde", chapters=(Chapter("Bonds", (TRUST, CURSE, OATH, DEBT), id="bonds"),))


def list_wordings(sheet):
    return [entry.wording for entry in sheet.entries]


def restore_version(current_sheet, old_sheet, clearance):
    visible_old_sheet = redact_sheet(old_sheet, clearance, current_sheet)
    return apply_edit(
        current_sheet, clearance, lambda sheet: restore_sheet(sheet, visible_old_sheet, set())
    )


def edit_as_gm(sheet, edit, *arguments):
    return apply_edit(sheet, GM, lambda visible: edit(visible, *arguments))


@deterministic_settings
@given(generate_sheets())
def test_sheet_json_round_trip(sheet):
    assert load_sheet(json.loads(json.dumps(dump_sheet(sheet)))) == sheet


@deterministic_settings
@given(generate_sheets(), st.data())
def test_apply_diff_reproduces_other_version(before, data):
    after = apply_random_edits(data, before)
    assert apply_diff(before, diff_sheets(before, after)) == after
    assert apply_diff(after, diff_sheets(after, before)) == before


@deterministic_settings
@given(texts, texts)
def test_diff_words_preserves_both_texts(before, after):
    spans = diff_words(before, after)
    assert "".join(span.text for span in spans if span.status != "removed") == after
    old_text = "".join(span.text for span in spans if span.status != "added")
    assert "".join(old_text.split()) == "".join(before.split())


@deterministic_settings
@given(generate_sheets(), secrecies, st.data())
def test_apply_edit_preserves_and_conceals_hidden_entries(sheet, clearance, data):
    expected = clamp_secrecy(apply_random_edits(data, redact_sheet(sheet, clearance)), clearance)
    result = apply_edit(sheet, clearance, lambda _: expected)
    assert redact_sheet(result, clearance) == expected
    hidden = [
        {entry for entry in version.entries if entry.secrecy > clearance}
        for version in (sheet, result)
    ]
    assert hidden[0] == hidden[1]
    assert all(
        entry.secrecy >= chapter.secrecy for chapter in result.chapters for entry in chapter.entries
    )


@deterministic_settings
@given(generate_sheets(), secrecies, st.data())
def test_restore_returns_old_version_without_revealing_secrets(old_sheet, clearance, data):
    current_sheet = apply_edit(old_sheet, GM, lambda sheet: apply_random_edits(data, sheet))
    restored = restore_version(current_sheet, old_sheet, clearance)
    expected = redact_sheet(old_sheet, clearance, current_sheet)
    current_levels = {part.id: part.secrecy for part in current_sheet.iter_parts()}
    if all(current_levels.get(part.id, GM) >= part.secrecy for part in expected.iter_parts()):
        assert redact_sheet(restored, clearance) == expected
    assert len({part.id for part in restored.iter_parts()}) == len(list(restored.iter_parts()))
    for entry in current_sheet.entries:
        restored_entry = restored.find_entry(entry.id)
        assert (
            restored_entry == entry
            if entry.secrecy > clearance
            else not restored_entry or restored_entry.secrecy >= entry.secrecy
        )


def test_diff_sheets_reports_move_as_single_change():
    (change,) = diff_sheets(YSOLDE, edits.move_entry(YSOLDE, "trust", "bonds", "debt")).changes
    assert (change.id, change.moved) == ("trust", True)


def test_diff_words_marks_changed_words():
    assert diff_words("Orrin's trust", "Orrin's mistrust") == (
        Span("Orrin's", "kept"),
        Span(" trust", "removed"),
        Span(" mistrust", "added"),
    )


def test_redact_sheet_filters_by_clearance():
    assert [len(redact_sheet(YSOLDE, clearance).entries) for clearance in Secrecy] == [2, 3, 4]


def test_reveal_keeps_note_and_earlier_wordings_secret():
    current_sheet = edit_as_gm(YSOLDE, edits.reword_entry, "curse", "Claimed by the river")
    current_sheet = edit_as_gm(current_sheet, edits.set_entry_secrecy, "curse", TABLE)
    assert redact_sheet(current_sheet, OWNER).find_entry("curse") == Entry(
        "Claimed by the river", id="curse"
    )
    assert redact_sheet(YSOLDE, OWNER, current_sheet).find_entry("curse") is None
    note_entry = current_sheet.entries[2]
    assert (note_entry.wording, note_entry.secrecy, note_entry.kind) == (
        "She does not know",
        GM,
        Kind.PROSE,
    )


def test_reveal_keeps_secret_chapter_title_hidden():
    hidden = edit_as_gm(YSOLDE, edits.set_chapter_secrecy, "bonds", GM)
    (chapter,) = redact_sheet(
        edit_as_gm(hidden, edits.set_entry_secrecy, "oath", TABLE), TABLE
    ).chapters
    assert (chapter.title, chapter.entries) == ("", (OATH,))


def test_hidden_truth_is_redacted_from_old_versions_after_removal():
    hidden = edit_as_gm(YSOLDE, edits.set_entry_secrecy, "oath", GM)
    for current_sheet in (hidden, edit_as_gm(hidden, edits.remove_entry, "oath")):
        assert redact_sheet(YSOLDE, OWNER, current_sheet).find_entry("oath") is None
        assert (
            redact_sheet(restore_version(current_sheet, YSOLDE, GM), OWNER).find_entry("oath")
            is None
        )


def test_remove_chapter_preserves_hidden_entries():
    result = apply_edit(YSOLDE, OWNER, lambda sheet: edits.remove_chapter(sheet, "bonds"))
    assert redact_sheet(result, OWNER).chapters == ()
    assert list_wordings(result) == [CURSE.wording]
    assert list_wordings(redact_sheet(YSOLDE, OWNER, result)) == list_wordings(
        redact_sheet(YSOLDE, OWNER)
    )


def test_restore_chapter_reinserts_hidden_entries():
    removed = apply_edit(YSOLDE, OWNER, lambda sheet: edits.remove_chapter(sheet, "bonds"))
    [chapter] = restore_version(removed, YSOLDE, OWNER).chapters
    assert (chapter.id, set(chapter.entries)) == ("bonds", set(YSOLDE.entries))


def test_edit_of_hidden_entry_raises_not_found():
    with pytest.raises(SheetError) as exc_info:
        apply_edit(YSOLDE, OWNER, lambda sheet: edits.reword_entry(sheet, "curse", "Free"))
    assert exc_info.value.code is SheetErrorCode.NOT_FOUND


def test_truth_limit_counts_only_visible_truths():
    extra_entries = [Entry(f"Truth {number}") for number in range(MAX_TRUTH_COUNT - 3)]
    full_sheet = apply_edit(
        YSOLDE, OWNER, lambda sheet: edits.add_entries(sheet, "bonds", extra_entries)
    )
    assert (
        edit_as_gm(full_sheet, edits.reword_entry, "oath", "Free").find_entry("oath").wording
        == "Free"
    )
    with pytest.raises(SheetError) as exc_info:
        apply_edit(
            full_sheet,
            OWNER,
            lambda sheet: edits.add_entry_by_chapter_title(sheet, "Bonds", Entry("One more")),
        )
    assert exc_info.value.code is SheetErrorCode.TOO_MANY_TRUTHS


def test_diff_words_replaces_whole_text_when_over_budget():
    before, after = "a " * 10_000 + "z", "b" + " a" * 150 + " y"

    spans = diff_words(before, after)

    assert spans == (Span(before, "removed"), Span(after, "added"))


def test_diff_words_matches_long_text_with_many_small_changes():
    words = [f"word{number % 700}" for number in range(3000)]
    changed = ["new" if number % 100 == 50 else word for number, word in enumerate(words)]

    spans = diff_words(" ".join(words), " ".join(changed))

    assert [span.text for span in spans if span.status == "added"] == [" new"] * 30
