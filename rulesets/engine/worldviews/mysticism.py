"""Mysticism: a 1 vanishes together with an opposing die."""

from rulesets.engine.prism import CancelRule, Mode, Prism

MAX_SCALE = 2


def build_prism(mode: Mode, scale: int, full_moon: bool) -> Prism:
    if mode == "heroic":
        return Prism(cancel=CancelRule(aim="any", absorbs=scale == 2))
    return Prism(cancel=CancelRule(cost=2 if mode == "weakened" else 1))
