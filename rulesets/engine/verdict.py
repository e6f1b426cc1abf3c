"""Computes the verdict from the totals of the two sides."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rulesets.engine.serialization import OMIT_IF_EMPTY

Side = Literal[0, 1]
LEFT: Side = 0
RIGHT: Side = 1
SIDES = (LEFT, RIGHT)

TieRule = Literal["escalate", "status_quo", "left", "right"]
"""Status quo with optional escalation, Status quo only, or the side that wins a tie."""


@dataclass(frozen=True, slots=True)
class Verdict:
    totals: tuple[int, int]
    # None means Status quo.
    winner: Side | None
    dominated: bool = False
    may_escalate: bool = False
    # True if the GM entered this verdict manually, with `note`, regardless of `totals`.
    stated: bool = False
    note: str = ""
    # True if only one side rolled and its total is the answer.
    standalone: Annotated[bool, OMIT_IF_EMPTY] = False

    @property
    def answer(self) -> int:
        """The Successes of a standalone verdict."""
        return max(self.totals)


def build_standalone_verdict(side: Side, successes: int) -> Verdict:
    """One Success counts as a win for `side`, which selects the outcome prompts and traces."""
    totals = (successes, 0) if side == LEFT else (0, successes)
    return Verdict(totals, side if successes else SIDES[1 - side], standalone=True)


def compare_totals(
    left: int, right: int, dominance: bool = True, ties: TieRule = "escalate"
) -> Verdict:
    if left == right:
        winner = {"left": LEFT, "right": RIGHT}.get(ties)
        return Verdict((left, right), winner, may_escalate=ties == "escalate")
    higher, lower = max(left, right), min(left, right)
    dominated = dominance and higher - lower > 1 and higher > 2 * lower
    return Verdict((left, right), LEFT if left > right else RIGHT, dominated)
