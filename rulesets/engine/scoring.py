"""Computes Successes from faces.

Scoring is a fold over the faces, so that exact odds can run it one face at a time.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from rulesets.engine.named_effects import RaisedEffect, list_raised_effects
from rulesets.engine.prism import Prism
from rulesets.engine.serialization import OMIT_IF_EMPTY
from rulesets.engine.worldviews.draconic import OUROBOROS, OUROBOROS_FACES, format_stasis_pattern

Tally = Mapping[int, int]
"""Maps each face to the number of dice that show it."""

Subtotal = tuple[int, int, int]
"""Running Successes, running sum, and the number of Ouroboros faces seen."""

INITIAL_SUBTOTAL: Subtotal = (0, 0, 0)
VANISHED_FACE = 0


@dataclass(frozen=True, slots=True)
class Group:
    """Dice that score together.

    A borrowed Pact or an `ally_pair` lists only the contribution's own die. An `ally_pair` is worth
    0 if its Success counts for the ally.
    """

    kind: Literal["pact", "set", "stasis", "ouroboros", "ally_pair"]
    face: int
    dice: tuple[int, ...]
    worth: int
    borrowed: bool = False

    @property
    def pattern(self) -> str:
        """The identifier of a draconic pattern; empty for other groups."""
        if self.kind == "stasis":
            return format_stasis_pattern(self.face)
        return OUROBOROS if self.kind == "ouroboros" else ""


@dataclass(frozen=True, slots=True)
class Count:
    """A reading's Successes with their breakdown. Dice are indexes into the contribution."""

    successes: int
    # (die index, Successes) for each die that scores alone.
    scoring: tuple[tuple[int, int], ...] = ()
    groups: tuple[Group, ...] = ()
    total: int = 0
    divisor: int = 0
    bonus: int = 0
    raised_effects: Annotated[tuple[RaisedEffect, ...], OMIT_IF_EMPTY] = ()


def accumulate_face(
    prism: Prism, subtotal: Subtotal, face: int, dice_count: int, opposing_count: int = 0
) -> Subtotal:
    successes, total, ouroboros_face_count = subtotal
    successes += dice_count * prism.scores[face]
    if prism.set_scores[face]:
        successes += count_set_successes(prism, face, dice_count, opposing_count)
    if prism.has_patterns:
        successes += dice_count > 1 and format_stasis_pattern(face) not in prism.renounced_patterns
        ouroboros_face_count += dice_count > 0 and face in OUROBOROS_FACES
    if prism.divisor:
        quotient, total = divmod(total + dice_count * (face + prism.bonus), prism.divisor)
        successes += quotient
    return successes, total, ouroboros_face_count


def finalize_subtotal(prism: Prism, subtotal: Subtotal) -> int:
    successes, _, ouroboros_face_count = subtotal
    has_ouroboros = ouroboros_face_count == len(OUROBOROS_FACES)
    return successes + (has_ouroboros and OUROBOROS not in prism.renounced_patterns)


def count_successes(prism: Prism, tally: Tally, opposing: Tally) -> int:
    subtotal = INITIAL_SUBTOTAL
    for face, dice_count in tally.items():
        subtotal = accumulate_face(prism, subtotal, face, dice_count, opposing.get(face, 0))
    return finalize_subtotal(prism, subtotal)


def adjust_tally(
    tally: Tally, removed_faces: Sequence[int], added_faces: Sequence[int] = ()
) -> Tally:
    adjusted = dict(tally)
    for face in added_faces:
        adjusted[face] = adjusted.get(face, 0) + 1
    for face in removed_faces:
        if (remaining := adjusted.pop(face, 0) - 1) > 0:
            adjusted[face] = remaining
    adjusted.pop(VANISHED_FACE, None)
    return adjusted


def count_set_successes(prism: Prism, face: int, dice_count: int, opposing_count: int) -> int:
    return _count_sets(prism, dice_count, opposing_count) * prism.set_scores[face]


def _count_sets(prism: Prism, dice_count: int, opposing_count: int) -> int:
    # Each set needs at least one of the contribution's own dice.
    return min(dice_count, (dice_count + opposing_count * prism.can_borrow) // prism.set_size)


def build_score(prism: Prism, faces: Sequence[int], opposing: Tally) -> Count:
    faces_by_die = {die: face for die, face in enumerate(faces) if face != VANISHED_FACE}
    dice_by_face = {
        face: [die for die in faces_by_die if faces_by_die[die] == face]
        for face in sorted(set(faces_by_die.values()))
    }
    groups = [
        group
        for face, dice in dice_by_face.items()
        for group in _iter_set_groups(prism, face, dice, opposing)
    ]
    return Count(
        successes=count_successes(prism, Counter(faces_by_die.values()), opposing),
        scoring=tuple(
            (die, prism.scores[face]) for die, face in faces_by_die.items() if prism.scores[face]
        ),
        groups=(*groups, *_iter_pattern_groups(prism, dice_by_face)),
        total=sum(face + prism.bonus for face in faces_by_die.values()) if prism.divisor else 0,
        divisor=prism.divisor,
        bonus=prism.bonus,
        raised_effects=list_raised_effects(
            prism.named_effects, list(faces_by_die.values()), max(opposing, default=None)
        ),
    )


def _iter_set_groups(prism: Prism, face: int, dice: list[int], opposing: Tally) -> Iterator[Group]:
    worth, size = prism.set_scores[face], prism.set_size
    set_count = _count_sets(prism, len(dice), opposing.get(face, 0)) if worth else 0
    borrowed_count = max(0, set_count * size - len(dice))
    own_set_dice_count = (set_count - borrowed_count) * size
    for start_index in range(0, own_set_dice_count, size):
        yield Group(prism.set_kind, face, tuple(dice[start_index : start_index + size]), worth)
    for die in dice[own_set_dice_count : own_set_dice_count + borrowed_count]:
        yield Group(prism.set_kind, face, (die,), worth, borrowed=True)


def _iter_pattern_groups(prism: Prism, dice_by_face: dict[int, list[int]]) -> Iterator[Group]:
    if not prism.has_patterns:
        return
    for face, dice in dice_by_face.items():
        if len(dice) > 1:
            worth = int(format_stasis_pattern(face) not in prism.renounced_patterns)
            yield Group("stasis", face, tuple(dice), worth)
    if all(face in dice_by_face for face in OUROBOROS_FACES):
        ouroboros_dice = tuple(dice_by_face[face][0] for face in OUROBOROS_FACES)
        yield Group("ouroboros", 0, ouroboros_dice, int(OUROBOROS not in prism.renounced_patterns))
