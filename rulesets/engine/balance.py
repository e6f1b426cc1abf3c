"""The balance: every input of a roll that is fixed before the dice are thrown."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rulesets.engine.errors import RulesError
from rulesets.engine.reading import Reading, resolve_reading
from rulesets.engine.verdict import (
    SIDES,
    Side,
    TieRule,
    Verdict,
    build_standalone_verdict,
    compare_totals,
)

MAX_DICE_COUNT = 40
MAX_CONTRIBUTION_COUNT = 12

DiceSource = Literal["server", "typed", "stated"]
"""Thrown by the server, thrown physically and typed in, or entered as Successes by the GM."""


def validate_dice_count(dice_count: int) -> None:
    if not 0 <= dice_count <= MAX_DICE_COUNT:
        raise RulesError("too_many_dice", dice=dice_count, most=MAX_DICE_COUNT)


def validate_contribution_count(contribution_count: int) -> None:
    if contribution_count > MAX_CONTRIBUTION_COUNT:
        raise RulesError(
            "too_many_contributions", count=contribution_count, most=MAX_CONTRIBUTION_COUNT
        )


def find_standalone_side(readings_by_side: Sequence[Sequence[Reading]]) -> Side | None:
    """Return the only side that rolls, if one of its Prisms gives a standalone result."""
    for side in SIDES:
        prisms = [reading.own for reading in readings_by_side[side] if reading.own]
        if any(prism.standalone for prism in prisms) and not readings_by_side[1 - side]:
            return side
    return None


@dataclass(frozen=True, slots=True)
class Contribution:
    # Unique within the roll, and stable across rounds.
    key: str
    dice: int
    reading: Reading = field(default_factory=Reading)
    name: str = ""
    source: DiceSource = "server"

    def __post_init__(self) -> None:
        validate_dice_count(self.dice)


@dataclass(frozen=True, slots=True)
class Balance:
    left: tuple[Contribution, ...]
    right: tuple[Contribution, ...]
    embodied: tuple[bool, bool] = (False, False)
    dominance: bool = True
    ties: TieRule = "escalate"

    def __post_init__(self) -> None:
        for side in self.sides:
            validate_contribution_count(len(side))
        has_dice = any(contribution.dice for contribution in self.contributions)
        is_stated = any(contribution.source == "stated" for contribution in self.contributions)
        if not has_dice and not is_stated:
            raise RulesError("no_dice")
        if len({contribution.key for contribution in self.contributions}) < len(self.contributions):
            raise ValueError("Two contributions share a key.")

    @property
    def sides(self) -> tuple[tuple[Contribution, ...], tuple[Contribution, ...]]:
        return self.left, self.right

    @property
    def contributions(self) -> tuple[Contribution, ...]:
        return self.left + self.right

    @property
    def standalone_side(self) -> Side | None:
        side = find_standalone_side(
            [
                [each.reading for each in contributions if each.dice or each.source == "stated"]
                for contributions in self.sides
            ]
        )
        return None if side is None or self.embodied[1 - side] else side

    def resolve_readings(self) -> Balance:
        """Return a copy with each reading replaced by its effective reading."""
        left = _resolve_side_readings(self.left, self.right)
        right = _resolve_side_readings(self.right, self.left)
        return replace(self, left=left, right=right)

    def compute_verdict(self, left_successes: int, right_successes: int) -> Verdict:
        """Compare the Successes of the two sides' dice, adding any Embodied Bet."""
        totals = left_successes + self.embodied[0], right_successes + self.embodied[1]
        if (side := self.standalone_side) is not None:
            return build_standalone_verdict(side, totals[side])
        return compare_totals(*totals, self.dominance, self.ties)


def _resolve_side_readings(
    own: tuple[Contribution, ...], opposing: tuple[Contribution, ...]
) -> tuple[Contribution, ...]:
    opposing_readings = [opponent.reading for opponent in opposing]
    return tuple(
        replace(contribution, reading=resolve_reading(contribution.reading, opposing_readings))
        for contribution in own
    )
