"""Names the two outcomes of a balance by their text, or neutrally if they have none."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from django.utils.translation import gettext as _

from rulesets.engine import LEFT

UNNAMED_OUTCOMES = ("", "")
# A script without spaces has no word boundary, so a prefix of this length is split anywhere.
MIN_UNSPACED_PREFIX_LENGTH = 8


class SplitOutcome(NamedTuple):
    """`prefix` is common to both outcomes, so a narrow label truncates it before `suffix`."""

    prefix: str
    suffix: str


def get_outcome_name(outcome: str, side: int) -> str:
    """Return a label for the outcome of `side`, whose text is `outcome`."""
    if outcome:
        return outcome
    return _("The first outcome") if side == LEFT else _("The second outcome")


def format_outcome_subject(outcome: str, side: int) -> str:
    """Return the outcome as the first words of a sentence."""
    return _quote_outcome(outcome) if outcome else get_outcome_name("", side)


def format_outcome_object(outcome: str, side: int) -> str:
    """Return the outcome for use inside a sentence."""
    if outcome:
        return _quote_outcome(outcome)
    return _("the first outcome") if side == LEFT else _("the second outcome")


def split_outcomes(outcomes: Sequence[str]) -> list[SplitOutcome]:
    """Split each outcome's name after the words that both texts start with."""
    character_pairs = zip(*outcomes, strict=False)
    equal_pairs = takewhile(lambda pair: pair[0] == pair[1], character_pairs)
    prefix = "".join(pair[0] for pair in equal_pairs)
    if " " in prefix or len(prefix) < MIN_UNSPACED_PREFIX_LENGTH:
        prefix = prefix[: prefix.rfind(" ") + 1]
    return [
        SplitOutcome(prefix, get_outcome_name(outcome, side).removeprefix(prefix))
        for side, outcome in enumerate(outcomes)
    ]


def _quote_outcome(outcome: str) -> str:
    return _("“%(outcome)s”") % {"outcome": outcome}
