"""The exact probability of a named effect, for dice that are thrown once and never cancelled."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import comb, prod

from rulesets.engine.distribution import DicePool, compute_first_throw_probabilities
from rulesets.engine.named_effects import NamedEffect


def compute_effect_probability(
    effect: NamedEffect, pools: Sequence[DicePool], opposing: Sequence[DicePool]
) -> float:
    """Return the probability that at least one of `pools` raises `effect`."""
    if effect.pattern != "highest_opposing":
        return 1 - prod(_compute_miss_probability(effect, pool) for pool in pools)
    highest_face = max((prism.size for prism, _ in opposing), default=0)
    probability = 0.0
    for face in range(1, highest_face + 1):
        none_higher = _compute_absence_probability(opposing, range(face + 1, highest_face + 1))
        all_lower = _compute_absence_probability(opposing, range(face, highest_face + 1))
        probability += (none_higher - all_lower) * (1 - _compute_absence_probability(pools, [face]))
    return probability


def _compute_absence_probability(pools: Sequence[DicePool], faces: Collection[int]) -> float:
    probability = 1.0
    for prism, dice_count in pools:
        face_probabilities = compute_first_throw_probabilities(prism).items()
        miss = sum(share for face, share in face_probabilities if face not in faces)
        probability *= miss**dice_count
    return probability


def _compute_miss_probability(effect: NamedEffect, pool: DicePool) -> float:
    """Assign the dice face by face, dropping each case that completes the pattern."""
    prism, dice_count = pool
    # Maps (dice without a face, length of the current run) to a weight.
    states = {(dice_count, 0): 1.0}
    for probability in compute_first_throw_probabilities(prism).values():
        previous_states = states
        states = defaultdict(float)
        for (remaining_count, run_length), weight in previous_states.items():
            for shown_count in range(remaining_count + 1):
                next_length = run_length + 1 if shown_count and effect.pattern == "run" else 0
                pattern_length = next_length if effect.pattern == "run" else shown_count
                if pattern_length < effect.length:
                    share = comb(remaining_count, shown_count) * probability**shown_count
                    states[remaining_count - shown_count, next_length] += weight * share
    return sum(weight for (remaining_count, _), weight in states.items() if not remaining_count)
