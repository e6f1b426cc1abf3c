"""The mutable dice of one contribution, and the rerolls that they trigger."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from rulesets.engine.dice import DiceRoller
from rulesets.engine.prism import Prism
from rulesets.engine.scoring import VANISHED_FACE, Tally, adjust_tally, count_successes


class PendingThrow(NamedTuple):
    """A throw that replaces `die` (None adds a die), triggered by the die `by` (None: itself)."""

    die: int | None
    by: int | None


class Hand:
    """A die keeps its index in `faces` permanently, even after it vanishes.

    A simulation throws millions of dice, so derived state is updated incrementally with `faces`.
    """

    def __init__(self, prism: Prism, faces: Iterable[int] = ()) -> None:
        self.prism = prism
        self.faces = list(faces)
        self.tally: Tally = {face: self.faces.count(face) for face in set(self.faces)}
        self.pending_rethrows = [
            die for die, face in enumerate(self.faces) if face in prism.rethrow_faces
        ]
        self._trigger_faces = prism.reroll_faces | prism.add_faces
        # Dice that have not yet triggered their reroll or added die.
        self.unspent_dice = {
            die for die, face in enumerate(self.faces) if face in self._trigger_faces
        }
        self.acted_dice: set[int] = set()
        self._die_value_cache: dict[tuple[int, int], int] = {}

    def list_failed_dice(self) -> list[int]:
        return [die for die, face in enumerate(self.faces) if self.prism.is_failed_face(face)]

    def find_next_throw(self) -> PendingThrow | None:
        if self.pending_rethrows:
            return PendingThrow(self.pending_rethrows[0], None)
        if not self.unspent_dice:
            return None
        failed_faces = [face for face in self.tally if self.prism.is_failed_face(face)]
        reroll_trigger = self._find_trigger_die(self.prism.reroll_faces) if failed_faces else None
        if reroll_trigger is not None:
            # Theism rerolls the highest odd die; with a divisor, the lowest is the best to reroll.
            select_face = min if self.prism.divisor else max
            return PendingThrow(self.faces.index(select_face(failed_faces)), reroll_trigger)
        add_trigger = self._find_trigger_die(self.prism.add_faces)
        return None if add_trigger is None else PendingThrow(None, add_trigger)

    def _find_trigger_die(self, trigger_faces: frozenset[int]) -> int | None:
        """Return the lowest unspent die in `trigger_faces`, keeping dual-purpose faces for last."""
        faces = self.faces
        dual_purpose_faces = self.prism.reroll_faces & self.prism.add_faces
        candidates = [
            (faces[die] in dual_purpose_faces, faces[die], die)
            for die in self.unspent_dice
            if faces[die] in trigger_faces
        ]
        return min(candidates)[2] if candidates else None

    def apply_throw(self, throw: PendingThrow, face: int) -> None:
        if throw.by is None:
            self.pending_rethrows = [die for die in self.pending_rethrows if die != throw.die]
        die = len(self.faces) if throw.die is None else throw.die
        if throw.die is None:
            self.faces.append(VANISHED_FACE)
        self.set_face(die, face)
        self.unspent_dice -= {die, throw.by}
        if face in self._trigger_faces:
            self.unspent_dice.add(die)

    def set_face(self, die: int, face: int) -> None:
        self.tally = adjust_tally(self.tally, [self.faces[die]], [face])
        self.faces[die] = face
        self._die_value_cache.clear()

    def compute_die_value(self, face: int, opposing_tally: Tally) -> int:
        """Return the Successes lost by removing one die that shows `face`."""
        # Cap the opposing count in the cache key: dice beyond what can be borrowed have no effect.
        max_borrowed_count = self.tally[face] * self.prism.set_size * self.prism.can_borrow
        key = face, max_borrowed_count and min(max_borrowed_count, opposing_tally.get(face, 0))
        if key not in self._die_value_cache:
            reduced_tally = adjust_tally(self.tally, [face])
            successes = count_successes(self.prism, self.tally, opposing_tally)
            reduced_successes = count_successes(self.prism, reduced_tally, opposing_tally)
            self._die_value_cache[key] = successes - reduced_successes
        return self._die_value_cache[key]

    def resolve_pending_throws(self, dice: DiceRoller) -> None:
        while throw := self.find_next_throw():
            self.apply_throw(throw, dice(self.prism.size))

    def renounce_patterns(self, patterns: Iterable[str]) -> None:
        self.prism = replace(
            self.prism, renounced_patterns=self.prism.renounced_patterns.union(patterns)
        )
        self._die_value_cache.clear()
