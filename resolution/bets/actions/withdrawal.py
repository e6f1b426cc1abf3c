"""Commands that withdraw a Bet and restore it from a signed receipt."""

from typing import Any

from django import forms
from django.core.signing import BadSignature, Signer
from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.models import Seat
from campaigns.transactions import CommandContext
from campaigns.visibility import includes_audience
from campaigns.visibility.quotes import parse_column_quote
from resolution.bets.actions import attribution, bets, contribution_assignment
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.bets.actions.guards import get_unrolled_resolution
from resolution.bets.events import BET_ADDED, BET_WITHDRAWN
from resolution.bets.forms import BetUidForm, ResolutionForm
from resolution.loaders.balance import get_balance
from resolution.loaders.bets import find_contribution, list_contributions
from resolution.models import Bet
from sheets.loaders import get_characters

RECEIPT_FIELDS = (
    "uid",
    "wording",
    "quotes",
    "character",
    "truth",
    "sheet",
    "determination",
    "set_aside",
    "embodied",
)


class WithdrawBetForm(BetUidForm, EditForm):
    pass


@register_command("bet.withdraw", WithdrawBetForm, by=PLAYERS)
def withdraw_bet(context: CommandContext, resolution: str, bet: str, edit: Edit) -> CommandResult:
    resolution_data, bet_data = bets.get_editable_bet(context, resolution, bet)
    if bet_data.round < resolution_data.round:
        raise CommandRejectedError(
            _("The Bets stay through an escalation. The GM can set this one aside.")
        )
    edit.confirm_deletion(wording=bet_data.wording)
    row = context.get_queryset(Bet).filter(uid=bet)
    payload: dict[str, Any] = row.values(
        *RECEIPT_FIELDS, "seat__uid", "contribution__uid", "contribution__side"
    ).get()
    payload["audience"] = resolution_data.audience
    row.delete()
    contribution_assignment.prune_empty_obstacles(context, resolution_data)
    create_resolution_event(
        context,
        resolution_data,
        BET_WITHDRAWN(wording=bet_data.wording_quote, determination=bet_data.determination),
    )
    receipt = _build_receipt_signer(context, resolution, resolution_data.round).sign_object(payload)
    undo = ("bet.restore", {"resolution": resolution, "receipt": receipt})
    return CommandResult(notice=_("The Bet is withdrawn."), undo=undo)


class RestoreBetForm(ResolutionForm):
    receipt = forms.CharField()


@register_command("bet.restore", RestoreBetForm, by=PLAYERS)
def restore_bet(context: CommandContext, resolution: str, receipt: str) -> CommandResult:
    resolution_data = get_unrolled_resolution(context, resolution)
    signer = _build_receipt_signer(context, resolution, resolution_data.round)
    payload = unsign_receipt(signer, receipt)
    if context.get_queryset(Bet).filter(uid=payload["uid"]).exists():
        raise CommandRejectedError(_("That Bet is already back."))
    if not includes_audience(payload["audience"], resolution_data.audience):
        raise CommandRejectedError(
            _("More people see this resolution now. Place the Bet again to show it to them.")
        )
    balance = get_balance(context.snapshot, resolution)
    side = payload["contribution__side"]
    bettor = get_characters(context.snapshot).get(payload["character"])
    contribution = find_contribution(
        context.snapshot, resolution_data.pk, payload["contribution__uid"]
    )
    if bettor and (not contribution or contribution.side != side):
        contributions = list_contributions(context.snapshot, resolution_data.pk)
        contribution = next((each for each in contributions if each.character == bettor.uid), None)
    if not contribution or contribution.side != side:
        contribution = contribution_assignment.get_or_create_obstacle(
            context, resolution_data, side
        )
    fields = {name: payload[name] for name in RECEIPT_FIELDS}
    fields["embodied"] &= not balance.embodied[side]
    bets.create_bet(
        context,
        resolution_data,
        contribution,
        seat_id=context.require_row(Seat, payload["seat__uid"]).pk,
        **fields,
    )
    attribution.attribute_bets(context, resolution_data)
    quote = parse_column_quote(payload["wording"], payload["quotes"])
    bets.create_bet_placement_event(context, resolution_data, BET_ADDED, quote, side, bettor)
    return CommandResult(uid=payload["uid"])


def _build_receipt_signer(
    context: CommandContext, resolution_uid: str, round_number: int
) -> Signer:
    """The receipt has GM-only flags, so the salt binds it to one seat, resolution and round."""
    return Signer(salt=f"withdrawn bet {context.viewer.seat_uid} {resolution_uid} {round_number}")


def unsign_receipt(signer: Signer, receipt: str) -> Any:
    try:
        return signer.unsign_object(receipt)
    except BadSignature:
        raise Http404 from None
