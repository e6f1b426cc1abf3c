import random

import pytest

from campaigns.merging.fields import (
    MAX_BASE_LINE_COUNT,
    FieldConflict,
    decode_base,
    encode_base,
    merge_fields,
)
from campaigns.merging.lines import Choice, LineConflict, compute_line_digests, merge_lines

CASE_COUNT = 1000


def merge_words(base, theirs, mine):
    """Merge three texts that are written with a space for each line break."""
    base, theirs, mine = (text.replace(" ", "\n") for text in (base, theirs, mine))
    return merge_lines(compute_line_digests(base), theirs, mine)


def edit_randomly(generator, words, create_word):
    edited_words = []
    for word in words:
        options = [[word], [], [create_word()], [word, create_word()], [create_word(), word]]
        edited_words += generator.choices(options, weights=[6, 1, 1, 1, 1])[0]
    return edited_words


@pytest.mark.parametrize(
    ("theirs", "mine", "expected"),
    [
        ("Sabre Shield Rope", "Sword Buckler Rope", "Sabre Buckler Rope"),
        ("Shield Rope", "Sword Buckler Rope", "Buckler Rope"),
        ("Sword Axe Shield Rope", "Sword Buckler Rope", "Sword Axe Buckler Rope"),
        ("Sword Shield Rope Axe", "Sword Shield Rope Axe Bow", "Sword Shield Rope Axe Bow"),
        ("Sabre Buckler Rope", "Sword Buckler Chain", "Sabre Buckler Chain"),
    ],
)
def test_merge_lines_merges_adjacent_edits(theirs, mine, expected):
    merge = merge_words("Sword Shield Rope", theirs, mine)
    assert merge.parts == tuple(expected.split())


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (Choice.MINE, "Sabre Targe Chain"),
        (Choice.THEIRS, "Sabre Buckler Chain"),
        (Choice.BOTH, "Sabre Buckler Targe Chain"),
    ],
)
def test_merge_lines_applies_choice_only_to_conflicting_lines(choice, expected):
    merge = merge_words("Sword Shield Rope", "Sabre Buckler Rope", "Sword Targe Chain")
    assert merge.conflicts == [LineConflict(("Buckler",), ("Targe",))]
    assert merge.build_text(choice).split("\n") == expected.split()


def test_merge_lines_reports_conflict_when_edited_line_was_deleted():
    merge = merge_words("Sword Shield Rope", "Sword Buckler Rope", "Sword Rope")
    assert merge.conflicts == [LineConflict(("Buckler",), ())]


def test_merge_lines_drops_added_line_only_in_displayed_conflict():
    generator = random.Random(1)
    for _ in range(CASE_COUNT):
        base = [f"base{index}" for index in range(generator.randint(1, 9))]
        theirs, mine = (
            edit_randomly(generator, base, lambda: f"new{generator.random()}") for _ in range(2)
        )
        merge = merge_words(*map(" ".join, (base, theirs, mine)))
        expected_lines = set(theirs + mine) - set(base) | set(theirs) & set(mine)
        displayed_lines = {line for hunk in merge.conflicts for line in hunk.theirs + hunk.mine}
        for choice in Choice:
            lines = merge.build_text(choice).split()
            assert len(lines) == len(set(lines))
            assert expected_lines - set(lines) <= displayed_lines
            assert set(lines) - expected_lines <= displayed_lines
        assert expected_lines <= set(merge.build_text(Choice.BOTH).split())


def test_merge_lines_is_symmetric_and_has_identities_with_repeated_lines():
    generator = random.Random(2)
    for _ in range(CASE_COUNT):
        words = generator.choices(["a", "b", "c", ""], k=generator.randint(0, 9))
        base = " ".join(words)
        theirs, mine = (
            " ".join(edit_randomly(generator, words, lambda: generator.choice("abxy")))
            for _ in range(2)
        )
        for sides in ((base, mine), (mine, base), (mine, mine)):
            assert merge_words(base, *sides).parts == tuple(mine.split(" "))
        swapped_text = merge_words(base, mine, theirs).build_text(Choice.THEIRS)
        assert merge_words(base, theirs, mine).build_text(Choice.MINE) == swapped_text


def test_merge_fields_merges_each_field_separately():
    bases = decode_base(encode_base(title="Ford", name="Col", text="a\nb", flag=False))
    current = {"title": "Bridge", "name": "Colm", "text": "A\nb", "flag": True}
    submitted = {"title": "Ford", "name": "Cole", "text": "a\nB", "flag": False}
    merge = merge_fields(bases, current, submitted, ["text"], Choice.THEIRS)
    assert merge.changes == {"text": "A\nB"}
    assert merge.conflicts == (FieldConflict("name", "Colm", "Cole"),)


def test_encode_base_uses_one_digest_above_line_limit():
    text = "a\n" * MAX_BASE_LINE_COUNT
    bases = decode_base(encode_base(text=text))
    assert len(bases["text"]) == 1
    assert not merge_fields(bases, {"text": text}, {"text": "b"}, ["text"]).conflicts
    merge = merge_fields(bases, {"text": text + "b"}, {"text": text + "c"}, ["text"])
    assert merge.conflicts == (FieldConflict("text", "b", "c"),)
