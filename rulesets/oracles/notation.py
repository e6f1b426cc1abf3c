"""Common dice notation: `2d8+1`, `d%`, `4d6kh3`, `2d20kl1`."""

import re
from dataclasses import dataclass
from typing import Literal

from rulesets.engine import DiceRoller, RulesError

MAX_NOTATION_DICE_COUNT = 100
MAX_SIDE_COUNT = 1000
MAX_TERM_COUNT = 10
MAX_CONSTANT = 9999
PERCENTILE_SIDE_COUNT = 100

_TERM_PATTERN = re.compile(
    r"""\s*(?P<sign>[-+\N{MINUS SIGN}])?\s*
    (?:
        (?P<count>[0-9]{0,9})d(?P<sides>[0-9]{1,9}|%)
        (?:(?P<keep>kh|kl|k)(?P<keep_count>[0-9]{0,9}))?
        |(?P<constant>[0-9]{1,9})
    )
    (?=$|[-+\N{MINUS SIGN}\s\#:,])""",
    re.IGNORECASE | re.VERBOSE,
)
# After an expression, these would be a mistyped term or an unsupported operator, not a label.
_UNPARSED_TERM_PATTERN = re.compile(
    r"[+*/×<>=!]|[-\N{MINUS SIGN}]\s*(?:d?[0-9]|$)|[0-9]*d[0-9%]|k[hl]?[0-9]", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class DiceTerm:
    sign: Literal[1, -1]
    dice_count: int
    side_count: int
    keep_count: int
    keeps_lowest: bool = False

    def format_notation(self) -> str:
        notation = f"{self.dice_count}d{self.side_count}"
        if self.keep_count == self.dice_count:
            return notation
        return f"{notation}{'kl' if self.keeps_lowest else 'kh'}{self.keep_count}"


@dataclass(frozen=True, slots=True)
class DiceExpression:
    terms: tuple[DiceTerm, ...]
    modifier: int = 0

    def format_notation(self) -> str:
        parts = [("+" if term.sign > 0 else "-") + term.format_notation() for term in self.terms]
        if self.modifier:
            parts.append(f"{self.modifier:+}")
        return "".join(parts).removeprefix("+")

    def compute_bounds(self) -> tuple[int, int]:
        """Return the lowest and the highest total."""
        lowest = highest = self.modifier
        for term in self.terms:
            extremes = term.sign * term.keep_count, term.sign * term.keep_count * term.side_count
            lowest += min(extremes)
            highest += max(extremes)
        return lowest, highest


@dataclass(frozen=True, slots=True)
class ThrownDie:
    face: int
    sign: Literal[1, -1]
    is_kept: bool


@dataclass(frozen=True, slots=True)
class ExpressionResult:
    dice: tuple[ThrownDie, ...]
    total: int


def parse_labeled_expression(text: str) -> tuple[DiceExpression, str] | None:
    """Return the expression that starts `text` and the label after it, or None if it has no die."""
    matches: list[re.Match[str]] = []
    position = 0
    while (match := _TERM_PATTERN.match(text, position)) and (match["sign"] or not matches):
        matches.append(match)
        position = match.end()
    if not any(match["sides"] for match in matches):
        return None
    remainder = text[position:].strip()
    if _UNPARSED_TERM_PATTERN.match(remainder):
        raise RulesError("bad_notation", text=remainder[:20])
    return _build_expression(matches), " ".join(remainder.lstrip("#:,-").split())


def parse_expression(text: str) -> DiceExpression | None:
    """Return None unless all of `text` is an expression."""
    expression, label = parse_labeled_expression(text) or (None, "")
    return None if label else expression


def roll_expression(expression: DiceExpression, dice: DiceRoller) -> ExpressionResult:
    thrown_dice = []
    for term in expression.terms:
        faces = [dice(term.side_count) for _ in range(term.dice_count)]
        ranking = sorted(range(len(faces)), key=faces.__getitem__, reverse=not term.keeps_lowest)
        kept_indexes = ranking[: term.keep_count]
        for index, face in enumerate(faces):
            thrown_dice.append(ThrownDie(face, term.sign, index in kept_indexes))
    total = sum(die.sign * die.face for die in thrown_dice if die.is_kept) + expression.modifier
    return ExpressionResult(tuple(thrown_dice), total)


def _build_expression(matches: list[re.Match[str]]) -> DiceExpression:
    terms = tuple(_build_term(match) for match in matches if match["sides"])
    modifier = sum(
        _parse_sign(match) * int(match["constant"]) for match in matches if match["constant"]
    )
    dice_count = sum(term.dice_count for term in terms)
    if len(matches) > MAX_TERM_COUNT or dice_count > MAX_NOTATION_DICE_COUNT:
        raise RulesError("notation_too_large", dice=MAX_NOTATION_DICE_COUNT, terms=MAX_TERM_COUNT)
    _validate_range(modifier, -MAX_CONSTANT, MAX_CONSTANT)
    return DiceExpression(terms, modifier)


def _build_term(match: re.Match[str]) -> DiceTerm:
    dice_count = int(match["count"] or 1)
    side_count = PERCENTILE_SIDE_COUNT if match["sides"] == "%" else int(match["sides"])
    keep_count = int(match["keep_count"] or 1) if match["keep"] else dice_count
    _validate_range(dice_count, 1, MAX_NOTATION_DICE_COUNT)
    _validate_range(side_count, 2, MAX_SIDE_COUNT)
    _validate_range(keep_count, 1, dice_count)
    keeps_lowest = (match["keep"] or "").lower() == "kl"
    return DiceTerm(_parse_sign(match), dice_count, side_count, keep_count, keeps_lowest)


def _parse_sign(match: re.Match[str]) -> Literal[1, -1]:
    return 1 if match["sign"] in (None, "+") else -1


def _validate_range(value: int, minimum: int, maximum: int) -> None:
    if not minimum <= value <= maximum:
        raise RulesError("number_out_of_range", value=value, least=minimum, most=maximum)
