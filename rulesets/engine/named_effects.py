"""Named effects: a pattern in the dice raises a prompt, and changes no count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rulesets.engine.errors import RulesError

EffectPattern = Literal["run", "equal", "highest_opposing"]
"""`length` consecutive values, `length` equal dice, or a die equal to the highest opposing die."""

MIN_PATTERN_LENGTH = 2
DEFAULT_PATTERN_LENGTH = 3
MAX_PATTERN_LENGTH = 10
MAX_EFFECT_NAME_LENGTH = 60
MAX_PROMPT_LENGTH = 300


def validate_prompt_length(prompt: str) -> None:
    if len(prompt) > MAX_PROMPT_LENGTH:
        raise RulesError("prompt_too_long", most=MAX_PROMPT_LENGTH)


@dataclass(frozen=True, slots=True)
class NamedEffect:
    name: str
    pattern: EffectPattern
    # The number of dice in the pattern. `highest_opposing` ignores it.
    length: int = DEFAULT_PATTERN_LENGTH
    # Shown after `name`, for the interpretation.
    prompt: str = ""

    def __post_init__(self) -> None:
        if not 0 < len(self.name.strip()) <= len(self.name) <= MAX_EFFECT_NAME_LENGTH:
            raise RulesError("effect_name_length", most=MAX_EFFECT_NAME_LENGTH)
        if not MIN_PATTERN_LENGTH <= self.length <= MAX_PATTERN_LENGTH:
            raise RulesError(
                "number_out_of_range",
                value=self.length,
                least=MIN_PATTERN_LENGTH,
                most=MAX_PATTERN_LENGTH,
            )
        validate_prompt_length(self.prompt)


@dataclass(frozen=True, slots=True)
class RaisedEffect:
    """The index of an effect in its Prism, and the faces that formed its pattern."""

    index: int
    faces: tuple[int, ...]


def list_raised_effects(
    effects: Sequence[NamedEffect], faces: Sequence[int], highest_opposing_face: int | None
) -> tuple[RaisedEffect, ...]:
    """Return each of `effects` that `faces` raise. An effect is raised at most once."""
    raised_effects = []
    for index, effect in enumerate(effects):
        if matches := list(_iter_matches(effect, faces, highest_opposing_face)):
            raised_effects.append(RaisedEffect(index, max(matches)))
    return tuple(raised_effects)


def _iter_matches(
    effect: NamedEffect, faces: Sequence[int], highest_opposing_face: int | None
) -> Iterator[tuple[int, ...]]:
    distinct_faces = set(faces)
    for face in distinct_faces:
        match effect.pattern:
            case "run" if distinct_faces.issuperset(range(face, face + effect.length)):
                yield tuple(range(face, face + effect.length))
            case "equal" if faces.count(face) >= effect.length:
                yield (face,) * effect.length
            case "highest_opposing" if face == highest_opposing_face:
                yield (face,)
