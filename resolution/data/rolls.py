"""Rolls, as immutable values."""

import operator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from campaigns.commands import compute_version_token
from rulesets import engine


@dataclass(frozen=True)
class RolledBet:
    uid: str
    wording: str
    determination: bool
    set_aside: bool
    embodied: bool
    # Whether it was starred at roll time or, in a voided roll, under that roll's verdict.
    # It is stored only if true, so that rolls of release 0.1.0 import unchanged.
    mattered: Annotated[bool, Field(exclude_if=operator.not_)] = False


@dataclass(frozen=True)
class VisibleRoll:
    """A roll without the dice that its viewer cannot view."""

    uid: str
    view: engine.RollView

    def compute_dice_token(self, key: str) -> str:
        """Return a version token of the visible throws of the contribution `key`."""
        throws = engine.list_typed_throws(self.view.steps, key)
        return compute_version_token(self.uid, self.view.get_contribution(key).revealed, throws)

    def compute_prompt_token(self, prompt: engine.Prompt) -> str:
        """Return a version token of `prompt` and the dice displayed with it."""
        is_dice_prompt = isinstance(prompt, engine.DicePrompt)
        contributions = (
            [self.view.get_contribution(prompt.key)] if is_dice_prompt else self.view.contributions
        )
        return compute_version_token(
            self.uid, prompt, [contribution.dice for contribution in contributions]
        )


@dataclass(frozen=True)
class Narration:
    uid: str
    # The index of the roll whose verdict it narrates, among all the rolls of its resolution.
    roll_index: int
    author: str
    text: str
    audience: str


@dataclass(frozen=True)
class EarlierRoll:
    round: int
    attempt_number: int
    view: engine.RollView
    # Both are empty unless the roll is voided.
    starred_wordings: tuple[str, ...]
    narrations: tuple[Narration, ...]
