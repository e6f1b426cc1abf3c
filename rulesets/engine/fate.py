"""The Fate Gauge, as one number: the left side's dice if positive, the right's if negative."""

from rulesets.engine.errors import RulesError
from rulesets.engine.verdict import LEFT, SIDES, Side


def count_fate_dice(gauge: int, side: Side) -> int:
    return max(0, gauge if side == LEFT else -gauge)


def compute_fate_change(
    gauge: int, bets: tuple[int, int], spent: tuple[int, int] = (0, 0), escalation: bool = False
) -> int:
    """Return what a roll adds to `gauge`; voiding the roll subtracts the same number.

    `bets` excludes Fate dice, and `spent` counts only those newly spent in this round.
    """
    for side in SIDES:
        if not 0 <= spent[side] <= count_fate_dice(gauge, side):
            raise RulesError(
                "not_enough_fate", held=count_fate_dice(gauge, side), spent=spent[side]
            )
    bet_difference = 0 if escalation else bets[1] - bets[0]
    return bet_difference - spent[0] + spent[1]
