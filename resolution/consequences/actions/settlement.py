"""Commands that follow the verdict: marking Bets, choosing result forms and settling."""

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import ViewContext
from campaigns.commands import GM, PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.fields import PartialUpdateForm
from campaigns.transactions import CommandContext
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.bets.actions.guards import get_bet, get_unsettled_resolution
from resolution.bets.forms import BetUidForm, ResolutionForm
from resolution.choices import ResolutionState, ResultForm
from resolution.consequences.events import RESOLUTION_SETTLED, SettlementParams
from resolution.data.resolutions import ResolutionData
from resolution.models import Bet, Resolution
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.result_forms import get_result_forms, list_allowed_result_forms
from resolution.selectors.rolls import find_verdict
from rulesets import engine


def get_decided_resolution(context: ViewContext, uid: str) -> tuple[ResolutionData, engine.Verdict]:
    """Return the resolution and its verdict.

    It may be settled, since consequences can be added later.
    """
    resolution = get_resolution(context, uid)
    if not (verdict := find_verdict(context.snapshot, resolution)):
        raise CommandRejectedError(_("There is no verdict yet."))
    return resolution, verdict


class MarkBetForm(BetUidForm):
    mattered = forms.BooleanField(required=False)


@register_command("bet.mark", MarkBetForm, by=PLAYERS)
def mark_bet(context: CommandContext, resolution: str, bet: str, mattered: bool) -> None:
    resolution_data, _verdict = get_decided_resolution(context, resolution)
    get_bet(context, resolution_data, bet)
    context.update_row(Bet, bet, mattered=mattered)


class SetResultFormsForm(ResolutionForm, PartialUpdateForm):
    left_form = forms.ChoiceField(choices=ResultForm.choices, required=False)
    right_form = forms.ChoiceField(choices=ResultForm.choices, required=False)


@register_command("resolution.set_form", SetResultFormsForm, by=GM)
def set_result_forms(context: CommandContext, resolution: str, **result_forms: str) -> None:
    get_unsettled_resolution(context, resolution)
    _resolution, verdict = get_decided_resolution(context, resolution)
    for side, field_name in zip(engine.SIDES, ("left_form", "right_form"), strict=True):
        result_form = result_forms.get(field_name)
        if result_form and result_form not in list_allowed_result_forms(verdict, side):
            raise CommandRejectedError(_("This result does not allow that form."))
    context.update_row(Resolution, resolution, **result_forms)


@register_command("resolution.settle", ResolutionForm, by=GM)
def settle_resolution(context: CommandContext, resolution: str) -> CommandResult:
    get_unsettled_resolution(context, resolution)
    resolution_data, verdict = get_decided_resolution(context, resolution)
    left, right = get_result_forms(resolution_data, verdict)
    field_values = {"left_form": left, "right_form": right, "settled_at": timezone.now()}
    context.update_row(
        Resolution,
        resolution,
        state=ResolutionState.SETTLED,
        audience=resolution_data.audience,
        **field_values,
    )
    frame = resolution_data.frame
    params = SettlementParams(
        focus=frame.focus, outcomes=frame.outcomes, forms=(left, right), winner=verdict.winner
    )
    if verdict.standalone:
        params["successes"] = verdict.answer
    create_resolution_event(context, resolution_data, RESOLUTION_SETTLED(**params))
    return CommandResult(
        notice=_("Settled."), undo=("resolution.reopen", {"resolution": resolution})
    )
