"""The texts that custom Prisms offer for the interpretation of a verdict."""

from dataclasses import dataclass
from typing import Literal

from rulesets.engine.reading import Reading
from rulesets.engine.roll_view import RollView
from rulesets.engine.verdict import Side, Verdict


@dataclass(frozen=True, slots=True)
class InterpretationPrompt:
    kind: Literal["effect", "outcome"]
    side: Side
    # The name of the effect, or of the Prism.
    title: str
    text: str


def get_outcome_prompt(reading: Reading, side: Side, verdict: Verdict) -> str:
    """A Mirror has none: it would add the opposite text to that of the Prism that it copies."""
    if not reading.own or reading.mirrored or verdict.winner is None:
        return ""
    return reading.own.win_prompt if verdict.winner == side else reading.own.loss_prompt


def list_interpretation_prompts(roll: RollView) -> tuple[InterpretationPrompt, ...]:
    """Return each side's outcome prompts and raised effects, once each; none before a verdict."""
    prompts = []
    for contribution in roll.contributions:
        prism, side = contribution.reading.own, contribution.side
        if not (roll.verdict and prism and (contribution.dice or contribution.stated)):
            continue
        if text := get_outcome_prompt(contribution.reading, side, roll.verdict):
            prompts.append(InterpretationPrompt("outcome", side, prism.name, text))
        if contribution.count and not contribution.stated:
            for raised_effect in contribution.count.raised_effects:
                effect = prism.named_effects[raised_effect.index]
                prompts.append(InterpretationPrompt("effect", side, effect.name, effect.prompt))
    return tuple(dict.fromkeys(prompts))
