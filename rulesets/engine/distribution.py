"""The exact probability distribution of Successes for an independent contribution."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import count
from math import comb
from typing import NamedTuple

from rulesets.engine.hand import Hand
from rulesets.engine.prism import Prism
from rulesets.engine.scoring import INITIAL_SUBTOTAL, Subtotal, accumulate_face, finalize_subtotal

Distribution = tuple[float, ...]
"""Probabilities, indexed by number of Successes."""

DicePool = tuple[Prism, int]
"""A Prism, and the number of dice thrown for it."""

# Reroll chains are unbounded. Pruning states below this probability loses well under 1e-9.
_MIN_PROBABILITY = 1e-16
# A few seconds of work. A step limit, unlike a timeout, gives the same result on every machine.
_MAX_STEP_COUNT = 50_000_000
# The cost of computing one successor hand, in steps.
_STEPS_PER_HAND = 60
_MAX_ADDING_FACE_COUNT = 2

_SubtotalProbabilities = dict[tuple[int, Subtotal], float]
"""Maps (dice count, subtotal) to a probability. The count is of unassigned, then added, dice."""


class _HandState(NamedTuple):
    """The dice of a hand that can still affect its score."""

    # Dice that can reroll, add or be rerolled, each as a representative face with the same role.
    pending: tuple[int, ...] = ()
    # Final dice that may still complete a set.
    unmatched: tuple[int, ...] = ()


class StateLimitExceededError(Exception):
    """A custom Prism has too many states to enumerate within `_MAX_STEP_COUNT`."""


@lru_cache(maxsize=512)
def compute_distribution(prism: Prism, dice_count: int) -> Distribution:
    if _is_order_independent(prism):
        return _compute_distribution_by_face(prism, dice_count)
    return _compute_distribution_by_throw(prism, dice_count)


def build_distribution(outcomes: Iterable[tuple[int, float]]) -> Distribution:
    probabilities: dict[int, float] = defaultdict(float)
    for successes, probability in outcomes:
        probabilities[successes] += probability
    return tuple(probabilities[successes] for successes in range(max(probabilities) + 1))


def convolve_distributions(first: Distribution, second: Distribution) -> Distribution:
    outcomes = iter_joint_outcomes(first, second)
    return build_distribution((left + right, probability) for left, right, probability in outcomes)


def iter_joint_outcomes(
    first: Distribution, second: Distribution
) -> Iterator[tuple[int, int, float]]:
    """Yield each pair of values of two independent distributions, with its probability."""
    right_outcomes = _filter_likely_outcomes(enumerate(second))
    for left, left_probability in _filter_likely_outcomes(enumerate(first)):
        for right, right_probability in right_outcomes:
            yield left, right, left_probability * right_probability


def compute_mean(probabilities: Distribution) -> float:
    return sum(successes * probability for successes, probability in enumerate(probabilities))


def _filter_likely_outcomes(outcomes: Iterable[tuple[int, float]]) -> list[tuple[int, float]]:
    return [outcome for outcome in outcomes if outcome[1] > _MIN_PROBABILITY]


def compute_first_throw_probabilities(prism: Prism) -> dict[int, float]:
    """Return each face's probability on one die, after `prism.rethrow_faces` are rethrown."""
    rethrow_probability = len(prism.rethrow_faces) / prism.size
    faces = range(1, prism.size + 1)
    return {
        face: ((face not in prism.rethrow_faces) + rethrow_probability) / prism.size
        for face in faces
    }


def _is_order_independent(prism: Prism) -> bool:
    """Return whether the score is independent of the order in which the dice were thrown."""
    if prism.reroll_faces:
        return False
    if not prism.add_faces:
        return True
    return len(prism.add_faces) <= _MAX_ADDING_FACE_COUNT and not prism.rethrow_faces


def _compute_distribution_by_face(prism: Prism, dice_count: int) -> Distribution:
    """Enumerate, face by face, how many of the remaining dice show it, and score each case.

    However many dice are added, exactly `dice_count` of them end on a face that adds none.
    """
    terminal_faces = {
        face: probability
        for face, probability in compute_first_throw_probabilities(prism).items()
        if face not in prism.add_faces
    }
    states: _SubtotalProbabilities = {(dice_count, INITIAL_SUBTOTAL): 1.0}
    for face, probability in terminal_faces.items():
        share = probability / sum(terminal_faces.values())
        is_last_face = face == max(terminal_faces)
        previous_states = states
        states = defaultdict(float)
        for (remaining_count, subtotal), weight in previous_states.items():
            min_shown_count = remaining_count if is_last_face else 0
            for shown_count in range(min_shown_count, remaining_count + 1):
                next_subtotal = accumulate_face(prism, subtotal, face, shown_count)
                next_weight = weight * comb(remaining_count, shown_count) * share**shown_count
                states[remaining_count - shown_count, next_subtotal] += next_weight
    if dice_count:
        for face_count, face in enumerate(sorted(prism.add_faces), start=len(terminal_faces) + 1):
            states = _accumulate_adding_face(prism, states, dice_count, face, share=1 / face_count)
    return build_distribution(
        (finalize_subtotal(prism, subtotal), weight) for (_, subtotal), weight in states.items()
    )


def _accumulate_adding_face(
    prism: Prism, previous_states: _SubtotalProbabilities, dice_count: int, face: int, share: float
) -> _SubtotalProbabilities:
    """Account for a possibly empty run of `face` before each die counted so far."""
    states: _SubtotalProbabilities = defaultdict(float)
    for (added_count, subtotal), weight in previous_states.items():
        run_count = dice_count + added_count
        for shown_count in count():
            probability = (
                weight
                * comb(run_count + shown_count - 1, shown_count)
                * share**shown_count
                * (1 - share) ** run_count
            )
            if probability > _MIN_PROBABILITY:
                next_subtotal = accumulate_face(prism, subtotal, face, shown_count)
                states[added_count + shown_count, next_subtotal] += probability
            elif shown_count > run_count * share / (1 - share):
                break
    return states


def _compute_distribution_by_throw(prism: Prism, dice_count: int) -> Distribution:
    """Enumerate the reroll sequences, merging hands that differ only in equivalent dice."""
    first_probabilities = compute_first_throw_probabilities(prism)
    reroll_probabilities = dict.fromkeys(first_probabilities, 1 / prism.size)
    apply_face = _build_transition_function(prism)

    @lru_cache(maxsize=10_000)
    def compute_next_hands(
        hand_state: _HandState, is_first_throw: bool
    ) -> dict[tuple[_HandState, int], float]:
        remaining_state = hand_state if is_first_throw else _consume_next_throw(prism, hand_state)
        if remaining_state is None:
            return {}
        face_probabilities = first_probabilities if is_first_throw else reroll_probabilities
        hands: dict[tuple[_HandState, int], float] = defaultdict(float)
        for face, probability in face_probabilities.items():
            hands[apply_face(remaining_state, face)] += probability
        return hands

    states: dict[_HandState, dict[int, float]] = {_HandState(): {0: 1.0}}
    finished: dict[int, float] = defaultdict(float)
    throw_count = step_count = 0
    while states:
        previous_states = states
        states = defaultdict(lambda: defaultdict(float))
        for hand_state, probabilities in previous_states.items():
            likely_outcomes = _filter_likely_outcomes(probabilities.items())
            if not likely_outcomes:
                continue
            successors = compute_next_hands(hand_state, throw_count < dice_count)
            step_count += len(successors) * (len(likely_outcomes) + _STEPS_PER_HAND)
            if step_count > _MAX_STEP_COUNT:
                raise StateLimitExceededError
            for (hand, extra_points), probability in successors.items():
                _accumulate_probabilities(states[hand], likely_outcomes, extra_points, probability)
            if not successors:
                pending_points = _compute_pending_points(prism, hand_state)
                _accumulate_probabilities(finished, likely_outcomes, pending_points, 1)
        throw_count += 1
    return build_distribution(
        (points // (prism.divisor or 1), probability) for points, probability in finished.items()
    )


def _accumulate_probabilities(
    accumulator: dict[int, float],
    probabilities: Iterable[tuple[int, float]],
    extra_points: int,
    share: float,
) -> None:
    for points, probability in probabilities:
        accumulator[points + extra_points] += probability * share


def _compute_points(prism: Prism, face: int, dice_count: int) -> int:
    """Return the value of `dice_count` equal dice: in Successes, or in pips with a divisor."""
    successes, total, _ = accumulate_face(prism, INITIAL_SUBTOTAL, face, dice_count)
    return successes * (prism.divisor or 1) + total


def _compute_pending_points(prism: Prism, hand_state: _HandState) -> int:
    failed = Counter(filter(prism.is_failed_face, hand_state.pending))
    return sum(_compute_points(prism, face, dice_count) for face, dice_count in failed.items())


def _build_transition_function(prism: Prism) -> Callable[[_HandState, int], tuple[_HandState, int]]:
    """Return a function that adds a face to a hand and gives the new hand and the final points."""
    faces = range(1, prism.size + 1)
    rerollable = {face for face in faces if prism.reroll_faces and prism.is_failed_face(face)}
    # The faces of failed dice matter only if one of them can still score.
    failed_faces_score = prism.divisor or any(prism.set_scores[face] for face in rerollable)
    roles = {face: (face in prism.reroll_faces, face in prism.add_faces) for face in faces}
    representative_faces = {role: face for face, role in roles.items() if any(role)}

    @cache
    def add_final_face(unmatched: tuple[int, ...], face: int) -> tuple[tuple[int, ...], int]:
        equal_count = unmatched.count(face) + 1
        previous_points = _compute_points(prism, face, equal_count - 1)
        gain = _compute_points(prism, face, equal_count) - previous_points
        if not prism.set_scores[face] or equal_count == prism.set_size:
            return tuple(other for other in unmatched if other != face), gain
        return _insert_face(unmatched, face), gain

    def apply_face(hand_state: _HandState, face: int) -> tuple[_HandState, int]:
        pending, unmatched = hand_state
        if face in rerollable:
            failed_face = face if failed_faces_score else min(rerollable)
            return _HandState(_insert_face(pending, failed_face), unmatched), 0
        unmatched, gain = add_final_face(unmatched, face)
        if representative_face := representative_faces.get(roles[face]):
            pending = _insert_face(pending, representative_face)
        return _HandState(pending, unmatched), gain

    return apply_face


def _insert_face(faces: tuple[int, ...], face: int) -> tuple[int, ...]:
    return tuple(sorted((*faces, face)))


def _consume_next_throw(prism: Prism, hand_state: _HandState) -> _HandState | None:
    hand = Hand(prism, hand_state.pending)
    hand.pending_rethrows.clear()
    throw = hand.find_next_throw()
    if throw is None:
        return None
    pending = tuple(face for die, face in enumerate(hand_state.pending) if die not in throw)
    return _HandState(pending, hand_state.unmatched)
