"""Commands that start a resolution from the previous one, and repeat its Bets."""

from django.utils.translation import gettext as _

from campaigns.commands import GM, PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.fields import UidField
from campaigns.transactions import CommandContext
from campaigns.visibility import includes_audience
from campaigns.visibility.quotes import serialize_quotes
from resolution.bets.actions.bets import create_bet, create_bet_placement_event
from resolution.bets.actions.contribution_assignment import (
    create_contribution,
    get_or_create_character_contribution,
    get_or_create_contribution,
)
from resolution.bets.actions.framing import start_resolution
from resolution.bets.actions.guards import get_unrolled_resolution, validate_balance_limits
from resolution.bets.events import BET_ADDED
from resolution.bets.forms import ResolutionForm
from resolution.choices import ResolutionState, SceneState
from resolution.consequences.actions.settlement import get_decided_resolution, settle_resolution
from resolution.data.balance import ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import list_contributions
from resolution.models import Resolution
from resolution.selectors.earlier_bets import EarlierBet, list_earlier_bets
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.scenes import find_displayed_scene
from sheets.loaders import get_characters
from sheets.quotes import quote_name


@register_command("resolution.follow_on", ResolutionForm, by=GM)
def start_follow_on_resolution(context: CommandContext, resolution: str) -> CommandResult:
    """Settle `resolution` if it is open, and start another with its participants and readings."""
    previous, _verdict = get_decided_resolution(context, resolution)
    if previous.state == ResolutionState.OPEN:
        settle_resolution(context, resolution)
    scene = previous.scene
    if not scene or scene.state != SceneState.LIVE:
        scene = find_displayed_scene(context)
    scene_uid = scene.uid if scene else ""
    uid = start_resolution(context, scene_uid, previous=resolution).uid
    follow_on = get_resolution(context, uid)
    notice = ""
    if includes_audience(previous.audience, follow_on.audience):
        _copy_setup(context, previous, follow_on)
    else:
        _add_player_characters(context, previous, follow_on)
        notice = _("More people can see this resolution, so only the player characters follow on.")
    page_params = {"scene": scene_uid, "resolution": uid, "past": ""}
    return CommandResult(uid=uid, notice=notice, page_params=page_params)


def _copy_setup(
    context: CommandContext, previous: ResolutionData, resolution: ResolutionData
) -> None:
    context.update_row(
        Resolution,
        resolution.uid,
        zoom=previous.frame.zoom,
        chaos_risk=previous.frame.chaos_risk,
        illumination_possible=previous.frame.illumination_possible,
    )
    for contribution in list_contributions(context.snapshot, previous.pk):
        _copy_contribution(context, resolution, contribution)


def _add_player_characters(
    context: CommandContext, previous: ResolutionData, resolution: ResolutionData
) -> None:
    """Add them with default settings: `previous` is secret from some readers of `resolution`."""
    characters = get_characters(context.snapshot)
    for contribution in list_contributions(context.snapshot, previous.pk):
        character = characters.get(contribution.character)
        if character and character.is_player_character and not character.hidden:
            get_or_create_character_contribution(context, resolution, character)
    validate_balance_limits(context, resolution)


def _copy_contribution(
    context: CommandContext, resolution: ResolutionData, source: ContributionData
) -> None:
    character = get_characters(context.snapshot).get(source.character)
    name = source.name_quote
    if character and not character.hidden:
        name = quote_name(character.uid, character.name)
    create_contribution(
        context,
        resolution,
        source.side,
        obstacle=source.obstacle,
        character=source.character,
        # Invoking Chaos and stating Successes are decisions about one roll.
        override={key: value for key, value in source.override.items() if key != "invoke_chaos"},
        source="server" if source.source == "stated" else source.source,
        **serialize_quotes(context.snapshot, name=name),
    )


class RepeatBetForm(ResolutionForm):
    # A Bet of the previous resolution. If empty, repeat all of the seat's own.
    bet = UidField(required=False)


@register_command("bet.repeat", RepeatBetForm, by=PLAYERS)
def repeat_bets(context: CommandContext, resolution: str, bet: str) -> None:
    resolution_data = get_unrolled_resolution(context, resolution)
    selected_bets = [
        earlier_bet
        for earlier_bet in list_earlier_bets(context, resolution_data)
        if (earlier_bet.bet.uid == bet if bet else earlier_bet.is_own)
    ]
    if not selected_bets:
        raise CommandRejectedError(_("This is already bet, or no longer offered."))
    for earlier_bet in selected_bets:
        _repeat_bet(context, resolution_data, earlier_bet)


def _repeat_bet(context: CommandContext, resolution: ResolutionData, earlier: EarlierBet) -> None:
    """The copy keeps the quote's readers, and does not reveal its source truth."""
    bet, side = earlier.bet, earlier.contribution.side
    bettor = get_characters(context.snapshot).get(bet.character)
    contribution = _find_copied_contribution(context, resolution, earlier.contribution)
    if not contribution:
        # Adding a hidden character would quote its current name.
        visible_bettor = bettor if bettor and not bettor.hidden else None
        contribution = get_or_create_contribution(context, resolution, side, visible_bettor)
    create_bet(
        context,
        resolution,
        contribution,
        truth=bet.truth,
        sheet=bet.sheet,
        character=bet.character,
        **serialize_quotes(context.snapshot, wording=bet.wording_quote),
    )
    create_bet_placement_event(context, resolution, BET_ADDED, bet.wording_quote, side, bettor)


def _find_copied_contribution(
    context: CommandContext, resolution: ResolutionData, source: ContributionData
) -> ContributionData | None:
    for contribution in list_contributions(context.snapshot, resolution.pk):
        is_same_name = bool(source.character) or contribution.name == source.name
        is_same_character = contribution.character == source.character
        if contribution.side == source.side and is_same_character and is_same_name:
            return contribution
    return None
