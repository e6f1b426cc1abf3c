"""Commands that add contributions, and change their side."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import ViewContext
from campaigns.commands import GM, PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.fields import SingleLineField, UidField
from campaigns.transactions import CommandContext
from resolution.bets.actions import contribution_assignment, framing, sources
from resolution.bets.actions.contribution_memory import filter_reading_fields, get_remembered_fields
from resolution.bets.actions.contribution_settings import (
    ReadingForm,
    validate_contribution_settings,
)
from resolution.bets.actions.event_logging import create_resolution_event, is_gm_acting_for_player
from resolution.bets.actions.guards import (
    get_contribution,
    get_unrolled_resolution,
    require_character_control,
    validate_balance_limits,
)
from resolution.bets.actions.secret_confirmation import (
    SecretConfirmationForm,
    require_secret_confirmation,
)
from resolution.bets.events import CONTRIBUTION_BACKED
from resolution.bets.forms import ContributionForm, ResolutionForm, SideField
from resolution.choices import ResolutionState
from resolution.loaders.readings import get_viewpoints
from resolution.loaders.rolls import find_current_roll
from resolution.loaders.scenes import list_cast_members
from resolution.models import Contribution
from resolution.selectors.bet_sources import is_name_hidden
from resolution.selectors.resolutions import find_displayed_resolution
from resolution.selectors.scenes import find_displayed_scene
from rulesets import engine


class AddCharacterContributionForm(SecretConfirmationForm):
    character = UidField()
    # If empty, use the resolution displayed for `scene`; for a GM, start one if there is none.
    resolution = UidField(required=False)
    scene = UidField(required=False)
    side = SideField(required=False, empty_value=None)


@register_command("contribution.bring", AddCharacterContributionForm, by=PLAYERS)
def add_character_contribution(
    context: CommandContext,
    character: str,
    resolution: str,
    scene: str,
    side: int | None,
    ask: bool = False,
    confirmed: str = "",
) -> CommandResult:
    character_data = sources.get_controlled_character(context, character)
    resolution_data = get_unrolled_resolution(
        context, resolution or _get_or_start_resolution(context, scene, character)
    )
    # A prepared resolution asks when it is opened.
    if ask and resolution_data.state == ResolutionState.OPEN:
        is_secret = is_name_hidden(context.snapshot, resolution_data.scene, character)
        secrets = (character_data.name,) if is_secret else ()
        fields = {"character": character, "resolution": resolution, "scene": scene}
        fields["side"] = "" if side is None else str(side)
        require_secret_confirmation(secrets, confirmed, command="contribution.bring", fields=fields)
    contribution = contribution_assignment.get_or_create_character_contribution(
        context, resolution_data, character_data, side
    )
    validate_balance_limits(context, resolution_data)
    if resolution and not scene:
        return CommandResult(uid=contribution.uid)
    return CommandResult(
        uid=contribution.uid,
        notice=_("%(name)s is in the balance.") % {"name": character_data.name},
        page_params={"resolution": resolution_data.uid, "past": ""},
    )


def _get_or_start_resolution(context: CommandContext, scene_uid: str, character_uid: str) -> str:
    table_context = ViewContext(context.snapshot, context.viewer, {"scene": scene_uid})
    displayed_resolution = find_displayed_resolution(table_context)
    if displayed_resolution and not find_current_roll(context.snapshot, displayed_resolution):
        return displayed_resolution.uid
    if not context.viewer.is_gm:
        raise CommandRejectedError(_("No resolution is taking Bets."))
    displayed_scene = find_displayed_scene(table_context)
    if not displayed_scene:
        return framing.start_resolution(context).uid
    # An open resolution would show the name of a hidden cast member.
    members = list_cast_members(context.snapshot, displayed_scene.pk)
    prepared = any(member.character == character_uid and member.hidden for member in members)
    return framing.start_resolution(context, displayed_scene.uid, prepared).uid


class AddObstacleForm(ResolutionForm, ReadingForm):
    side = SideField()
    name = SingleLineField(120, label=gettext_lazy("Name"))


@register_command("contribution.add", AddObstacleForm, by=GM)
def add_obstacle(
    context: CommandContext, resolution: str, side: int, name: str, **reading_values: Any
) -> CommandResult:
    """An empty value in `reading_values` keeps what an obstacle called `name` last had."""
    resolution_data = get_unrolled_resolution(context, resolution)
    validate_contribution_settings(context, reading_values)
    fields = get_remembered_fields(context, resolution_data, side, obstacle=True, name=name)
    fields["override"] |= filter_reading_fields(reading_values)
    obstacle = contribution_assignment.create_contribution(
        context, resolution_data, side, obstacle=True, name=name, **fields
    )
    validate_balance_limits(context, resolution_data)
    return CommandResult(uid=obstacle.uid)


class ChangeContributionSideForm(ContributionForm):
    side = SideField()


@register_command("contribution.back", ChangeContributionSideForm, by=PLAYERS)
def change_contribution_side(
    context: CommandContext, resolution: str, contribution: str, side: engine.Side
) -> None:
    """Move the contribution to `side`. Every Bet stays on its current side."""
    resolution_data = get_unrolled_resolution(context, resolution)
    contribution_data = get_contribution(context, resolution_data, contribution)
    require_character_control(context, contribution_data.character)
    if contribution_data.side == side:
        return
    name = get_viewpoints(context.snapshot, resolution)[contribution].name_quote
    contribution_assignment.reassign_bets(context, resolution_data, contribution_data)
    context.update_row(Contribution, contribution, side=side, fate_dice=0)
    moved_contribution = get_contribution(context, resolution_data, contribution)
    contribution_assignment.collect_character_bets(context, resolution_data, moved_contribution)
    validate_balance_limits(context, resolution_data)
    stood_in = is_gm_acting_for_player(
        context, context.viewer.seat_uid, contribution_data.character
    )
    outcome = resolution_data.frame.outcomes[side]
    payload = CONTRIBUTION_BACKED(name=name, side=side, outcome=outcome, stood_in=stood_in)
    create_resolution_event(
        context, resolution_data, payload, character=contribution_data.character
    )
