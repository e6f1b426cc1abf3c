"""The inputs that advance a roll. The caller is responsible for authorization."""

from dataclasses import dataclass

from rulesets.engine.verdict import Side


@dataclass(frozen=True, slots=True)
class TypeDiceDecision:
    """Answer a `DicePrompt`. `die` optionally selects which of its `dice` was rerolled."""

    key: str
    text: str
    die: str = ""


@dataclass(frozen=True, slots=True)
class CorrectDiceDecision:
    """Replace the typed faces: `text` is the first throw, `reroll_text` the later ones in order."""

    key: str
    text: str
    reroll_text: str = ""


@dataclass(frozen=True, slots=True)
class KeepOnesDecision:
    """Decline the remaining Full Moon rerolls."""

    key: str


@dataclass(frozen=True, slots=True)
class AutoThrowDecision:
    """Have the server throw the remaining dice of a typed contribution."""

    key: str


@dataclass(frozen=True, slots=True)
class RevealDecision:
    """Reveal the contribution `key`, or all contributions if `key` is empty."""

    key: str = ""


@dataclass(frozen=True, slots=True)
class PlayEffectDecision:
    """Answer an `EffectPrompt` with one of its `targets` and optionally one of its `dice`."""

    key: str
    target: str
    die: str = ""


@dataclass(frozen=True, slots=True)
class DeclineDecision:
    """Leave a contribution's optional effects unplayed."""

    key: str


@dataclass(frozen=True, slots=True)
class PlayPatternDecision:
    key: str
    pattern: str
    wyrm: bool


@dataclass(frozen=True, slots=True)
class PlaySuggestedDecision:
    """Apply the suggested choices of the contribution `key`, or of all if `key` is empty."""

    key: str = ""


@dataclass(frozen=True, slots=True)
class ManualSuccessesDecision:
    key: str
    successes: int
    note: str = ""


@dataclass(frozen=True, slots=True)
class ManualVerdictDecision:
    """Reveal everything and set the verdict manually, replacing any earlier verdict."""

    winner: Side | None
    dominated: bool = False
    note: str = ""


@dataclass(frozen=True, slots=True)
class VoidDecision:
    """Reveal everything and end the roll without a verdict."""


Decision = (
    TypeDiceDecision
    | CorrectDiceDecision
    | KeepOnesDecision
    | AutoThrowDecision
    | RevealDecision
    | PlayEffectDecision
    | DeclineDecision
    | PlayPatternDecision
    | PlaySuggestedDecision
    | ManualSuccessesDecision
    | ManualVerdictDecision
    | VoidDecision
)
