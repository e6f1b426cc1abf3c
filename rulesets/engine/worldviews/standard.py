"""The Indifferent Gaze, or Middle World: each even die is a Success."""

from rulesets.engine.prism import Mode, Prism

MAX_SCALE = 1


def build_prism(mode: Mode, scale: int, full_moon: bool) -> Prism:
    return Prism()
