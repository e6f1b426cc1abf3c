"""Sequence matching in time linear in the length of the input."""

import operator
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import accumulate, takewhile

# The comparison budget. Typical prose uses a small fraction of it.
COMPARISONS_PER_ITEM = 50
BASE_COMPARISON_BUDGET = 5_000


def compute_opcodes(
    old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[str, int, int, int, int]]:
    """Yield `SequenceMatcher` opcodes.

    A range that exceeds the comparison budget is replaced whole.
    """
    prefix_length, suffix_length = count_common_affixes(old, new)
    old_end, new_end = len(old) - suffix_length, len(new) - suffix_length
    if prefix_length:
        yield "equal", 0, prefix_length, 0, prefix_length
    matcher = _BoundedSequenceMatcher(old[prefix_length:old_end], new[prefix_length:new_end])
    for tag, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        yield (
            tag,
            prefix_length + old_start,
            prefix_length + old_stop,
            prefix_length + new_start,
            prefix_length + new_stop,
        )
    if suffix_length:
        yield "equal", old_end, len(old), new_end, len(new)


def count_common_affixes(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """Return the lengths of the common prefix and suffix, which never overlap."""
    prefix_length = _count_common_prefix(old, new)
    suffix_length = _count_common_prefix(old[prefix_length:][::-1], new[prefix_length:][::-1])
    return prefix_length, suffix_length


def _count_common_prefix(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, first, second, strict=False)))


class _BoundedSequenceMatcher(SequenceMatcher[str]):
    """A `SequenceMatcher` with a comparison budget; the base class can take cubic time."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__(None, old, new)
        indexes_by_item = self.b2j  # type: ignore[attr-defined]
        costs = (1 + len(indexes_by_item.get(item, ())) for item in old)
        self._cumulative_costs = list(accumulate(costs, initial=0))
        item_count = len(old) + len(new)
        self._remaining_budget = BASE_COMPARISON_BUDGET + COMPARISONS_PER_ITEM * item_count

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        cost = self._cumulative_costs[-1 if ahi is None else ahi] - self._cumulative_costs[alo]
        if cost > self._remaining_budget:
            return Match(alo, blo, 0)
        self._remaining_budget -= cost
        return super().find_longest_match(alo, ahi, blo, bhi)
