"""Evaluates rolls and odds given as JSON Lines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from rulesets.engine import effects
from rulesets.engine.balance import Balance, Contribution
from rulesets.engine.dice import ScriptedDice, validate_face
from rulesets.engine.errors import RulesError
from rulesets.engine.hand import Hand
from rulesets.engine.interpretation import get_outcome_prompt
from rulesets.engine.odds import compute_pool_odds
from rulesets.engine.prism import Mode, Prism
from rulesets.engine.reading import PRISMS, Reading, build_prism
from rulesets.engine.verdict import SIDES, Verdict
from rulesets.engine.worldviews.draconic import PATTERNS
from rulesets.engine.worldviews.own import OwnPrism

OwnPrisms = Mapping[str, OwnPrism]
"""Custom Prisms, by the name that a line may give as `prism`."""

_NO_OWN_PRISMS: OwnPrisms = frozendict()


class _StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _ContributionInput(_StrictModel):
    prism: str
    mode: Mode = "normal"
    scale: int = 1
    moon: Literal["full", "dark"] | None = None
    illuminated: bool = False
    keep_ones: bool = False
    utuma: list[str] = []

    def build_contribution(self, key: str, dice: int, own_prisms: OwnPrisms) -> Contribution:
        own = own_prisms.get(self.prism)
        if not own and self.prism not in PRISMS:
            known_names = ", ".join([*PRISMS, *own_prisms])
            raise RulesError("unknown_prism", prism=self.prism[:40], prisms=known_names)
        prism, moon = "own" if own else self.prism, self.moon or ""
        reading = Reading(
            prism, self.mode, self.scale, moon, self.keep_ones, self.illuminated, own=own
        )
        return Contribution(key, dice, reading)

    def build_prism(self, reading: Reading) -> Prism:
        for name in self.utuma:
            if name not in PATTERNS:
                raise RulesError("unknown_pattern", pattern=name[:40])
        renounced = frozenset(self.utuma if reading.chooses_patterns else ())
        return replace(build_prism(reading), renounced_patterns=renounced)


class _ThrownContributionInput(_ContributionInput):
    faces: list[int]
    draws: list[int] = []

    @property
    def dice(self) -> int:
        return len(self.faces)


class _UnthrownContributionInput(_ContributionInput):
    dice: int


class _EffectInput(_StrictModel):
    by: tuple[int, int]
    on: int
    face: int


class _BalanceInput[E: (_ThrownContributionInput, _UnthrownContributionInput)](_StrictModel):
    sides: tuple[list[E], list[E]]
    embodied: tuple[bool, bool] = (False, False)

    def build_balance(self, own_prisms: OwnPrisms) -> Balance:
        left, right = (self._build_contributions(side, own_prisms) for side in (0, 1))
        return Balance(left, right, self.embodied).resolve_readings()

    def _build_contributions(self, side: int, own_prisms: OwnPrisms) -> tuple[Contribution, ...]:
        return tuple(
            entry.build_contribution(f"{side}.{index}", entry.dice, own_prisms)
            for index, entry in enumerate(self.sides[side])
        )

    def list_prisms(self, balance: Balance, side: int) -> list[tuple[Prism, E]]:
        pairs = zip(balance.sides[side], self.sides[side], strict=True)
        return [(entry.build_prism(contribution.reading), entry) for contribution, entry in pairs]


class _RollInput(_BalanceInput[_ThrownContributionInput]):
    effects: list[_EffectInput] | None = None


def evaluate_roll_line(line: str, own_prisms: OwnPrisms = _NO_OWN_PRISMS) -> dict[str, Any]:
    """Return the Successes and verdict of a roll whose faces are all given in `line`."""
    with _convert_validation_errors():
        roll = _RollInput.model_validate_json(line)
    balance = roll.build_balance(own_prisms)
    left = [_build_hand(prism, entry) for prism, entry in roll.list_prisms(balance, 0)]
    right = [_build_hand(prism, entry) for prism, entry in roll.list_prisms(balance, 1)]
    if roll.effects is None:
        effects.play_suggested_effects((left, right))
    else:
        _apply_effects((left, right), roll.effects)
    successes = [
        effects.count_side_successes(left, right),
        effects.count_side_successes(right, left),
    ]
    verdict = balance.compute_verdict(sum(successes[0]), sum(successes[1]))
    result = {
        "successes": successes,
        "totals": list(verdict.totals),
        "winner": verdict.winner,
        "dominated": verdict.dominated,
    }
    return result | _describe_own_prism_parts(balance, (left, right), verdict)


def _describe_own_prism_parts(
    balance: Balance, hands: effects.Hands, verdict: Verdict
) -> dict[str, Any]:
    """Return a key for each part that a Prism of the roll has."""
    prisms = [each.reading.own for each in balance.contributions if each.reading.own]
    result: dict[str, Any] = {}
    if any(prism.named_effects for prism in prisms):
        result["named_effects"] = [
            [
                [effect.name for effect in effects.list_hand_effects(hand, hands[1 - side])]
                for hand in hands[side]
            ]
            for side in SIDES
        ]
    if any(prism.win_prompt or prism.loss_prompt for prism in prisms):
        result["outcome_prompts"] = [
            [get_outcome_prompt(each.reading, side, verdict) for each in balance.sides[side]]
            for side in SIDES
        ]
    if verdict.standalone:
        result["answer"] = verdict.answer
    return result


def evaluate_odds_line(line: str, own_prisms: OwnPrisms = _NO_OWN_PRISMS) -> dict[str, Any]:
    """Return the odds of a roll that gives a number of `dice` for each contribution."""
    with _convert_validation_errors():
        roll = _BalanceInput[_UnthrownContributionInput].model_validate_json(line)
    balance = roll.build_balance(own_prisms)
    left = [(prism, entry.dice) for prism, entry in roll.list_prisms(balance, 0)]
    right = [(prism, entry.dice) for prism, entry in roll.list_prisms(balance, 1)]
    odds = compute_pool_odds(balance, (left, right))
    result: dict[str, Any] = {
        "chances": [round(probability, 12) for probability in odds.chances],
        "means": [round(mean, 9) for mean in odds.means],
        "exact": odds.exact,
    }
    if odds.effect_chances:
        result["named_effects"] = [
            asdict(chance) | {"probability": round(chance.probability, 12)}
            for chance in odds.effect_chances
        ]
    if odds.standalone_side is not None:
        distribution = odds.distributions[odds.standalone_side]
        result["answers"] = [round(probability, 12) for probability in distribution]
    return result if odds.exact else result | {"margin": round(odds.margin, 4)}


@contextmanager
def _convert_validation_errors() -> Iterator[None]:
    try:
        yield
    except ValidationError as validation_error:
        # A misspelled key is reported as both unknown and missing; the first is more informative.
        error = min(validation_error.errors(), key=lambda error: error["type"] != "extra_forbidden")
        path = ".".join(map(str, error["loc"]))[:80]
        codes = {"extra_forbidden": "unknown_key", "missing": "missing_key"}
        code = codes.get(error["type"], "bad_value" if path else "not_a_roll")
        raise RulesError(code, path=path, detail=error["msg"]) from None


def _build_hand(prism: Prism, entry: _ThrownContributionInput) -> Hand:
    hand = Hand(prism, [validate_face(face, prism.size) for face in entry.faces])
    draws = ScriptedDice(entry.draws)
    hand.resolve_pending_throws(draws)
    if draws.used_count < len(entry.draws):
        raise RulesError("surplus_draws", given=len(entry.draws), used=draws.used_count)
    return hand


def _apply_effects(hands: effects.Hands, effect_inputs: Sequence[_EffectInput]) -> None:
    for number, effect in enumerate(effect_inputs, start=1):
        side, index = effect.by
        if side not in (0, 1) or not 0 <= index < len(hands[side]):
            raise RulesError("effect_without_actor", number=number)
        actor, opposing = hands[side][index], hands[1 - side]
        if not effects.list_usable_dice(actor):
            raise RulesError("effect_without_die", number=number)
        targets = effects.deduplicate_targets(effects.list_targets(actor, opposing))
        matching_targets = [
            target
            for target in targets
            if opposing.index(target.hand) == effect.on and target.face == effect.face
        ]
        if not matching_targets:
            raise RulesError("effect_without_target", number=number, face=effect.face, on=effect.on)
        effects.apply_strike(
            actor,
            effects.select_dice_to_spend(actor),
            matching_targets[0],
            effects.get_cancel_rule(actor).absorbs,
        )
    for actor, _, opposing in effects.iter_actors(hands):
        if effects.list_targets(actor, opposing) and not effects.get_cancel_rule(actor).optional:
            raise RulesError("unplayed_one")
