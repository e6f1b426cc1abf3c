"""Escalating a Status quo: the Bets stay, each escalating side adds one, and a round starts."""

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.transactions import CommandContext
from resolution.bets.actions import bets, contribution_assignment
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.bets.forms import BetWordingField
from resolution.data.balance import ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.balance import get_balance
from resolution.models import Resolution
from resolution.rolls.actions.progression import RollForm, get_roll_in_progress
from resolution.rolls.events import ROLL_ESCALATED
from resolution.selectors.resolutions import get_resolution
from rulesets import engine

STILL_CENTER_ALLY_OVERRIDE = {"prism": "mysticism"}


class EscalateRollForm(RollForm):
    left = forms.BooleanField(required=False)
    right = forms.BooleanField(required=False)
    left_wording = BetWordingField(required=False, label=gettext_lazy("Determination"))
    right_wording = BetWordingField(required=False, label=gettext_lazy("Determination"))


@register_command("roll.escalate", EscalateRollForm, by=GM)
def escalate_roll(
    context: CommandContext,
    resolution: str,
    roll: str,
    left: bool,
    right: bool,
    left_wording: str,
    right_wording: str,
) -> CommandResult:
    tied_resolution, tied_roll = get_roll_in_progress(context, resolution, roll)
    if not (tied_roll.public_view.verdict and tied_roll.public_view.verdict.may_escalate):
        raise CommandRejectedError(
            _("Only a Status quo can be escalated, at a table that plays that way.")
        )
    if not (left or right):
        raise CommandRejectedError(_("Choose at least one side that pushes."))
    context.update_row(
        Resolution,
        resolution,
        round=tied_resolution.round + 1,
        ready=[],
        left_form="",
        right_form="",
    )
    escalated_resolution = get_resolution(context, resolution)
    escalations = ((engine.LEFT, left, left_wording), (engine.RIGHT, right, right_wording))
    for side, is_escalating, wording in escalations:
        if is_escalating:
            contribution = _get_or_create_escalating_contribution(
                context, escalated_resolution, side
            )
            bets.create_bet(
                context, escalated_resolution, contribution, wording=wording, determination=True
            )
    payload = ROLL_ESCALATED(left=left, right=right, outcomes=escalated_resolution.frame.outcomes)
    create_resolution_event(context, escalated_resolution, payload)
    undo = ("roll.stand_down", {"resolution": resolution})
    return CommandResult(
        notice=_("The stakes rise. Roll again when the table is ready."), undo=undo
    )


def _get_or_create_escalating_contribution(
    context: CommandContext, resolution: ResolutionData, side: engine.Side
) -> ContributionData:
    """Return a contribution where a Bet adds a die and changes no opposing Mirror's reading."""
    entries = get_balance(context.snapshot, resolution.uid).list_rolled_entries(side)
    thrown_contributions = [
        entry.contribution for entry in entries if entry.contribution.source != "stated"
    ]
    for contribution in thrown_contributions:
        if not contribution_assignment.is_in_still_center(context, resolution, contribution):
            return contribution
    if thrown_contributions:
        return contribution_assignment.create_contribution(
            context, resolution, side, obstacle=True, override=STILL_CENTER_ALLY_OVERRIDE
        )
    return contribution_assignment.get_or_create_obstacle(context, resolution, side)
