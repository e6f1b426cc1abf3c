"""The odds of a balance: exact if the contributions are independent, otherwise simulated."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import starmap
from math import sqrt

from rulesets.engine.ally_distribution import compute_ally_distribution
from rulesets.engine.balance import Balance
from rulesets.engine.distribution import (
    DicePool,
    Distribution,
    StateLimitExceededError,
    build_distribution,
    compute_distribution,
    compute_mean,
    convolve_distributions,
    iter_joint_outcomes,
)
from rulesets.engine.named_effect_odds import compute_effect_probability
from rulesets.engine.prism import AllyPairRule
from rulesets.engine.reading import Reading, build_prism, resolve_reading
from rulesets.engine.simulation import DicePools, Simulation, group_pools_by_effect
from rulesets.engine.verdict import LEFT, Side, Verdict

_BATCH_MICROSECONDS = 10_000_000
_Z_95 = 1.96
_ZERO_DISTRIBUTION: Distribution = (1.0,)

_Outcome = tuple[int, int, float]


@dataclass(frozen=True, slots=True)
class EffectChance:
    """The probability that a contribution of `side` raises the named effect."""

    side: Side
    name: str
    probability: float
    exact: bool


@dataclass(frozen=True, slots=True)
class Odds:
    # Left dominates, left wins simply, tie, right wins simply, right dominates.
    chances: tuple[float, ...]
    # Each side's total, Embodied Bet included.
    distributions: tuple[Distribution, Distribution]
    # 0 when `chances` and `distributions` are exact.
    trials: int = 0
    effect_chances: tuple[EffectChance, ...] = ()
    # The side whose total is the answer, if the result is standalone.
    standalone_side: Side | None = None
    # False for an estimate that further trials will refine.
    is_final: bool = True

    @property
    def exact(self) -> bool:
        return not self.trials

    @property
    def margin(self) -> float:
        """The margin of error of a simulated probability, at 95% confidence."""
        return _Z_95 * sqrt(0.25 / self.trials) if self.trials else 0.0

    @property
    def means(self) -> tuple[float, float]:
        return compute_mean(self.distributions[0]), compute_mean(self.distributions[1])


class OddsComputation:
    """The odds under the suggested play, in resumable batches of trials.

    The simulation is seeded, so the final odds are deterministic, whatever the batches' sizes.
    """

    def __init__(self, balance: Balance, pools: DicePools) -> None:
        self._balance = balance
        outcomes = _compute_exact_outcomes(pools)
        self._exact_odds = None if outcomes is None else _summarize_outcomes(balance, outcomes)
        self._exact_effect_chances = _compute_exact_effect_chances(pools)
        is_exact = outcomes is not None and self._exact_effect_chances is not None
        self._simulation = None if is_exact else Simulation(pools)

    def refine_odds(self, budget_microseconds: int) -> Odds:
        """Run one batch of trials, if any remain, and return the odds so far."""
        odds, effect_chances = self._exact_odds, self._exact_effect_chances
        is_final = True
        if simulation := self._simulation:
            simulation.run_trials(budget_microseconds)
            is_final = simulation.trial_count == simulation.target_trial_count
            odds = odds or _summarize_simulation(self._balance, simulation)
            if effect_chances is None:
                effect_chances = _list_simulated_effect_chances(simulation)
        assert odds
        assert effect_chances is not None
        return replace(odds, effect_chances=effect_chances, is_final=is_final)


def build_dice_pools(balance: Balance) -> DicePools:
    left, right = (
        [(build_prism(contribution.reading), contribution.dice) for contribution in side]
        for side in balance.resolve_readings().sides
    )
    return left, right


def compute_odds(balance: Balance) -> Odds:
    return compute_pool_odds(balance, build_dice_pools(balance))


def compute_pool_odds(balance: Balance, pools: DicePools) -> Odds:
    computation = OddsComputation(balance, pools)
    while not (odds := computation.refine_odds(_BATCH_MICROSECONDS)).is_final:
        pass
    return odds


def _summarize_simulation(balance: Balance, simulation: Simulation) -> Odds:
    trial_count = simulation.trial_count
    outcomes = [
        (left_total, right_total, frequency / trial_count)
        for (left_total, right_total), frequency in simulation.outcome_counts.items()
    ]
    return _summarize_outcomes(balance, outcomes, trial_count)


def _list_simulated_effect_chances(simulation: Simulation) -> tuple[EffectChance, ...]:
    return tuple(
        EffectChance(side, effect.name, frequency / simulation.trial_count, exact=False)
        for (side, effect), frequency in simulation.effect_counts.items()
    )


def _compute_exact_outcomes(pools: DicePools) -> Iterable[_Outcome] | None:
    if not are_sides_interdependent(pools):
        with suppress(StateLimitExceededError):
            left, right = map(_compute_side_distribution, pools)
            return iter_joint_outcomes(left, right)
    return None


def _compute_side_distribution(side: Sequence[DicePool]) -> Distribution:
    pools_by_rule: dict[AllyPairRule | None, list[DicePool]] = defaultdict(list)
    for prism, dice_count in side:
        pools_by_rule[prism.ally_pairs if dice_count else None].append((prism, dice_count))
    distributions: list[Distribution] = []
    for rule, pools in pools_by_rule.items():
        if rule and len(pools) > 1:
            dice_counts = [dice_count for _, dice_count in pools]
            distributions.append(compute_ally_distribution(pools[0][0], dice_counts))
        else:
            distributions += starmap(compute_distribution, pools)
    return reduce(convolve_distributions, distributions, _ZERO_DISTRIBUTION)


def _compute_exact_effect_chances(pools: DicePools) -> tuple[EffectChance, ...] | None:
    chances = []
    for (side, effect), own in group_pools_by_effect(pools).items():
        opposing = pools[1 - side] if effect.pattern == "highest_opposing" else ()
        prisms = [prism for prism, _ in (*own, *opposing)]
        can_throw_again = any(prism.reroll_faces or prism.add_faces for prism in prisms)
        if can_throw_again or are_sides_interdependent(pools):
            return None
        probability = compute_effect_probability(effect, own, opposing)
        chances.append(EffectChance(side, effect.name, probability, exact=True))
    return tuple(chances)


def compute_mean_successes(reading: Reading, dice_count: int) -> float:
    """Return the mean Successes of an unopposed contribution."""
    return compute_mean(compute_distribution(build_prism(resolve_reading(reading)), dice_count))


def _has_dice(side: Sequence[DicePool]) -> bool:
    return any(dice_count for _, dice_count in side)


def are_sides_interdependent(pools: DicePools) -> bool:
    return all(map(_has_dice, pools)) and any(
        dice_count and (prism.cancel or prism.can_borrow)
        for prism, dice_count in (*pools[0], *pools[1])
    )


def _summarize_outcomes(
    balance: Balance, outcomes: Iterable[_Outcome], trial_count: int = 0
) -> Odds:
    verdicts = [
        (balance.compute_verdict(left, right), probability) for left, right, probability in outcomes
    ]
    probabilities = [0.0] * 5
    for verdict, probability in verdicts:
        probabilities[_get_outcome_index(verdict)] += probability
    left, right = (
        build_distribution((verdict.totals[side], probability) for verdict, probability in verdicts)
        for side in (0, 1)
    )
    return Odds(
        tuple(probabilities), (left, right), trial_count, standalone_side=balance.standalone_side
    )


def _get_outcome_index(verdict: Verdict) -> int:
    if verdict.winner is None:
        return 2
    return 1 - verdict.dominated if verdict.winner == LEFT else 3 + verdict.dominated
