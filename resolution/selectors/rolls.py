"""Selectors for rolls, without unrevealed dice."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from campaigns.access import ViewContext
from campaigns.cache import Snapshot
from campaigns.commands import compute_version_token
from campaigns.visibility.quotes import Masks, resolve_quotes
from resolution.data.resolutions import ResolutionData
from resolution.data.rolls import EarlierRoll, Narration, VisibleRoll
from resolution.loaders.balance import get_balance
from resolution.loaders.narrations import list_narrations
from resolution.loaders.rolls import (
    RollData,
    find_current_roll,
    list_rolls,
    list_unvoided_rolls,
)
from rulesets import engine

MAX_NARRATION_COUNT = 20


class Phase(StrEnum):
    BETS = "bets"
    READING = "reading"
    VERDICT = "verdict"


def find_visible_roll(context: ViewContext, resolution: ResolutionData) -> VisibleRoll | None:
    """Return the roll of the current round, or None during the betting phase."""
    roll = find_current_roll(context.snapshot, resolution)
    if roll is None:
        return None
    [masked_roll] = resolve_rolls(context, [roll])
    return VisibleRoll(roll.uid, masked_roll.get_view(context.viewer))


def list_earlier_rolls(context: ViewContext, resolution: ResolutionData) -> tuple[EarlierRoll, ...]:
    """Return each roll except the current one."""
    current_roll = find_current_roll(context.snapshot, resolution)
    current_uid = current_roll.uid if current_roll else ""
    rolls = resolve_rolls(context, list_rolls(context.snapshot, resolution.pk))
    return tuple(
        _build_earlier_roll(context, resolution, rolls, index)
        for index, roll in enumerate(rolls)
        if roll.uid != current_uid
    )


def _build_earlier_roll(
    context: ViewContext, resolution: ResolutionData, rolls: Sequence[RollData], index: int
) -> EarlierRoll:
    roll = rolls[index]
    starred_wordings: tuple[str, ...] = ()
    narrations: tuple[Narration, ...] = ()
    if roll.public_view.voided:
        starred_wordings = tuple(bet.wording for bet in roll.list_bets() if bet.mattered)
        # Only a roll that had a verdict can have narrations, so the others need no query.
        if any(isinstance(step, engine.steps.Judged) for step in roll.public_view.steps):
            narrations = _list_latest_narrations(context, resolution, {index})
    attempt_number = compute_attempt_number(rolls, index)
    return EarlierRoll(roll.round, attempt_number, roll.public_view, starred_wordings, narrations)


def compute_attempt_number(rolls: Sequence[RollData], index: int) -> int:
    """Return the number of `rolls[index]` within its round, starting at 1."""
    return sum(roll.round == rolls[index].round for roll in rolls[: index + 1])


def list_unvoided_narrations(
    context: ViewContext, resolution: ResolutionData
) -> tuple[Narration, ...]:
    rolls = list_rolls(context.snapshot, resolution.pk)
    roll_indexes = {index for index, roll in enumerate(rolls) if not roll.public_view.voided}
    return _list_latest_narrations(context, resolution, roll_indexes)


def list_visible_narrations(context: ViewContext, resolution_uid: str) -> list[Narration]:
    return list(context.viewer.filter_visible(list_narrations(context.snapshot, resolution_uid)))


def _list_latest_narrations(
    context: ViewContext, resolution: ResolutionData, roll_indexes: set[int]
) -> tuple[Narration, ...]:
    narrations = [
        narration
        for narration in list_visible_narrations(context, resolution.uid)
        if narration.roll_index in roll_indexes
    ]
    return tuple(narrations[-MAX_NARRATION_COUNT:])


def resolve_rolls(context: ViewContext, rolls: Sequence[RollData]) -> Sequence[RollData]:
    """Mask the names and wordings that the viewer cannot read. For use by other selectors."""
    all_quotes = (quote for roll in rolls for quotes in roll.quotes.values() for quote in quotes)
    masks = resolve_quotes(context.snapshot, context.viewer, all_quotes)
    return [_mask_roll(roll, masks) for roll in rolls] if masks else rolls


def _mask_roll(roll: RollData, masks: Masks) -> RollData:
    def get_text(uid: str, text: str) -> str:
        return next((masks[quote] for quote in roll.quotes.get(uid, ()) if quote in masks), text)

    left, right = (
        tuple(replace(item, name=get_text(item.key, item.name)) for item in side)
        for side in roll.state.balance.sides
    )
    bets = {
        key: tuple(replace(bet, wording=get_text(bet.uid, bet.wording)) for bet in rolled_bets)
        for key, rolled_bets in roll.bets.items()
    }
    balance = replace(roll.state.balance, left=left, right=right)
    return replace(roll, state=replace(roll.state, balance=balance), bets=bets)


def find_verdict(snapshot: Snapshot, resolution: ResolutionData) -> engine.Verdict | None:
    roll = find_current_roll(snapshot, resolution)
    return roll.public_view.verdict if roll else None


def get_phase(snapshot: Snapshot, resolution: ResolutionData) -> Phase:
    if not find_current_roll(snapshot, resolution):
        return Phase.BETS
    return Phase.VERDICT if find_verdict(snapshot, resolution) else Phase.READING


def list_unrevealed_contributions(roll_view: engine.RollView) -> list[engine.ContributionView]:
    return [contribution for contribution in roll_view.contributions if not contribution.revealed]


def compute_throw_token(snapshot: Snapshot, resolution: ResolutionData) -> str:
    """Include the roll count, so that a request sent before a void is rejected after it."""
    return compute_version_token(
        get_balance(snapshot, resolution.uid).compute_token(),
        len(list_rolls(snapshot, resolution.pk)),
    )


def count_paid_fate_dice(snapshot: Snapshot, resolution: ResolutionData) -> tuple[int, int]:
    """Return the Fate dice already paid per side; they carry over escalations at no cost."""
    unvoided_rolls = list_unvoided_rolls(snapshot, resolution)
    left, right = (
        max((roll.fate_dice[side] for roll in unvoided_rolls), default=0) for side in engine.SIDES
    )
    return left, right
