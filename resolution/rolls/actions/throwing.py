"""GM commands that throw, reveal, void and override a roll."""

from itertools import chain
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import TypeAdapter

from campaigns.commands import GM, CommandRejectedError, register_command
from campaigns.fields import SingleLineField, UidField, VersionTokenField
from campaigns.transactions import CommandContext
from campaigns.visibility.quotes import serialize_quotes
from resolution.bets.actions.contribution_settings import compute_fate_gauge_change
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.bets.actions.guards import get_unsettled_resolution, reject_on_rules_error
from resolution.bets.forms import ResolutionForm, SideField
from resolution.choices import ResolutionState
from resolution.data.balance import BetData
from resolution.data.resolutions import ResolutionData
from resolution.data.rolls import RolledBet
from resolution.loaders.balance import get_balance
from resolution.loaders.rolls import RollData, find_current_roll, list_rolls
from resolution.models import Bet, Resolution, Roll
from resolution.rolls.actions.progression import (
    RollForm,
    advance_stored_roll,
    create_step_events,
    discard_verdict_choices,
    get_roll_in_progress,
)
from resolution.rolls.events import ROLL_THROWN
from resolution.selectors.rolls import compute_throw_token, list_unrevealed_contributions
from rulesets import dice, engine
from rulesets.actions.table_rules import adjust_fate_gauge
from rulesets.selectors.table_rules import get_table_rules

_ROLLED_BET_ADAPTER = TypeAdapter(RolledBet)


class ThrowDiceForm(ResolutionForm):
    seen = VersionTokenField()


@register_command("roll.throw", ThrowDiceForm, by=GM)
def throw_dice(context: CommandContext, resolution: str, seen: str) -> None:
    resolution_data = get_unsettled_resolution(context, resolution)
    if resolution_data.state == ResolutionState.PREPARED:
        raise CommandRejectedError(_("Open this resolution to the table first."))
    if find_current_roll(context.snapshot, resolution_data):
        raise CommandRejectedError(_("The dice are already thrown."))
    if seen != compute_throw_token(context.snapshot, resolution_data):
        raise CommandRejectedError(_("The balance has just changed. Look it over, then roll."))
    gauge_change = compute_fate_gauge_change(context, resolution_data)
    roll = create_roll(context, resolution_data, gauge_change)
    left, right = (
        sum(contribution.dice for contribution in side) for side in roll.state.balance.sides
    )
    create_resolution_event(
        context, resolution_data, ROLL_THROWN(left=left, right=right, round=resolution_data.round)
    )
    create_step_events(
        context, resolution_data, roll.public_view, start_index=0, choosers={}, typists={}
    )
    reveal_at_once = get_table_rules(context.snapshot).reveal_at_once
    if reveal_at_once and list_unrevealed_contributions(roll.public_view):
        advance_stored_roll(context, resolution_data, roll, engine.RevealDecision())


def create_roll(
    context: CommandContext, resolution: ResolutionData, gauge_change: int = 0
) -> RollData:
    """Throw the dice and store the roll with a copy of the current Bets."""
    balance_data = get_balance(context.snapshot, resolution.uid)
    with reject_on_rules_error():
        engine_balance = balance_data.build_engine_balance(get_table_rules(context.snapshot))
        roll_state = engine.start_roll(engine_balance, dice.throw_die).roll
    bets = {
        entry.contribution.uid: [_serialize_bet(bet) for bet in entry.bets]
        for entry in balance_data.entries
    }
    state = engine.serialize_roll(roll_state)
    for contribution in (*state["balance"]["left"], *state["balance"]["right"]):
        contribution["name"] = balance_data.get_entry(contribution["key"]).viewpoint.name_quote
    context.create_row(
        Roll,
        resolution_id=resolution.pk,
        round=resolution.round,
        **serialize_quotes(context.snapshot, state=state, bets=bets),
        left_fate=balance_data.count_fate_dice(engine.LEFT),
        right_fate=balance_data.count_fate_dice(engine.RIGHT),
        gauge_change=gauge_change,
        revision=context.revision,
    )
    adjust_fate_gauge(context, gauge_change)
    return list_rolls(context.snapshot, resolution.pk)[-1]


def _serialize_bet(bet: BetData) -> dict[str, Any]:
    rolled_bet = RolledBet(
        bet.uid, bet.wording, bet.determination, bet.set_aside, bet.embodied, bet.mattered
    )
    stored_bet: dict[str, Any] = _ROLLED_BET_ADAPTER.dump_python(rolled_bet)
    return stored_bet | {"wording": bet.wording_quote}


class RevealDiceForm(RollForm):
    # If empty, reveal all remaining contributions.
    contribution = UidField(required=False)


@register_command("roll.reveal", RevealDiceForm, by=GM)
def reveal_dice(context: CommandContext, resolution: str, roll: str, contribution: str) -> None:
    resolution_data, roll_data = get_roll_in_progress(context, resolution, roll)
    advance_stored_roll(context, resolution_data, roll_data, engine.RevealDecision(contribution))


@register_command("roll.void", RollForm, by=GM)
def void_roll(context: CommandContext, resolution: str, roll: str) -> None:
    resolution_data, roll_data = get_roll_in_progress(context, resolution, roll)
    advance_stored_roll(context, resolution_data, roll_data, engine.VoidDecision())
    adjust_fate_gauge(context, -roll_data.gauge_change)
    discard_verdict_choices(context, resolution_data)
    _move_stars_to_roll(context, resolution_data, roll_data)
    context.update_row(Resolution, resolution, ready=[])


def _move_stars_to_roll(
    context: CommandContext, resolution: ResolutionData, roll: RollData
) -> None:
    """Store the Bets' stars in `roll`, and keep on the Bets only those of earlier rounds."""
    starred_bets = Bet.objects.filter(resolution=resolution.pk, mattered=True)
    starred_uids = set(starred_bets.values_list("uid", flat=True))
    earlier_uids = {bet.uid for bet in roll.list_bets() if bet.mattered}
    stored_bets = context.require_row(Roll, roll.uid).bets
    for bet in chain.from_iterable(stored_bets.values()):
        bet.pop("mattered", None)
        if bet["uid"] in starred_uids - earlier_uids:
            bet["mattered"] = True
    context.update_row(Roll, roll.uid, bets=stored_bets)
    starred_bets.exclude(uid__in=earlier_uids).update(mattered=False)


class StateSuccessesForm(RollForm):
    contribution = UidField()
    successes = forms.IntegerField(min_value=0, label=gettext_lazy("Successes"))
    note = SingleLineField(300, required=False, label=gettext_lazy("Note"))


@register_command("roll.state_successes", StateSuccessesForm, by=GM)
def override_successes(
    context: CommandContext,
    resolution: str,
    roll: str,
    contribution: str,
    successes: int,
    note: str,
) -> None:
    decision = engine.ManualSuccessesDecision(contribution, successes, note)
    advance_stored_roll(context, *get_roll_in_progress(context, resolution, roll), decision)


class StateVerdictForm(RollForm):
    winner = SideField(required=False, empty_value=None)
    dominated = forms.BooleanField(required=False)
    note = SingleLineField(300, required=False, label=gettext_lazy("Note"))


@register_command("roll.state_verdict", StateVerdictForm, by=GM)
def override_verdict(
    context: CommandContext,
    resolution: str,
    roll: str,
    winner: engine.Side | None,
    dominated: bool,
    note: str,
) -> None:
    decision = engine.ManualVerdictDecision(winner, dominated, note)
    advance_stored_roll(context, *get_roll_in_progress(context, resolution, roll), decision)
    context.update_row(Resolution, resolution, left_form="", right_form="")
