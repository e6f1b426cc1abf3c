"""A campaign's custom Prism, built from the same parameters as the Worldviews."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rulesets.engine.dice import validate_face
from rulesets.engine.errors import RulesError
from rulesets.engine.named_effects import NamedEffect, validate_prompt_length
from rulesets.engine.prism import AllyPairRule, CancelRule, Prism, build_score_table
from rulesets.engine.serialization import OMIT_IF_EMPTY

DIE_SIZES = (4, 6, 8, 10, 12, 20)
MAX_SCORE = 5
MAX_SET_SIZE = 6
MAX_DIVISOR = 100
MAX_NAMED_EFFECT_COUNT = 6
# If 5/6 of the faces trigger another throw, each die causes six throws on average.
MAX_TRIGGER_FACE_RATIO = 5 / 6


@dataclass(frozen=True, slots=True)
class OwnPrism:
    """The full definition, of which each roll stores a copy. Validated on construction."""

    name: str
    size: int = 6
    # Successes for a 1, a 2, and so on up to `size`.
    scores: tuple[int, ...] = (0, 1, 0, 1, 0, 1)
    set_faces: tuple[int, ...] = ()
    set_size: int = 2
    set_worth: int = 1
    divisor: int = 0
    again_faces: tuple[int, ...] = ()
    reroll_faces: tuple[int, ...] = ()
    add_faces: tuple[int, ...] = ()
    cancel_faces: tuple[int, ...] = ()
    cancel_aim: Literal["highest", "any"] = "highest"
    # Faces on which a die scores with an equal die of an allied contribution with this Prism.
    ally_pair_faces: Annotated[tuple[int, ...], OMIT_IF_EMPTY] = ()
    named_effects: Annotated[tuple[NamedEffect, ...], OMIT_IF_EMPTY] = ()
    # Shown for the interpretation when the contribution's side wins, and when it loses.
    win_prompt: Annotated[str, OMIT_IF_EMPTY] = ""
    loss_prompt: Annotated[str, OMIT_IF_EMPTY] = ""
    # If true and the other side has no die, the count of Successes is the answer.
    standalone: Annotated[bool, OMIT_IF_EMPTY] = False

    def __post_init__(self) -> None:
        if self.size not in DIE_SIZES:
            raise RulesError("die_size", size=self.size, sizes=", ".join(map(str, DIE_SIZES)))
        if len(self.scores) != self.size:
            raise RulesError("wrong_count", expected=self.size, given=len(self.scores))
        self._validate_ranges()
        self._validate_termination()
        self._validate_prompts()
        can_score = any(self.scores) or self.set_faces or self.divisor or self.ally_pair_faces
        if not (can_score or self.cancel_faces):
            raise RulesError("prism_does_nothing")

    def _validate_ranges(self) -> None:
        trigger_faces = self.again_faces + self.reroll_faces + self.add_faces
        for face in self.set_faces + trigger_faces + self.cancel_faces + self.ally_pair_faces:
            validate_face(face, self.size)
        ranges = [(score, 0, MAX_SCORE) for score in self.scores]
        ranges += [(self.set_worth, 1, MAX_SCORE), (self.set_size, 2, MAX_SET_SIZE)]
        for value, minimum, maximum in [*ranges, (self.divisor, 0, MAX_DIVISOR)]:
            if not minimum <= value <= maximum:
                raise RulesError("number_out_of_range", value=value, least=minimum, most=maximum)

    def _validate_termination(self) -> None:
        trigger_face_count = len({*self.reroll_faces, *self.add_faces})
        if trigger_face_count == self.size:
            raise RulesError("never_stops")
        if trigger_face_count > self.size * MAX_TRIGGER_FACE_RATIO:
            raise RulesError("rolls_too_long", most=int(self.size * MAX_TRIGGER_FACE_RATIO))

    def _validate_prompts(self) -> None:
        validate_prompt_length(self.win_prompt)
        validate_prompt_length(self.loss_prompt)
        if len(self.named_effects) > MAX_NAMED_EFFECT_COUNT:
            raise RulesError("too_many_named_effects", most=MAX_NAMED_EFFECT_COUNT)
        for effect in self.named_effects:
            if effect.pattern == "run" and effect.length > self.size:
                raise RulesError("run_too_long", length=effect.length, size=self.size)

    def build_prism(self) -> Prism:
        cancel = CancelRule(frozenset(self.cancel_faces), self.cancel_aim)
        ally_pairs = AllyPairRule(self.name, frozenset(self.ally_pair_faces))
        return Prism(
            size=self.size,
            scores=build_score_table(dict(enumerate(self.scores, start=1))),
            set_size=self.set_size,
            set_scores=build_score_table(dict.fromkeys(self.set_faces, self.set_worth)),
            divisor=self.divisor,
            rethrow_faces=frozenset(self.again_faces),
            reroll_faces=frozenset(self.reroll_faces),
            add_faces=frozenset(self.add_faces),
            cancel=cancel if self.cancel_faces else None,
            ally_pairs=ally_pairs if self.ally_pair_faces else None,
            named_effects=self.named_effects,
        )
