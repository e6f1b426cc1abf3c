"""The inputs that a roll is waiting for, other than reveals."""

from dataclasses import dataclass
from typing import Literal

from rulesets.engine import effects
from rulesets.engine.state import ContributionState, RollState


@dataclass(frozen=True, slots=True)
class DicePrompt:
    """Requests `count` faces: the first throw, a rethrow (`again`), a reroll or an added die."""

    key: str
    reason: Literal["first", "again", "reroll", "add"]
    count: int
    size: int
    # The default die to rethrow and its face, then every die that may be selected instead.
    die: str = ""
    face: int = 0
    dice: tuple[str, ...] = ()
    by_face: int = 0
    may_keep: bool = False
    kind: Literal["dice"] = "dice"


@dataclass(frozen=True, slots=True)
class EffectPrompt:
    key: str
    dice: tuple[str, ...]
    targets: tuple[str, ...]
    optional: bool
    absorbs: bool = False
    kind: Literal["effect"] = "effect"


@dataclass(frozen=True, slots=True)
class PatternPrompt:
    """Requests a choice between Wyrm and Utuma for `pattern`."""

    key: str
    pattern: str
    kind: Literal["pattern"] = "pattern"


@dataclass(frozen=True, slots=True)
class SuccessesPrompt:
    """Requests the GM to enter this contribution's Successes."""

    key: str
    kind: Literal["successes"] = "successes"


Prompt = DicePrompt | EffectPrompt | PatternPrompt | SuccessesPrompt


def list_open_prompts(roll_state: RollState) -> tuple[Prompt, ...]:
    if roll_state.is_finished:
        return ()
    if not roll_state.is_fully_read:
        return tuple(
            prompt
            for state in roll_state.list_active_contributions()
            if (prompt := find_throw_prompt(state))
        )
    if actors := list_able_actors(roll_state):
        return tuple(_build_effect_prompt(roll_state, state) for state in actors)
    return tuple(
        PatternPrompt(state.key, name)
        for state in roll_state.list_active_contributions()
        for name in list_open_patterns(state)
    )


def find_throw_prompt(state: ContributionState) -> DicePrompt | SuccessesPrompt | None:
    hand = state.hand
    key = state.key
    size = hand.prism.size
    if state.first_count or state.manual_step:
        return None
    if state.contribution.source == "stated":
        return SuccessesPrompt(key)
    if not state.is_thrown:
        return DicePrompt(key, "first", state.contribution.dice, size)
    if (throw := hand.find_next_throw()) is None:
        return None
    by_face = 0 if throw.by is None else hand.faces[throw.by]
    if throw.die is None:
        return DicePrompt(key, "add", 1, size, by_face=by_face)
    die = state.format_die_id(throw.die)
    face = hand.faces[throw.die]
    if throw.by is None:
        is_full_moon = state.contribution.reading.moon == "full"
        return DicePrompt(key, "again", 1, size, die, face, (die,), may_keep=is_full_moon)
    failed_die_ids = tuple(map(state.format_die_id, hand.list_failed_dice()))
    return DicePrompt(key, "reroll", 1, size, die, face, failed_die_ids, by_face)


def list_able_actors(roll_state: RollState) -> list[ContributionState]:
    return [
        state
        for state in roll_state.list_active_contributions()
        if not state.has_declined
        and effects.list_targets(state.hand, roll_state.get_hands(state.side)[1])
    ]


def list_open_patterns(state: ContributionState) -> list[str]:
    groups = state.count.groups if state.count else ()
    return [group.pattern for group in groups if group.pattern not in ("", *state.patterns)]


def get_targets_by_id(roll_state: RollState, state: ContributionState) -> dict[str, effects.Target]:
    targets = effects.list_targets(state.hand, roll_state.get_hands(state.side)[1])
    return {
        roll_state.get_hand_owner(target.hand).format_die_id(target.die): target
        for target in targets
    }


def _build_effect_prompt(roll_state: RollState, state: ContributionState) -> EffectPrompt:
    cancel = effects.get_cancel_rule(state.hand)
    return EffectPrompt(
        key=state.key,
        dice=tuple(map(state.format_die_id, effects.list_usable_dice(state.hand))),
        targets=tuple(get_targets_by_id(roll_state, state)),
        optional=cancel.optional,
        absorbs=cancel.absorbs,
    )
