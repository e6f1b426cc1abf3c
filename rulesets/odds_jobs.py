"""The jobs of `rulesets.odds_pool`, which run in worker processes."""

from typing import NamedTuple

from rulesets.engine import Balance, Odds
from rulesets.engine.odds import OddsComputation, build_dice_pools

FIRST_BATCH_MICROSECONDS = 80_000
BATCH_MICROSECONDS = 1_000_000


class OddsEstimate(NamedTuple):
    odds: Odds
    # None once `odds` are final.
    computation: OddsComputation | None


def compute_first_estimate(balance: Balance) -> OddsEstimate:
    computation = OddsComputation(balance, build_dice_pools(balance))
    return refine_estimate(computation, FIRST_BATCH_MICROSECONDS)


def refine_estimate(
    computation: OddsComputation, budget_microseconds: int = BATCH_MICROSECONDS
) -> OddsEstimate:
    odds = computation.refine_odds(budget_microseconds)
    return OddsEstimate(odds, None if odds.is_final else computation)
