"""Theism: a god's support rerolls odd dice, or adds one when none is left."""

from rulesets.engine.prism import Mode, Prism

MAX_SCALE = 3


def build_prism(mode: Mode, scale: int, full_moon: bool) -> Prism:
    rethrow_faces = frozenset({1} if full_moon else ())
    if mode == "weakened":
        return Prism(rethrow_faces=rethrow_faces)
    if mode == "heroic":
        return Prism(
            rethrow_faces=rethrow_faces,
            reroll_faces=frozenset({2, 4, 6}),
            add_faces=frozenset((6, 4, 2)[:scale]),
        )
    return Prism(rethrow_faces=rethrow_faces, reroll_faces=frozenset({6}), add_faces=frozenset({6}))
