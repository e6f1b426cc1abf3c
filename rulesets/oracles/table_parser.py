"""Parses a random table from a pasted list, one entry a line.

    Rain                 1-3 Rain             2d6
    3x Fog               4: Fog               2-6 Rain
    - {2d4} wolves       | 5-6 | {Beasts} |   7-12 Fog

A list has weights or ranges, not both. Dice on the first line of a list with ranges select its
entry. Braces hold dice, or the name of another table.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from rulesets.engine import DiceRoller, RulesError
from rulesets.oracles.notation import (
    DiceExpression,
    parse_expression,
    parse_labeled_expression,
    roll_expression,
)

MAX_TABLE_TEXT_LENGTH = 50_000
MAX_ENTRY_COUNT = 1000
MAX_ENTRY_LENGTH = 300
MAX_WEIGHT = 1000

PLACEHOLDER_PATTERN = re.compile(r"\{\s*([^{}\s][^{}]*)\}")

_BULLET_PATTERN = re.compile(r"^[-*+•–—](?:\s+|$)")
# A blank line, a horizontal rule, or the delimiter row of a Markdown table.
_DECORATION_PATTERN = re.compile(r"[-*_=|:\s]*")
_RANGE_PATTERN = re.compile(
    r"(?P<low>[0-9]{1,4})(?:\s*[-–—]\s*(?P<high>[0-9]{1,4}))?"
    r"(?:(?P<separator>\s*[\t|]|\s*[.:)](?![0-9])|\s+[-–—]\s)|\s)\s*(?P<text>\S.*)"
)
_LEADING_WEIGHT_PATTERN = re.compile(r"(?P<weight>[0-9]{1,9})[x×]\s+(?P<text>.+)")
_TRAILING_WEIGHT_PATTERN = re.compile(r"(?P<text>.+)\s\(?[x×](?P<weight>[0-9]{1,9})\)?")


@dataclass(frozen=True, slots=True)
class TableEntry:
    """`text` is selected by a number from `low` to `high`, inclusive."""

    low: int
    high: int
    text: str


@dataclass(frozen=True, slots=True)
class ParsedTable:
    # In ascending order, with no gap or overlap.
    entries: tuple[TableEntry, ...]
    # If None, every number that `entries` cover is equally likely.
    expression: DiceExpression | None = None
    # The names in braces that are not dice, each once.
    references: tuple[str, ...] = ()

    def format_dice(self) -> str:
        if self.expression:
            return self.expression.format_notation()
        lowest, highest = self.entries[0].low, self.entries[-1].high
        return f"d{highest}" if lowest == 1 else f"{lowest}–{highest}"

    def draw_entry(self, dice: DiceRoller) -> TableEntry:
        if self.expression:
            number = roll_expression(self.expression, dice).total
        else:
            offset = self.entries[0].low - 1
            number = offset + dice(self.entries[-1].high - offset)
        return next(entry for entry in self.entries if number <= entry.high)


class _Line(NamedTuple):
    number: int
    text: str


def parse_table(text: str) -> ParsedTable:
    if len(text) > MAX_TABLE_TEXT_LENGTH:
        raise RulesError("table_too_long", most=MAX_TABLE_TEXT_LENGTH)
    lines = _split_lines(text)
    if not 1 <= len(lines) <= MAX_ENTRY_COUNT:
        raise RulesError("table_entry_count", most=MAX_ENTRY_COUNT)
    for line in lines:
        if len(line.text) > MAX_ENTRY_LENGTH:
            raise RulesError("table_entry_too_long", line=line.number, most=MAX_ENTRY_LENGTH)
    table = _parse_ranged_table(lines) or _parse_weighted_table(lines)
    return replace(table, references=_list_references(table.entries))


def _list_references(entries: tuple[TableEntry, ...]) -> tuple[str, ...]:
    """Raise `RulesError` for invalid dice in braces."""
    names = [name.strip() for entry in entries for name in PLACEHOLDER_PATTERN.findall(entry.text)]
    return tuple(name for name in dict.fromkeys(names) if parse_expression(name) is None)


def _split_lines(text: str) -> list[_Line]:
    lines: list[_Line] = []
    for number, raw_line in enumerate(text.splitlines(), start=1):
        line = _BULLET_PATTERN.sub("", raw_line.strip()).strip("| \t")
        if not _DECORATION_PATTERN.fullmatch(line):
            lines.append(_Line(number, line))
        elif "|" in raw_line and len(lines) == 1 and not _parse_heading(lines[0]):
            # The line before a Markdown table's delimiter row holds column titles.
            lines.clear()
    return lines


def _parse_heading(line: _Line) -> DiceExpression | None:
    """Return None for invalid dice too: "1d1 rats" or "2d6 × 10 coins" is an entry."""
    with suppress(RulesError):
        if parsed := parse_labeled_expression(line.text.partition("|")[0]):
            return parsed[0]
    return None


def _parse_ranged_table(lines: list[_Line]) -> ParsedTable | None:
    """Return None if the leading numbers, if any, belong to the entries, as in "3 wolves"."""
    numbered_lines = {
        line: match for line in lines if (match := _RANGE_PATTERN.fullmatch(line.text))
    }
    is_marked = any(match["high"] or match["separator"] for match in numbered_lines.values())
    other_lines = [line for line in lines if line not in numbered_lines]
    expression = _parse_heading(lines[0]) if numbered_lines and lines[0] in other_lines else None
    if expression:
        other_lines.remove(lines[0])
    if other_lines:
        if is_marked and len(numbered_lines) >= len(other_lines):
            raise RulesError("table_range_missing", line=other_lines[0].number)
        return None
    entries = [_build_ranged_entry(match) for match in numbered_lines.values()]
    if not (is_marked or expression) and entries[0].low != 1:
        return None
    if is_marked and {(entry.low, entry.high) for entry in entries} == {(1, 1)}:
        # Markdown numbers a list whose items all start with "1.".
        entries = [TableEntry(low, low, entry.text) for low, entry in enumerate(entries, start=1)]
    try:
        _validate_ranges(entries, list(numbered_lines), expression)
    except RulesError:
        if is_marked:
            raise
        return None
    return ParsedTable(tuple(entries), expression)


def _build_ranged_entry(match: re.Match[str]) -> TableEntry:
    low, high = _parse_bound(match["low"]), _parse_bound(match["high"] or match["low"])
    return TableEntry(low, high, _join_cells(match["text"]))


def _parse_bound(digits: str) -> int:
    """On a percentile table, "00" is 100."""
    return 100 if digits == "00" else int(digits)


def _join_cells(text: str) -> str:
    cells = (" ".join(cell.split()) for cell in text.split("|"))
    return " · ".join(filter(None, cells))


def _validate_ranges(
    entries: list[TableEntry], lines: list[_Line], expression: DiceExpression | None
) -> None:
    for line, entry in zip(lines, entries, strict=True):
        if entry.low > entry.high:
            raise RulesError("table_range_reversed", line=line.number)
    for line, (previous, entry) in zip(lines[1:], pairwise(entries), strict=True):
        if entry.low != previous.high + 1:
            raise RulesError("table_range_gap", line=line.number, expected=previous.high + 1)
    if expression:
        lowest, highest = expression.compute_bounds()
        if lowest < entries[0].low or highest > entries[-1].high:
            notation = expression.format_notation()
            raise RulesError("table_dice_range", dice=notation, least=lowest, most=highest)


def _parse_weighted_table(lines: list[_Line]) -> ParsedTable:
    """Dice alone on the first line are a heading, if they cover the entries exactly."""
    if expression := _parse_heading(lines[0]):
        entries = _parse_weighted_entries(lines[1:])
        is_alone = not any(character.isspace() for character in lines[0].text)
        if entries and is_alone and expression.compute_bounds() == (1, entries[-1].high):
            return ParsedTable(entries, expression)
    return ParsedTable(_parse_weighted_entries(lines))


def _parse_weighted_entries(lines: list[_Line]) -> tuple[TableEntry, ...]:
    entries = []
    total_weight = 0
    for line in lines:
        match = _LEADING_WEIGHT_PATTERN.fullmatch(line.text)
        match = match or _TRAILING_WEIGHT_PATTERN.fullmatch(line.text)
        weight, text = (int(match["weight"]), match["text"]) if match else (1, line.text)
        if not 1 <= weight <= MAX_WEIGHT:
            raise RulesError("table_weight", line=line.number, most=MAX_WEIGHT)
        entries.append(TableEntry(total_weight + 1, total_weight + weight, _join_cells(text)))
        total_weight += weight
    return tuple(entries)
