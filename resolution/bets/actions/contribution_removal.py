"""Commands that remove a contribution and restore it from a signed receipt."""

from typing import Any

from django import forms
from django.core.signing import Signer
from django.utils.translation import gettext as _

from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.transactions import CommandContext
from campaigns.visibility import includes_audience
from campaigns.visibility.quotes import serialize_quotes
from resolution.bets.actions import contribution_assignment, sources
from resolution.bets.actions.guards import (
    get_contribution,
    get_unrolled_resolution,
    require_character_control,
    validate_balance_limits,
)
from resolution.bets.actions.withdrawal import unsign_receipt
from resolution.bets.forms import ContributionForm, ResolutionForm
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import list_contributions
from resolution.models import Bet, Contribution
from sheets.quotes import quote_name

RECEIPT_FIELDS = (
    "uid",
    "side",
    "obstacle",
    "character",
    "intention",
    "override",
    "unnamed_dice",
    "fate_dice",
    "source",
)
# A receipt is not encrypted, and the stored name can be masked for a player.
GM_RECEIPT_FIELDS = (*RECEIPT_FIELDS, "name", "quotes")


@register_command("contribution.remove", ContributionForm, by=PLAYERS)
def remove_contribution(
    context: CommandContext, resolution: str, contribution: str
) -> CommandResult:
    resolution_data = get_unrolled_resolution(context, resolution)
    contribution_data = get_contribution(context, resolution_data, contribution)
    require_character_control(context, contribution_data.character)
    if contribution in contribution_assignment.get_rolled_contribution_uids(
        context, resolution_data
    ):
        raise CommandRejectedError(
            _("This was rolled, so it stays. The GM can set its Bets aside.")
        )
    row = context.get_queryset(Contribution).filter(uid=contribution)
    field_names = GM_RECEIPT_FIELDS if context.viewer.is_gm else RECEIPT_FIELDS
    bets = Bet.objects.filter(contribution=contribution_data.pk)
    payload = {
        "fields": row.values(*field_names).get(),
        "bet_uids": list(bets.values_list("uid", flat=True)),
        "audience": resolution_data.audience,
    }
    contribution_assignment.reassign_bets(context, resolution_data, contribution_data)
    row.delete()
    validate_balance_limits(context, resolution_data)
    receipt = _build_receipt_signer(context, resolution_data).sign_object(payload)
    undo = ("contribution.restore", {"resolution": resolution, "receipt": receipt})
    return CommandResult(notice=_("The contribution is removed."), undo=undo)


class RestoreContributionForm(ResolutionForm):
    receipt = forms.CharField()


@register_command("contribution.restore", RestoreContributionForm, by=PLAYERS)
def restore_contribution(context: CommandContext, resolution: str, receipt: str) -> CommandResult:
    """Recreate the contribution, with those of its Bets that are still on its side."""
    resolution_data = get_unrolled_resolution(context, resolution)
    payload = unsign_receipt(_build_receipt_signer(context, resolution_data), receipt)
    fields = payload["fields"]
    if _is_in_balance(context, resolution_data, fields):
        raise CommandRejectedError(_("That contribution is already back."))
    if not includes_audience(payload["audience"], resolution_data.audience):
        raise CommandRejectedError(
            _("More people see this resolution now. Add the contribution again to show it to them.")
        )
    if fields["character"]:
        character = sources.get_controlled_character(context, fields["character"])
        name = quote_name(character.uid, character.name)
        fields = serialize_quotes(context.snapshot, name=name) | fields
    contribution = contribution_assignment.create_contribution(context, resolution_data, **fields)
    Bet.objects.filter(
        resolution=resolution_data.pk,
        uid__in=payload["bet_uids"],
        contribution__side=contribution.side,
    ).update(contribution=contribution.pk)
    contribution_assignment.prune_empty_obstacles(context, resolution_data)
    validate_balance_limits(context, resolution_data)
    return CommandResult(uid=contribution.uid)


def _is_in_balance(
    context: CommandContext, resolution: ResolutionData, fields: dict[str, Any]
) -> bool:
    return any(
        contribution.uid == fields["uid"]
        or (contribution.character and contribution.character == fields["character"])
        for contribution in list_contributions(context.snapshot, resolution.pk)
    )


def _build_receipt_signer(context: CommandContext, resolution: ResolutionData) -> Signer:
    """The receipt has GM-only settings, so the salt binds it to one seat, resolution and round."""
    seat_uid = context.viewer.seat_uid
    return Signer(salt=f"removed contribution {seat_uid} {resolution.uid} {resolution.round}")
