"""Logic: the dice are summed and divided."""

from rulesets.engine.prism import ZERO_SCORES, Mode, Prism

MAX_SCALE = 4


def build_prism(mode: Mode, scale: int, full_moon: bool) -> Prism:
    divisor = {"weakened": 6, "normal": 5, "heroic": 5 - scale}[mode]
    return Prism(scores=ZERO_SCORES, divisor=divisor, bonus=1 if full_moon else 0)
