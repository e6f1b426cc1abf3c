"""The append-only steps of a roll, which contain everything needed to display it.

`key` identifies a contribution, and a die is its stable index in that contribution. Field names are
stored as JSON.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from rulesets.engine.balance import Balance
from rulesets.engine.scoring import Count
from rulesets.engine.verdict import Verdict


@dataclass(frozen=True, slots=True)
class Thrown:
    key: str
    faces: tuple[int, ...]
    typed: bool = False
    kind: Literal["thrown"] = "thrown"


@dataclass(frozen=True, slots=True)
class Rerolled:
    """`die` changed from `old` to `face`, triggered by the die `by` or, if None, by itself."""

    key: str
    die: int
    old: int
    face: int
    by: int | None = None
    by_face: int = 0
    kind: Literal["rerolled"] = "rerolled"


@dataclass(frozen=True, slots=True)
class Added:
    key: str
    face: int
    by: int
    by_face: int
    kind: Literal["added"] = "added"


@dataclass(frozen=True, slots=True)
class OnesKept:
    key: str
    kind: Literal["ones_kept"] = "ones_kept"


@dataclass(frozen=True, slots=True)
class Delegated:
    """The first throw was typed, and the server throws the remaining rerolls and added dice."""

    key: str
    kind: Literal["delegated"] = "delegated"


@dataclass(frozen=True, slots=True)
class Corrected:
    """Supersedes the contribution's typed dice and all that depends on them. `Thrown` follows."""

    key: str
    kind: Literal["corrected"] = "corrected"


@dataclass(frozen=True, slots=True)
class Revealed:
    key: str
    kind: Literal["revealed"] = "revealed"


@dataclass(frozen=True, slots=True)
class Read:
    """A contribution's first reading, or a later one that differs from it."""

    key: str
    count: Count
    first: bool = True
    kind: Literal["read"] = "read"


@dataclass(frozen=True, slots=True)
class Struck:
    """The dice in `used` removed the die `die` of the contribution `on`."""

    key: str
    used: tuple[int, ...]
    used_faces: tuple[int, ...]
    on: str
    die: int
    face: int
    absorbed: bool = False
    kind: Literal["struck"] = "struck"


@dataclass(frozen=True, slots=True)
class Declined:
    key: str
    kind: Literal["declined"] = "declined"


@dataclass(frozen=True, slots=True)
class PatternPlayed:
    key: str
    pattern: str
    wyrm: bool
    attaches: bool
    kind: Literal["pattern_played"] = "pattern_played"


@dataclass(frozen=True, slots=True)
class Stated:
    """The GM entered the Successes manually. The contribution's dice, if any, become inactive."""

    key: str
    successes: int
    note: str
    kind: Literal["stated"] = "stated"


@dataclass(frozen=True, slots=True)
class Judged:
    verdict: Verdict
    kind: Literal["judged"] = "judged"


@dataclass(frozen=True, slots=True)
class Voided:
    kind: Literal["voided"] = "voided"


ThrowStep = Thrown | Rerolled | Added | OnesKept | Delegated | Corrected
ContributionStep = ThrowStep | Revealed | Read | Struck | Declined | PatternPlayed | Stated
Step = Annotated[ContributionStep | Judged | Voided, Field(discriminator="kind")]


@dataclass(frozen=True, slots=True)
class Roll:
    """The full state of a roll, including unrevealed dice. Display only `build_roll_view(roll)`."""

    balance: Balance
    steps: tuple[Step, ...] = ()


def list_effective_steps(steps: Iterable[Step]) -> list[Step]:
    """Return `steps` without the corrections and the steps that they supersede."""
    effective_steps: list[Step] = []
    for step in steps:
        if isinstance(step, Corrected):
            effective_steps = [
                earlier for earlier in effective_steps if not _is_superseded(earlier, step)
            ]
        else:
            effective_steps.append(step)
    return effective_steps


def _is_superseded(step: Step, correction: Corrected) -> bool:
    if isinstance(step, ThrowStep):
        return step.key == correction.key
    if isinstance(step, Read):
        return step.key == correction.key or not step.first
    return isinstance(step, Struck | Declined | PatternPlayed | Judged)


_ROLL_ADAPTER = TypeAdapter(Roll)


def serialize_roll(roll: Roll) -> dict[str, Any]:
    data: dict[str, Any] = _ROLL_ADAPTER.dump_python(roll, mode="json")
    return data


def deserialize_roll(data: dict[str, Any]) -> Roll:
    return _ROLL_ADAPTER.validate_python(data)
