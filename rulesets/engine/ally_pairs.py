"""Pairs across allies: equal dice of two contributions that share a side and a Prism."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulesets.engine.hand import Hand
from rulesets.engine.scoring import Count, Group


class AllyPair(NamedTuple):
    """The Success counts for `scorer`, the earlier of the two hands."""

    face: int
    scorer: Hand
    partner: Hand


def count_pairs(total_count: int, largest_count: int) -> int:
    """Return the most pairs among `total_count` equal dice, with `largest_count` in one hand."""
    return min(total_count // 2, total_count - largest_count)


def list_ally_pairs(hands: Sequence[Hand]) -> list[AllyPair]:
    """Return as many pairs as the `hands` of one side can form."""
    rules = dict.fromkeys(hand.prism.ally_pairs for hand in hands)
    return [
        pair
        for rule in filter(None, rules)
        for face in sorted(rule.faces)
        for pair in _iter_pairs([hand for hand in hands if hand.prism.ally_pairs == rule], face)
    ]


def count_pairs_lost(hand: Hand, side: Sequence[Hand], face: int) -> int:
    """Return the pairs that `side` loses if `hand` loses one die that shows `face`."""
    rule = hand.prism.ally_pairs
    if rule is None or face not in rule.faces:
        return 0
    allies = [ally for ally in side if ally.prism.ally_pairs == rule]
    before = [ally.tally.get(face, 0) for ally in allies]
    after = [ally.tally.get(face, 0) - (ally is hand) for ally in allies]
    return count_pairs(sum(before), max(before)) - count_pairs(sum(after), max(after))


def add_ally_pairs(count: Count, hand: Hand, pairs: Sequence[AllyPair]) -> Count:
    """Return `count` with a group for each of `pairs` that holds a die of `hand`."""
    unpaired_dice = dict(enumerate(hand.faces))
    groups = []
    for pair in pairs:
        if hand in (pair.scorer, pair.partner):
            # Take the last dice, because sets take the first ones.
            die = max(die for die, face in unpaired_dice.items() if face == pair.face)
            del unpaired_dice[die]
            worth = int(hand is pair.scorer)
            groups.append(Group("ally_pair", pair.face, (die,), worth))
    successes = count.successes + sum(group.worth for group in groups)
    return replace(count, successes=successes, groups=(*count.groups, *groups))


def _iter_pairs(hands: Sequence[Hand], face: int) -> Iterator[AllyPair]:
    """Pairing the two hands with the most unpaired dice yields the most pairs."""
    unpaired_counts = [hand.tally.get(face, 0) for hand in hands]
    for _ in range(count_pairs(sum(unpaired_counts), max(unpaired_counts))):
        ranking = sorted(range(len(hands)), key=unpaired_counts.__getitem__, reverse=True)
        first_index, second_index = sorted(ranking[:2])
        unpaired_counts[first_index] -= 1
        unpaired_counts[second_index] -= 1
        yield AllyPair(face, hands[first_index], hands[second_index])
