"""Three-way merge by line. The base is given as line digests, so it can add no text."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from campaigns.merging.sequence_matching import compute_opcodes, count_common_affixes

DIGEST_LENGTH = 8


class Choice(StrEnum):
    MINE = "mine"
    THEIRS = "theirs"
    BOTH = "both"


@dataclass(frozen=True)
class LineConflict:
    theirs: tuple[str, ...]
    mine: tuple[str, ...]

    def select_lines(self, choice: Choice) -> tuple[str, ...]:
        if choice == Choice.BOTH:
            return self.theirs + self.mine
        return self.mine if choice == Choice.MINE else self.theirs


@dataclass(frozen=True)
class LineMerge:
    parts: tuple[str | LineConflict, ...]

    @property
    def conflicts(self) -> list[LineConflict]:
        return [part for part in self.parts if isinstance(part, LineConflict)]

    def build_text(self, choice: Choice) -> str:
        """Join the merged lines. `choice` applies only to the conflicts."""
        lines: list[str] = []
        for part in self.parts:
            lines += part.select_lines(choice) if isinstance(part, LineConflict) else [part]
        return "\n".join(lines)


class _Hunk(NamedTuple):
    """Replaces the base's lines from `start` to `end` with `lines`."""

    start: int
    end: int
    lines: list[str]
    is_mine: bool


def compute_digest(text: str) -> str:
    digest = hashlib.blake2s(text.encode(errors="surrogatepass"), digest_size=6).digest()
    return base64.urlsafe_b64encode(digest).decode()


def compute_line_digests(text: str) -> tuple[str, ...]:
    return tuple(compute_digest(line) for line in text.split("\n"))


def merge_lines(base_digests: Sequence[str], theirs: str, mine: str) -> LineMerge:
    their_hunks, their_kept_lines = _compute_hunks(base_digests, theirs, is_mine=False)
    my_hunks, my_kept_lines = _compute_hunks(base_digests, mine, is_mine=True)
    base_lines = their_kept_lines | my_kept_lines
    parts: list[str | LineConflict] = []
    next_index = 0
    for group in _group_overlapping_hunks(their_hunks + my_hunks):
        start, end = group[0].start, max(hunk.end for hunk in group)
        parts += [base_lines[index] for index in range(next_index, start)]
        next_index = end
        if len(group) == 1:
            parts += group[0].lines
            continue
        their_lines = _apply_hunks(base_lines, group, start, end, is_mine=False)
        my_lines = _apply_hunks(base_lines, group, start, end, is_mine=True)
        parts += _isolate_conflict(their_lines, my_lines, is_insertion=start == end)
    parts += [base_lines[index] for index in range(next_index, len(base_digests))]
    return LineMerge(tuple(parts))


def _compute_hunks(
    base_digests: Sequence[str], text: str, *, is_mine: bool
) -> tuple[list[_Hunk], dict[int, str]]:
    """Return the hunks of `text`, and the base lines that it kept, by base index."""
    lines, digests = text.split("\n"), compute_line_digests(text)
    hunks, kept_lines = [], {}
    for _, start, end, new_start, new_end in compute_opcodes(base_digests, digests):
        if end - start != new_end - new_start:
            hunks.append(_Hunk(start, end, lines[new_start:new_end], is_mine))
            continue
        # One hunk per line, so that a conflict does not spread to the adjacent lines.
        for index, new_index in enumerate(range(new_start, new_end), start):
            if base_digests[index] == digests[new_index]:
                kept_lines[index] = lines[new_index]
            else:
                hunks.append(_Hunk(index, index + 1, [lines[new_index]], is_mine))
    return hunks, kept_lines


def _group_overlapping_hunks(hunks: list[_Hunk]) -> Iterator[list[_Hunk]]:
    group: list[_Hunk] = []
    last_hunks: dict[bool, _Hunk] = {}
    for hunk in sorted(hunks):
        other_hunk = last_hunks.get(not hunk.is_mine)
        if group and not (other_hunk and _is_overlapping(other_hunk, hunk)):
            yield group
            group, last_hunks = [], {}
        group.append(hunk)
        last_hunks[hunk.is_mine] = hunk
    if group:
        yield group


def _is_overlapping(first: _Hunk, second: _Hunk) -> bool:
    if first.end != second.start:
        return first.end > second.start
    # Adjacent hunks are independent, unless both insert at one index or both add the same line.
    added_by_both = set(first.lines) & set(second.lines) - {""}
    return first.start == second.end or bool(added_by_both)


def _apply_hunks(
    base_lines: dict[int, str], hunks: list[_Hunk], start: int, end: int, *, is_mine: bool
) -> list[str]:
    lines, next_index = [], start
    for hunk in hunks:
        if hunk.is_mine == is_mine:
            lines += [base_lines[index] for index in range(next_index, hunk.start)] + hunk.lines
            next_index = hunk.end
    return lines + [base_lines[index] for index in range(next_index, end)]


def _isolate_conflict(
    theirs: list[str], mine: list[str], *, is_insertion: bool
) -> Sequence[str | LineConflict]:
    """Move the leading and trailing lines that both sides share out of the conflict."""
    prefix_length, suffix_length = count_common_affixes(theirs, mine)
    their_end, my_end = len(theirs) - suffix_length, len(mine) - suffix_length
    conflict = LineConflict(
        tuple(theirs[prefix_length:their_end]), tuple(mine[prefix_length:my_end])
    )
    if theirs == mine or (is_insertion and not (conflict.theirs and conflict.mine)):
        return max(theirs, mine, key=len)
    return [*mine[:prefix_length], conflict, *mine[my_end:]]
