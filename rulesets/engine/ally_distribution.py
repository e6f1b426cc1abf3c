"""The exact distribution of the total Successes of allies whose dice pair with each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from rulesets.engine.ally_pairs import count_pairs
from rulesets.engine.distribution import (
    Distribution,
    StateLimitExceededError,
    build_distribution,
    compute_first_throw_probabilities,
)
from rulesets.engine.prism import Prism
from rulesets.engine.scoring import accumulate_face

# A few seconds of work, counted in steps so that every machine agrees.
_MAX_STEP_COUNT = 1_500_000

_HandState = tuple[int, int]
"""A hand's dice that have no face yet, and the remainder of its sum."""


class _SideState(NamedTuple):
    # The hands that the current face is not yet assigned to, and those that it is. Both are
    # sorted, because hands with the same Prism are interchangeable.
    pending: tuple[_HandState, ...]
    assigned: tuple[_HandState, ...] = ()
    # The dice that show the current face, if it pairs: in all hands, and in the one with most.
    total_count: int = 0
    largest_count: int = 0


# Maps a state to the weight of each number of Successes.
_StateWeights = dict[_SideState, dict[int, float]]


def compute_ally_distribution(prism: Prism, dice_counts: Sequence[int]) -> Distribution:
    """Enumerate, face by face and hand by hand, how many dice show the face."""
    if prism.reroll_faces or prism.add_faces:
        raise StateLimitExceededError
    assert prism.ally_pairs
    pairing_faces = prism.ally_pairs.faces
    probabilities = compute_first_throw_probabilities(prism)
    # Pairing faces have the most states, so they go first, while the totals are few.
    faces = sorted(probabilities, key=lambda face: face not in pairing_faces)
    initial_state = _SideState(tuple((dice_count, 0) for dice_count in sorted(dice_counts)))
    states: _StateWeights = {initial_state: {0: 1.0}}
    step_count = 0
    for face in faces:
        for _ in dice_counts:
            previous_states = states
            states = defaultdict(lambda: defaultdict(float))
            for state, weights in previous_states.items():
                step_count += (state.pending[0][0] + 1) * (1 + len(weights) // 8)
                if step_count > _MAX_STEP_COUNT:
                    raise StateLimitExceededError
                for successor, gain, share in _iter_successors(
                    prism, state, face, probabilities[face], is_last_face=face == faces[-1]
                ):
                    successor_weights = states[successor]
                    for successes, weight in weights.items():
                        successor_weights[successes + gain] += weight * share
    return build_distribution(outcome for weights in states.values() for outcome in weights.items())


def _iter_successors(
    prism: Prism, state: _SideState, face: int, probability: float, *, is_last_face: bool
) -> Iterator[tuple[_SideState, int, float]]:
    """Yield (state, Successes gained, weight) for each count of `face` in the next hand."""
    assert prism.ally_pairs
    (remaining_count, remainder), pending = state.pending[0], state.pending[1:]
    for shown_count in range(remaining_count if is_last_face else 0, remaining_count + 1):
        gain, new_remainder, _ = accumulate_face(prism, (0, remainder, 0), face, shown_count)
        assigned = tuple(sorted((*state.assigned, (remaining_count - shown_count, new_remainder))))
        pairing_count = shown_count if face in prism.ally_pairs.faces else 0
        total_count = state.total_count + pairing_count
        largest_count = max(state.largest_count, pairing_count)
        weight = comb(remaining_count, shown_count) * probability**shown_count
        if pending:
            yield _SideState(pending, assigned, total_count, largest_count), gain, weight
        else:
            yield _SideState(assigned), gain + count_pairs(total_count, largest_count), weight
