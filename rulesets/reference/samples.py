"""Sample rolls outside any campaign, completed with the suggested play."""

from dataclasses import replace
from random import Random

from django.utils.translation import gettext as _

from rulesets import dice, engine


def build_sample_balance(
    reading: engine.Reading, bet_count: int, opposing_bet_count: int, name: str
) -> engine.Balance:
    obstacle = engine.Contribution("obstacle", opposing_bet_count, name=_("The obstacle"))
    return engine.Balance((engine.Contribution("hero", bet_count, reading, name),), (obstacle,))


def add_sample_ally(balance: engine.Balance) -> engine.Balance:
    """Add a copy of the hero, and double the obstacle's dice to keep the sides even."""
    [hero], [obstacle] = balance.sides
    ally = replace(hero, key="ally", name=_("An ally"))
    return engine.Balance((hero, ally), (replace(obstacle, dice=2 * obstacle.dice),))


def play_sample_roll(
    balance: engine.Balance, roller: engine.DiceRoller | None = None
) -> engine.RollView:
    roller = roller or dice.throw_die
    update = engine.start_roll(balance, roller)
    update = engine.advance_roll(update.roll, engine.RevealDecision(), roller)
    if update.prompts:
        update = engine.advance_roll(update.roll, engine.PlaySuggestedDecision(), roller)
    return engine.build_roll_view(update.roll)


# Per Worldview: the faces of the first throw, of the rerolls and of the opposing dice.
_EXAMPLE_FACES = {
    "standard": ([2, 5, 4, 3], [], []),
    "theism": ([6, 3, 1], [4], []),
    "animism": ([2, 5, 1, 5], [], []),
    "logic": ([3, 6, 4, 4], [], []),
    "mysticism": ([1, 4, 3], [], [6, 2]),
    "draconic": ([3, 1, 6, 3, 8], [], []),
}


def build_example_roll(prism: str) -> engine.RollView:
    first_faces, reroll_faces, opposing_faces = _EXAMPLE_FACES[prism]
    balance = build_sample_balance(engine.Reading(prism), len(first_faces), len(opposing_faces), "")
    return play_sample_roll(
        balance, engine.ScriptedDice(first_faces + reroll_faces + opposing_faces)
    )


def build_custom_example_roll(prism: engine.OwnPrism) -> engine.RollView:
    """Return a deterministic roll whose first faces trigger the parts of `prism`."""
    faces = _list_trigger_faces(prism)
    faces += [prism.size - 2, prism.size - 1, prism.size, 1][: max(1, 4 - len(faces))]
    opposing_count = 2 if prism.cancel_faces else 0
    reading = engine.Reading("own", own=prism)
    balance = build_sample_balance(reading, len(faces), opposing_count, "")
    if prism.ally_pair_faces:
        balance = add_sample_ally(balance)
        faces += [prism.ally_pair_faces[0], 2]
    scripted_faces, generator = iter(faces), Random(0)
    return play_sample_roll(
        balance, lambda size: min(size, next(scripted_faces, 0) or generator.randint(1, size))
    )


def _list_trigger_faces(prism: engine.OwnPrism) -> list[int]:
    faces = [*prism.ally_pair_faces[:1], *prism.set_faces[:1] * prism.set_size]
    faces += prism.cancel_faces[:1] + (prism.reroll_faces or prism.add_faces)[:1]
    for effect in prism.named_effects[:1]:
        faces += range(1, effect.length + 1) if effect.pattern == "run" else [3] * effect.length
    return faces
