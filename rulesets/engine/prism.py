"""The parameters that define every Prism, built-in or custom."""

from dataclasses import dataclass
from typing import Literal

from rulesets.engine.named_effects import NamedEffect

Mode = Literal["weakened", "normal", "heroic"]
TargetRule = Literal["highest", "any", "six"]

MAX_DIE_SIZE = 20


def build_score_table(scores_by_face: dict[int, int]) -> tuple[int, ...]:
    """Return a table indexed by face, up to `MAX_DIE_SIZE`: an absorbing 1 can take any face."""
    return tuple(scores_by_face.get(face, 0) for face in range(MAX_DIE_SIZE + 1))


ZERO_SCORES = build_score_table({})
EVEN_FACE_SCORES = build_score_table(dict.fromkeys(range(2, MAX_DIE_SIZE + 1, 2), 1))


@dataclass(frozen=True, slots=True)
class CancelRule:
    """`cost` dice showing one of `faces` vanish together with an opposing die."""

    faces: frozenset[int] = frozenset({1})
    aim: TargetRule = "highest"
    cost: int = 1
    optional: bool = False
    # If true, the die does not vanish but takes the face of its target.
    absorbs: bool = False


@dataclass(frozen=True, slots=True)
class AllyPairRule:
    """Allies whose rules are equal pair their dice on `faces`."""

    prism_name: str
    faces: frozenset[int]


@dataclass(frozen=True, slots=True)
class Prism:
    """How to throw and score one contribution. The defaults are the standard Prism."""

    size: int = 6
    scores: tuple[int, ...] = EVEN_FACE_SCORES

    # Each set of `set_size` equal dice scores `set_scores[face]`.
    set_size: int = 2
    set_scores: tuple[int, ...] = ZERO_SCORES
    set_kind: Literal["pact", "set"] = "set"
    can_borrow: bool = False

    has_patterns: bool = False
    renounced_patterns: frozenset[str] = frozenset()

    # `bonus` is added to each die, and the sum is divided by `divisor`. 0 disables the sum.
    divisor: int = 0
    bonus: int = 0

    # Faces of the first throw that are rethrown once.
    rethrow_faces: frozenset[int] = frozenset()
    # Faces that reroll a failed die, and faces that add a die if there is none to reroll.
    reroll_faces: frozenset[int] = frozenset()
    add_faces: frozenset[int] = frozenset()

    cancel: CancelRule | None = None
    ally_pairs: AllyPairRule | None = None
    named_effects: tuple[NamedEffect, ...] = ()

    def is_failed_face(self, face: int) -> bool:
        return not (self.scores[face] or face in self.reroll_faces or face in self.add_faces)
