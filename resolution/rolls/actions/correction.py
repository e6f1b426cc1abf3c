"""The command that corrects dice thrown at home."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_found
from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.fields import SingleLineField
from campaigns.transactions import CommandContext
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.bets.actions.guards import get_contribution, require_character_control
from resolution.data.rolls import VisibleRoll
from resolution.loaders.rolls import RollData
from resolution.models import Roll
from resolution.rolls.actions.progression import (
    advance_stored_roll,
    discard_verdict_choices,
    get_roll_in_progress,
    serialize_dice,
)
from resolution.rolls.actions.prompt_answers import PromptAnswerForm
from resolution.rolls.events import ROLL_CORRECTED
from resolution.selectors.rolls import find_verdict
from rulesets import engine


class CorrectDiceForm(PromptAnswerForm):
    faces = SingleLineField(400, label=gettext_lazy("First throw"))
    rerolls = SingleLineField(400, required=False, label=gettext_lazy("Rerolls, in order"))


@register_command("roll.correct", CorrectDiceForm, by=PLAYERS)
def correct_dice(
    context: CommandContext,
    resolution: str,
    roll: str,
    contribution: str,
    seen: str,
    faces: str,
    rerolls: str,
) -> CommandResult:
    resolution_data, roll_data = get_roll_in_progress(context, resolution, roll)
    require_character_control(
        context, get_contribution(context, resolution_data, contribution).character
    )
    dice = _get_correctable_dice(context, roll_data, contribution, seen)
    if dice.revealed:
        previous_dice = serialize_dice(dice, roll_data.get_name_quote(dice), first_reading=True)
        create_resolution_event(context, resolution_data, ROLL_CORRECTED(**previous_dice))
    # A contribution has no typist if the server threw some of its dice, which stay hidden.
    if contribution in roll_data.typists:
        typists = {**roll_data.typists, contribution: context.viewer.seat_uid}
        context.update_row(Roll, roll, typists=typists)
        roll_data = replace(roll_data, typists=typists)
    decision = engine.CorrectDiceDecision(contribution, faces, rerolls)
    advance_stored_roll(context, resolution_data, roll_data, decision)
    if previous := roll_data.public_view.verdict:
        verdict = find_verdict(context.snapshot, resolution_data)
        previous_result = previous.winner, previous.dominated
        if not verdict or (verdict.winner, verdict.dominated) != previous_result:
            discard_verdict_choices(context, resolution_data)
    return CommandResult(notice=_("The typed dice are corrected."))


def _get_correctable_dice(
    context: CommandContext, roll: RollData, key: str, version_token: str
) -> engine.ContributionView:
    """Read only the sender's own view, so that no error discloses a hidden die."""
    roll_view = roll.get_view(context.viewer)
    dice = require_found(next((item for item in roll_view.contributions if item.key == key), None))
    if dice.revealed and not context.viewer.is_gm:
        raise CommandRejectedError(_("These dice are revealed. Ask the GM to correct them."))
    if version_token != VisibleRoll(roll.uid, roll_view).compute_dice_token(key):
        raise CommandRejectedError(_("The roll has moved on. Look at the dice again."))
    return dice
