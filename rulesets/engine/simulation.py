"""A seeded simulation of a balance's rolls, which can be paused, pickled and resumed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from rulesets.engine.dice import DiceRoller, build_random_dice
from rulesets.engine.distribution import DicePool
from rulesets.engine.effects import (
    Hands,
    count_side_successes,
    list_hand_effects,
    play_suggested_effects,
)
from rulesets.engine.hand import Hand
from rulesets.engine.named_effects import NamedEffect
from rulesets.engine.prism import Prism
from rulesets.engine.verdict import SIDES, Side

# At 95% confidence, 10,000 trials are within one percentage point and 2,500 within two.
_MAX_TRIAL_COUNT = 10_000
_MIN_TRIAL_COUNT = 2_500
_DICE_BUDGET = 400_000
# About a minute. Only a custom Prism can exceed it, and then gets fewer trials and a wider margin.
_COST_BUDGET_MICROSECONDS = 60_000_000

DicePools = tuple[Sequence[DicePool], Sequence[DicePool]]


class Simulation:
    def __init__(self, pools: DicePools) -> None:
        self._pools = pools
        self._generator = Random(0)
        self.target_trial_count = compute_trial_count(pools)
        # By the two sides' totals.
        self.outcome_counts = Counter[tuple[int, int]]()
        self.effect_counts = Counter(dict.fromkeys(group_pools_by_effect(pools), 0))

    @property
    def trial_count(self) -> int:
        return self.outcome_counts.total()

    def run_trials(self, budget_microseconds: int) -> None:
        """Run the remaining trials whose estimated cost fits the budget, and at least one."""
        affordable_count = max(1, budget_microseconds // _estimate_trial_cost(self._pools))
        dice = build_random_dice(self._generator)
        for _ in range(min(affordable_count, self.target_trial_count - self.trial_count)):
            left, right = ([_throw_pool(pool, dice) for pool in side] for side in self._pools)
            play_suggested_effects((left, right))
            totals = sum(count_side_successes(left, right)), sum(count_side_successes(right, left))
            self.outcome_counts[totals] += 1
            if self.effect_counts:
                self.effect_counts.update(_find_raised_effects((left, right)))


def group_pools_by_effect(pools: DicePools) -> dict[tuple[Side, NamedEffect], list[DicePool]]:
    pools_by_effect = defaultdict(list)
    for side in SIDES:
        for prism, dice_count in pools[side]:
            for effect in dict.fromkeys(prism.named_effects if dice_count else ()):
                pools_by_effect[side, effect].append((prism, dice_count))
    return pools_by_effect


def _find_raised_effects(hands: Hands) -> set[tuple[Side, NamedEffect]]:
    return {
        (side, effect)
        for side in SIDES
        for hand in hands[side]
        for effect in list_hand_effects(hand, hands[1 - side])
    }


def compute_trial_count(pools: DicePools) -> int:
    """Derive the trial count from `pools`, not from a timer, so that every machine agrees."""
    total_dice_count = sum(dice_count for side in pools for _, dice_count in side)
    target_count = max(_MIN_TRIAL_COUNT, min(_MAX_TRIAL_COUNT, _DICE_BUDGET // total_dice_count))
    return min(target_count, _COST_BUDGET_MICROSECONDS // _estimate_trial_cost(pools))


def _estimate_trial_cost(pools: DicePools) -> int:
    return sum(_estimate_pool_cost(*pool) for side in pools for pool in side)


def _estimate_pool_cost(prism: Prism, dice_count: int) -> int:
    """Estimate one trial's cost in microseconds. An effect evaluates each targetable face."""
    terminal_face_count = prism.size - len(prism.reroll_faces | prism.add_faces)
    expected_throw_count = dice_count * prism.size // terminal_face_count
    cost = 3 * dice_count + (expected_throw_count - dice_count) * dice_count // 4
    if cancel := prism.cancel:
        effect_count = expected_throw_count * len(cancel.faces) / prism.size
        cost += round(effect_count * (20 * prism.size if cancel.aim == "any" else 30))
    if prism.ally_pairs:
        cost += 3 * (len(prism.ally_pairs.faces) + expected_throw_count)
    return cost + len(prism.named_effects) * expected_throw_count


def _throw_pool(pool: DicePool, dice: DiceRoller) -> Hand:
    prism, dice_count = pool
    hand = Hand(prism, [dice(prism.size) for _ in range(dice_count)])
    hand.resolve_pending_throws(dice)
    return hand
