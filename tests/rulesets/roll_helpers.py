"""Helpers that build and advance rolls, and Hypothesis strategies for arbitrary rolls."""

import json
from pathlib import Path
from random import Random

from hypothesis import settings
from hypothesis import strategies as st

from rulesets import engine

# The "published" examples are the worked rolls of Regard and Glorantha Perspectives, by AleaScript
# (CC BY). The "ruling" ones follow from the rulings in docs/rules.md.
EXAMPLES_FILE = Path(__file__).with_name("examples.jsonl")
EXAMPLES = [json.loads(line) for line in EXAMPLES_FILE.read_text().splitlines()]

quick_settings = settings(derandomize=True, deadline=None, max_examples=120, database=None)
NO_DICE = engine.ScriptedDice([])

CUSTOM_PRISM = engine.OwnPrism(
    "Stars",
    size=10,
    scores=(0, 0, 0, 0, 0, 0, 0, 1, 1, 2),
    set_faces=(2, 3),
    set_size=3,
    set_worth=2,
    again_faces=(4,),
    reroll_faces=(9,),
    add_faces=(10,),
    cancel_faces=(1, 8),
    cancel_aim="any",
)


def build_entry(key, faces, prism="standard", draws=(), source="server", **reading):
    contribution = engine.Contribution(
        key, len(faces), engine.Reading(prism, **reading), key.title(), source
    )
    return contribution, [*faces, *draws] if source == "server" else []


def build_thrown_roll(left, right=(), **rules):
    """Start a roll of the given entries, with nothing revealed."""
    balance = engine.Balance(
        tuple(contribution for contribution, _ in left),
        tuple(contribution for contribution, _ in right),
        **rules,
    )
    dice = engine.ScriptedDice(face for _, faces in (*left, *right) for face in faces)
    roll = engine.start_roll(balance, dice).roll
    assert dice.used_count == len(dice.faces)
    return roll


def apply_decisions(roll, *decisions):
    """Apply `decisions`, with a JSON round trip of the roll before each, as in production."""
    for decision in decisions:
        stored = json.loads(json.dumps(engine.serialize_roll(roll)))
        roll = engine.advance_roll(engine.deserialize_roll(stored), decision, NO_DICE).roll
    return roll


def build_revealed_roll(left, right=(), **rules):
    return apply_decisions(build_thrown_roll(left, right, **rules), engine.RevealDecision())


@st.composite
def generate_readings(draw):
    prism = draw(st.sampled_from([*engine.PRISMS, "mysticism", "own"]))
    return engine.Reading(
        prism,
        mode=draw(st.sampled_from(engine.MODES)),
        scale=draw(st.integers(1, engine.get_max_scale(prism))),
        moon=draw(st.sampled_from(["", "full", "dark"])),
        illuminated=draw(st.booleans()),
        own=CUSTOM_PRISM if prism == "own" else None,
    )


@st.composite
def generate_balances(draw, sources=("server",)):
    def draw_side(name, min_size):
        entry_strategy = st.tuples(st.integers(1, 6), generate_readings(), st.sampled_from(sources))
        entries = draw(st.lists(entry_strategy, min_size=min_size, max_size=3))
        return tuple(
            engine.Contribution(f"{name}{index}", dice, reading, f"{name}{index}", source)
            for index, (dice, reading, source) in enumerate(entries)
        )

    return engine.Balance(
        draw_side("l", 1), draw_side("r", 1), draw(st.tuples(st.booleans(), st.booleans()))
    )


SEEDS = st.integers(0, 2**32)


def choose_random_decision(prompt, generator):
    match prompt:
        case engine.DicePrompt():
            faces = (str(generator.randint(1, prompt.size)) for _ in range(prompt.count))
            return engine.TypeDiceDecision(
                prompt.key, " ".join(faces), generator.choice(prompt.dice or [""])
            )
        case engine.EffectPrompt() if prompt.optional and generator.random() < 0.3:
            return engine.DeclineDecision(prompt.key)
        case engine.EffectPrompt():
            target, die = generator.choice(prompt.targets), generator.choice(prompt.dice)
            return engine.PlayEffectDecision(prompt.key, target, die)
        case engine.PatternPrompt():
            return engine.PlayPatternDecision(prompt.key, prompt.pattern, generator.random() < 0.5)


def play_random_roll(balance, seed):
    """Return every `RollUpdate` of a randomly played roll, up to its verdict."""
    generator = Random(seed)
    dice = engine.build_random_dice(generator)
    updates = [engine.start_roll(balance, dice)]
    updates.append(engine.advance_roll(updates[0].roll, engine.RevealDecision(), dice))
    while prompts := updates[-1].prompts:
        decision = choose_random_decision(generator.choice(prompts), generator)
        updates.append(engine.advance_roll(updates[-1].roll, decision, dice))
    return updates
