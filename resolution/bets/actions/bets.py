"""Commands that add and modify Bets before the roll."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import GM, PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.event_types import EventType
from campaigns.fields import UidField
from campaigns.normalization import compute_name_key
from campaigns.transactions import CommandContext
from campaigns.value_types import Quote
from campaigns.visibility.quotes import build_quote, serialize_quotes
from resolution.bets.actions import contribution_assignment, sources
from resolution.bets.actions.event_logging import create_resolution_event, is_gm_acting_for_player
from resolution.bets.actions.guards import (
    get_bet,
    get_contribution,
    get_unrolled_resolution,
    validate_balance_limits,
)
from resolution.bets.actions.secret_confirmation import (
    SecretConfirmationForm,
    require_secret_confirmation,
)
from resolution.bets.events import (
    BET_ADDED,
    BET_MOVED,
    BET_RETAINED,
    BET_REWORDED,
    BET_SET_ASIDE,
    BetPlacementParams,
)
from resolution.bets.forms import (
    BetListField,
    BetUidForm,
    BetWordingField,
    ResolutionForm,
    SideField,
)
from resolution.choices import ResolutionState
from resolution.data.balance import BetData, ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import find_contribution, list_contributions
from resolution.models import Bet
from resolution.selectors.bet_sources import is_source_secret
from rulesets import engine
from rulesets.selectors.table_rules import get_table_rules
from sheets.character_data import CharacterData
from sheets.loaders import get_characters
from sheets.quotes import quote_name


class AddBetForm(ResolutionForm, SecretConfirmationForm):
    side = SideField()
    wording = BetListField(required=False, label=gettext_lazy("Bet"))
    truth = forms.CharField(max_length=16, required=False)
    sheet = UidField(required=False)
    # Uid of the betting character or, for a GM, of an obstacle contribution.
    by = UidField(required=False)


@register_command("bet.add", AddBetForm, by=PLAYERS)
def add_bet(
    context: CommandContext,
    resolution: str,
    side: int,
    wording: list[str],
    truth: str,
    sheet: str,
    by: str,
    ask: bool,
    confirmed: str,
) -> CommandResult:
    """Add one Bet per item of `wording`, or one for `truth`, which `wording` can reword."""
    resolution_data = get_unrolled_resolution(context, resolution)
    if len(wording) > 1:
        if truth:
            raise CommandRejectedError(_("Bet a truth or a list, not both."), field="wording")
        return CommandResult(uid=_place_bet_list(context, resolution_data, side, by, wording))
    typed_wording = wording[0] if wording else ""
    source_wording = truth and sources.get_source_wording(context, resolution_data, sheet, truth)
    # A prepared resolution asks when it is opened.
    if ask and truth and resolution_data.state == ResolutionState.OPEN:
        secrets = (source_wording,) if is_source_secret(context, sheet, truth) else ()
        fields = {"resolution": resolution, "side": side, "wording": typed_wording}
        fields |= {"truth": truth, "sheet": sheet, "by": by}
        require_secret_confirmation(secrets, confirmed, command="bet.add", fields=fields)
    bet_wording = typed_wording or source_wording
    if not bet_wording:
        raise CommandRejectedError(_("Write what is true, and matters here."), field="wording")
    bet_uid = _place_bet(context, resolution_data, side, by, bet_wording, sheet, truth)
    return CommandResult(uid=bet_uid)


def _place_bet_list(
    context: CommandContext, resolution: ResolutionData, side: int, by: str, wordings: list[str]
) -> str:
    """Return the uid of the last Bet. A rejection rolls back the earlier ones."""
    truths_by_key = sources.index_public_truths(context, resolution, by)
    try:
        for wording in wordings:
            source = truths_by_key.get(compute_name_key(wording))
            sheet, truth = (source.sheet, source.uid) if source else ("", "")
            bet_uid = _place_bet(context, resolution, side, by, wording, sheet, truth)
    except CommandRejectedError as error:
        message = _("No Bet of this list was placed. %(reason)s") % {"reason": error.message}
        raise CommandRejectedError(message, field="wording") from error
    return bet_uid


def _place_bet(
    context: CommandContext,
    resolution: ResolutionData,
    side: int,
    by: str,
    wording: str,
    sheet: str,
    truth: str,
) -> str:
    named_contribution = find_contribution(context.snapshot, resolution.pk, by)
    bettor = sources.find_bettor(context, resolution, "" if named_contribution else by, sheet)
    is_unattributed_gm_bet = context.viewer.is_gm and not bettor
    if is_unattributed_gm_bet and named_contribution and named_contribution.side == side:
        target_contribution = named_contribution
    else:
        target_contribution = contribution_assignment.get_or_create_contribution(
            context, resolution, side, bettor
        )
    source_fields = {"truth": truth, "sheet": sheet, "character": bettor.uid if bettor else ""}
    quote = sources.quote_truth(sheet, truth, wording)
    quote_fields = serialize_quotes(context.snapshot, wording=quote)
    bet = create_bet(context, resolution, target_contribution, **quote_fields, **source_fields)
    sources.reveal_source_truth(context, resolution, sheet, truth)
    create_bet_placement_event(
        context, resolution, BET_ADDED, quote, target_contribution.side, bettor
    )
    return bet.uid


def create_bet(
    context: CommandContext,
    resolution: ResolutionData,
    contribution: ContributionData,
    **fields: Any,
) -> Bet:
    fields = {"seat_id": context.seat_id, "round": resolution.round, **fields}
    bet = context.create_row(
        Bet, resolution_id=resolution.pk, contribution_id=contribution.pk, **fields
    )
    validate_balance_limits(context, resolution)
    return bet


class RewordBetForm(BetUidForm, EditForm):
    wording = BetWordingField(label=gettext_lazy("Bet"))


@register_command("bet.reword", RewordBetForm, by=PLAYERS)
def reword_bet(
    context: CommandContext, resolution: str, bet: str, wording: str, edit: Edit
) -> None:
    resolution_data, bet_data = get_editable_bet(context, resolution, bet)
    wording = edit.merge_field("wording", bet_data.wording, wording)
    if wording != bet_data.wording:
        quote = build_quote(wording, bet_data.wording_quote.source_ref)
        context.update_row(Bet, bet, **serialize_quotes(context.snapshot, wording=quote))
        create_resolution_event(
            context, resolution_data, BET_REWORDED(was=bet_data.wording_quote, wording=quote)
        )


class MoveBetForm(BetUidForm):
    # If empty, the Bet moves to the other side.
    contribution = UidField(required=False)


@register_command("bet.move", MoveBetForm, by=PLAYERS)
def move_bet(context: CommandContext, resolution: str, bet: str, contribution: str) -> None:
    resolution_data, bet_data = get_editable_bet(context, resolution, bet)
    side = get_bet_side(context, resolution_data, bet_data)
    bettor = get_characters(context.snapshot).get(bet_data.character)
    if contribution:
        target_contribution = get_contribution(context, resolution_data, contribution)
    else:
        target_contribution = contribution_assignment.get_or_create_contribution(
            context, resolution_data, 1 - side, bettor
        )
    context.update_row(
        Bet,
        bet,
        contribution=target_contribution.pk,
        embodied=bet_data.embodied and target_contribution.side == side,
    )
    contribution_assignment.prune_empty_obstacles(context, resolution_data)
    validate_balance_limits(context, resolution_data)
    if target_contribution.side != side:
        create_bet_placement_event(
            context,
            resolution_data,
            BET_MOVED,
            bet_data.wording_quote,
            target_contribution.side,
            bettor,
        )


class SetBetAsideForm(BetUidForm):
    set_aside = forms.BooleanField(required=False)


@register_command("bet.set_aside", SetBetAsideForm, by=GM)
def set_bet_aside(context: CommandContext, resolution: str, bet: str, set_aside: bool) -> None:
    resolution_data, bet_data = get_editable_bet(context, resolution, bet)
    context.update_row(Bet, bet, set_aside=set_aside)
    validate_balance_limits(context, resolution_data)
    event_type = BET_SET_ASIDE if set_aside else BET_RETAINED
    payload = event_type(wording=bet_data.wording_quote, determination=bet_data.determination)
    create_resolution_event(context, resolution_data, payload)


class EmbodyBetForm(BetUidForm):
    embodied = forms.BooleanField(required=False)


@register_command("bet.embody", EmbodyBetForm, by=GM)
def embody_bet(context: CommandContext, resolution: str, bet: str, embodied: bool) -> None:
    """At most one Bet per side is embodied, so clear the flag on the side's other Bets."""
    resolution_data, bet_data = get_editable_bet(context, resolution, bet)
    if not get_table_rules(context.snapshot).embodied_bets:
        raise CommandRejectedError(_("This campaign plays without Embodied Bets."))
    side = get_bet_side(context, resolution_data, bet_data)
    side_bets = Bet.objects.filter(resolution=resolution_data.pk, contribution__side=side)
    side_bets.update(embodied=False)
    context.update_row(Bet, bet, embodied=embodied)


def get_editable_bet(
    context: CommandContext, resolution_uid: str, bet_uid: str
) -> tuple[ResolutionData, BetData]:
    resolution = get_unrolled_resolution(context, resolution_uid)
    bet = get_bet(context, resolution, bet_uid)
    if not context.viewer.is_gm and bet.seat_id != context.seat_id:
        raise CommandRejectedError(_("Only its author, or the GM, can change a Bet."))
    return resolution, bet


def get_bet_side(context: CommandContext, resolution: ResolutionData, bet: BetData) -> engine.Side:
    contributions = list_contributions(context.snapshot, resolution.pk)
    return next(
        contribution.side
        for contribution in contributions
        if contribution.pk == bet.contribution_id
    )


def create_bet_placement_event(
    context: CommandContext,
    resolution: ResolutionData,
    event_type: EventType[...],
    wording: Quote,
    side: engine.Side,
    bettor: CharacterData | None,
) -> None:
    outcome = resolution.frame.outcomes[side]
    params = BetPlacementParams(wording=wording, side=side, outcome=outcome)
    character_uid = ""
    if bettor and not bettor.hidden:
        character_uid = bettor.uid
        params["name"] = quote_name(bettor.uid, bettor.name)
    params["stood_in"] = is_gm_acting_for_player(context, context.viewer.seat_uid, character_uid)
    create_resolution_event(context, resolution, event_type(**params), character=character_uid)
