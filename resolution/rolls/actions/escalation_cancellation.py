"""Commands that call off an escalation, and resume it from a signed receipt."""

from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.core.signing import Signer
from django.utils.translation import gettext as _

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.models import Seat
from campaigns.transactions import CommandContext
from campaigns.visibility import includes_audience
from campaigns.visibility.quotes import serialize_quote
from resolution.bets.actions import contribution_assignment
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.bets.actions.guards import get_unrolled_resolution
from resolution.bets.actions.withdrawal import RECEIPT_FIELDS, unsign_receipt
from resolution.bets.forms import ResolutionForm
from resolution.data.balance import ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.balance import get_balance
from resolution.loaders.rolls import RollData, list_rolls, list_unvoided_rolls
from resolution.models import Bet, Contribution, Resolution
from resolution.rolls.actions.escalation import STILL_CENTER_ALLY_OVERRIDE
from resolution.rolls.actions.progression import RollForm, get_roll_in_progress
from resolution.rolls.events import ROLL_RESUMED, ROLL_STOOD_DOWN
from rulesets import engine

CONTRIBUTION_COLUMNS = tuple(name for name in ContributionData._fields if name != "pk")
BET_COLUMNS = (*RECEIPT_FIELDS, "round", "seat__uid", "contribution__uid")


@register_command("roll.stand_down", ResolutionForm, by=GM)
def cancel_escalation(context: CommandContext, resolution: str) -> CommandResult:
    """Return to the previous round's Status quo, without the Bets and Fate dice added since."""
    resolution_data = get_unrolled_resolution(context, resolution)
    if resolution_data.round == 1:
        raise CommandRejectedError(_("There is no escalation to call off."))
    roll = list_unvoided_rolls(context.snapshot, resolution_data)[-1]
    escalated_rows = _read_balance_rows(resolution_data)
    bet_count = _delete_new_bets(context, resolution_data)
    context.update_row(Resolution, resolution, round=resolution_data.round - 1)
    _restore_rolled_balance(context, roll)
    fate_dice = sum(_return_fate_dice(context, resolution, roll, side) for side in engine.SIDES)
    contribution_assignment.prune_empty_obstacles(context, resolution_data)
    create_resolution_event(
        context, resolution_data, ROLL_STOOD_DOWN(bet_count=bet_count, fate_dice=fate_dice)
    )
    payload: dict[str, Any] = {
        table: [row for row in escalated_rows[table] if row not in current_rows]
        for table, current_rows in _read_balance_rows(resolution_data).items()
    }
    payload |= {"audience": resolution_data.audience, "ready": resolution_data.ready_seat_uids}
    signer = _build_receipt_signer(context, resolution_data, roll)
    receipt = signer.sign_object(payload, compress=True)
    undo = ("roll.resume", {"resolution": resolution, "roll": roll.uid, "receipt": receipt})
    return CommandResult(notice=_("The escalation is called off."), undo=undo)


class ResumeEscalationForm(RollForm):
    receipt = forms.CharField()


@register_command("roll.resume", ResumeEscalationForm, by=GM)
def resume_escalation(context: CommandContext, resolution: str, roll: str, receipt: str) -> None:
    resolution_data, roll_data = get_roll_in_progress(context, resolution, roll)
    payload = unsign_receipt(_build_receipt_signer(context, resolution_data, roll_data), receipt)
    if not includes_audience(payload["audience"], resolution_data.audience):
        raise CommandRejectedError(
            _("More people see this resolution now. Escalate again to show it to them.")
        )
    for row in payload["contributions"]:
        _write_row(context, Contribution, resolution_data, row)
    for row in payload["bets"]:
        row["seat_id"] = context.require_row(Seat, row.pop("seat__uid")).pk
        row["contribution_id"] = context.require_row(Contribution, row.pop("contribution__uid")).pk
        _write_row(context, Bet, resolution_data, row)
    context.update_row(
        Resolution,
        resolution,
        round=resolution_data.round + 1,
        ready=payload["ready"],
        left_form="",
        right_form="",
    )
    create_resolution_event(context, resolution_data, ROLL_RESUMED())


def _build_receipt_signer(
    context: CommandContext, resolution: ResolutionData, roll: RollData
) -> Signer:
    """The salt invalidates the receipt after another roll, a correction or a stated verdict."""
    roll_count = len(list_rolls(context.snapshot, resolution.pk))
    step_count = len(roll.state.steps)
    return Signer(salt=f"escalation {context.viewer.seat_uid} {roll.uid} {roll_count} {step_count}")


def _read_balance_rows(resolution: ResolutionData) -> dict[str, list[Any]]:
    contributions = Contribution.objects.filter(resolution=resolution.pk).order_by("pk")
    bets = Bet.objects.filter(resolution=resolution.pk).order_by("pk")
    return {
        "contributions": list(contributions.values(*CONTRIBUTION_COLUMNS)),
        "bets": list(bets.values(*BET_COLUMNS)),
    }


def _write_row(
    context: CommandContext,
    model: type[Bet | Contribution],
    resolution: ResolutionData,
    row: dict[str, Any],
) -> None:
    if context.get_queryset(model).filter(uid=row["uid"]).exists():
        context.update_row(model, row["uid"], **row)
    else:
        context.create_row(model, resolution_id=resolution.pk, **row)


def _delete_new_bets(context: CommandContext, resolution: ResolutionData) -> int:
    """Delete the Bets of the current round, and return their count."""
    new_bets = Bet.objects.filter(resolution=resolution.pk, round=resolution.round)
    escalating_pks = list(
        new_bets.filter(determination=True).values_list("contribution", flat=True)
    )
    bet_count, _counts_by_model = new_bets.delete()
    added_contributions = Contribution.objects.filter(
        pk__in=escalating_pks, override=STILL_CENTER_ALLY_OVERRIDE
    )
    rolled_uids = contribution_assignment.get_rolled_contribution_uids(context, resolution)
    added_contributions.exclude(uid__in=rolled_uids).update(override={})
    return bet_count


def _return_fate_dice(
    context: CommandContext, resolution_uid: str, roll: RollData, side: engine.Side
) -> int:
    """Remove the Fate dice that `side` has beyond those of `roll`, and return their count.

    A roll stores them per side, so each is taken from the contribution that gained the most dice.
    """
    balance = get_balance(context.snapshot, resolution_uid)
    rolled_counts = {item.key: item.dice for item in roll.state.balance.contributions}
    fate_dice = {
        entry.contribution.uid: entry.contribution.fate_dice for entry in balance.sides[side]
    }
    gains = {uid: balance.dice_counts[uid] - rolled_counts.get(uid, 0) for uid in fate_dice}
    returned_count = max(0, sum(fate_dice.values()) - roll.fate_dice[side])
    for _index in range(returned_count):
        uid = max((uid for uid in fate_dice if fate_dice[uid]), key=gains.__getitem__)
        fate_dice[uid] -= 1
        gains[uid] -= 1
        context.update_row(Contribution, uid, fate_dice=fate_dice[uid])
    return returned_count


def _restore_rolled_balance(context: CommandContext, roll: RollData) -> None:
    """Restore the sides and Bets recorded in `roll`, which becomes the current roll again."""
    for contribution in roll.public_view.contributions:
        context.update_row(Contribution, contribution.key, side=contribution.side)
    contribution_pk_by_uid = dict(
        context.get_queryset(Contribution).filter(uid__in=roll.bets).values_list("uid", "pk")
    )
    for key, rolled_bets in roll.bets.items():
        for bet in rolled_bets:
            quotes = [
                serialize_quote(context.snapshot, replace(quote, path="wording"))
                for quote in roll.quotes.get(bet.uid, ())
            ]
            columns = asdict(bet)
            # Stars are added after the roll.
            del columns["mattered"]
            context.update_row(
                Bet, bet.uid, contribution=contribution_pk_by_uid[key], quotes=quotes, **columns
            )
