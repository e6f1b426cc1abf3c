"""Animism: two equal odd dice form a Spiritual Pact."""

from rulesets.engine.prism import Mode, Prism, build_score_table

MAX_SCALE = 1


def build_prism(mode: Mode, scale: int, full_moon: bool) -> Prism:
    if mode == "weakened":
        return Prism()
    pact_scores = build_score_table({1: 2 if full_moon else 1, 3: 1, 5: 1})
    return Prism(set_scores=pact_scores, set_kind="pact", can_borrow=mode == "heroic")
