"""Draconic thought, on D8: patterns are played as Wyrm or renounced as Utuma."""

from rulesets.engine.prism import Mode, Prism

MAX_SCALE = 1
OUROBOROS = "ouroboros"
OUROBOROS_FACES = (1, 8)


def format_stasis_pattern(face: int) -> str:
    return f"stasis:{face}"


PATTERNS = (*(format_stasis_pattern(face) for face in range(1, 9)), OUROBOROS)


def build_prism(mode: Mode, scale: int, full_moon: bool) -> Prism:
    # `mode` affects who chooses patterns and whether Wyrm adds an attachment, not the score.
    return Prism(size=8, has_patterns=True)
