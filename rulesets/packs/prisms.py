"""The `[prisms]` section of a pack."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from campaigns.localized_text import LocalizedText, TextConstraints
from rulesets import engine
from rulesets.engine import named_effects
from rulesets.engine.worldviews import own
from rulesets.limits import MAX_PRISM_NAME_LENGTH
from rulesets.packs.fields import Section, build_error
from rulesets.presentation.error_messages import format_rules_error

Faces = Annotated[list[int], Field(max_length=max(own.DIE_SIZES))]
Prompt = Annotated[LocalizedText, TextConstraints(named_effects.MAX_PROMPT_LENGTH)]
FACE_FIELDS = (
    "set_faces",
    "again_faces",
    "reroll_faces",
    "add_faces",
    "cancel_faces",
    "ally_pair_faces",
)


class PackNamedEffect(Section):
    """A pattern that raises a prompt, whoever wins, and changes no count."""

    name: Annotated[LocalizedText, TextConstraints(named_effects.MAX_EFFECT_NAME_LENGTH)]
    pattern: named_effects.EffectPattern
    length: Annotated[
        int, Field(ge=named_effects.MIN_PATTERN_LENGTH, le=named_effects.MAX_PATTERN_LENGTH)
    ] = 3
    """The number of dice in a `run` or `equal` pattern."""
    prompt: Prompt | None = None

    def build_definition(self) -> named_effects.NamedEffect:
        prompt = str(self.prompt or "")
        return named_effects.NamedEffect(str(self.name), self.pattern, self.length, prompt)


class PackPrism(Section):
    """A Prism, with the parts of the Prism builder."""

    name: Annotated[LocalizedText, TextConstraints(MAX_PRISM_NAME_LENGTH)]
    size: Literal[4, 6, 8, 10, 12, 20] = 6
    scores: list[Annotated[int, Field(ge=0, le=own.MAX_SCORE)]] | None = None
    """The Successes of each face, from 1 to `size`. By default, each even face scores 1."""
    set_faces: Faces = []
    """Faces on which `set_size` equal dice score `set_worth`."""
    set_size: Annotated[int, Field(ge=2, le=own.MAX_SET_SIZE)] = 2
    set_worth: Annotated[int, Field(ge=1, le=own.MAX_SCORE)] = 1
    divisor: Annotated[int, Field(ge=0, le=own.MAX_DIVISOR)] = 0
    """If not 0, the sum of the dice divided by it, rounded down, is added."""
    again_faces: Faces = []
    """Faces that are thrown again, once."""
    reroll_faces: Faces = []
    """Faces that reroll a die that does not score."""
    add_faces: Faces = []
    """Faces that add a die."""
    cancel_faces: Faces = []
    """Faces that vanish with an opposing die."""
    cancel_aim: Literal["highest", "any"] = "highest"
    ally_pair_faces: Faces = []
    """Faces that score with an equal die of an allied contribution that has this Prism."""
    named_effects: Annotated[
        list[PackNamedEffect], Field(max_length=own.MAX_NAMED_EFFECT_COUNT)
    ] = []
    win_prompt: Prompt | None = None
    loss_prompt: Prompt | None = None
    standalone: bool = False
    """If true and the other side has no die, the count of Successes is the answer."""

    @field_validator(*FACE_FIELDS)
    @classmethod
    def validate_faces(cls, faces: list[int], info: ValidationInfo) -> list[int]:
        size = info.data.get("size", max(own.DIE_SIZES))
        if not all(1 <= face <= size for face in faces):
            raise build_error(f"Expected faces from 1 to {size}")
        return sorted(set(faces))

    @field_validator("scores")
    @classmethod
    def validate_score_count(cls, scores: list[int], info: ValidationInfo) -> list[int]:
        if len(scores) != info.data.get("size", len(scores)):
            raise build_error(f"Expected {info.data['size']} scores, one for each face")
        return scores

    @model_validator(mode="after")
    def validate_definition(self) -> Self:
        try:
            self.build_definition()
        except engine.RulesError as error:
            raise build_error(format_rules_error(error)) from error
        return self

    def build_definition(self) -> engine.OwnPrism:
        """Return the Prism, with its texts in the active language."""
        even_scores = [1 - face % 2 for face in range(1, self.size + 1)]
        values: dict[str, Any] = dict(self)
        values |= {name: tuple(getattr(self, name)) for name in FACE_FIELDS}
        values |= {
            "name": str(self.name),
            "scores": tuple(self.scores or even_scores),
            "named_effects": tuple(effect.build_definition() for effect in self.named_effects),
            "win_prompt": str(self.win_prompt or ""),
            "loss_prompt": str(self.loss_prompt or ""),
        }
        return engine.OwnPrism(**values)
