"""Commands that create, assign, hide and retire characters."""

from dataclasses import replace

from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.commands import GM, PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.selectors import get_campaign, get_seats
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE, Viewer, build_audience
from campaigns.visibility.sources import build_source_ref
from sheets.actions import consequences, versioning
from sheets.actions.versioning import Cause
from sheets.document.limits import MAX_TITLE_LENGTH
from sheets.document.sheet import Chapter, Sheet, Worldview, copy_with_new_ids
from sheets.events import CHARACTER_ARRIVED
from sheets.forms import CharacterCommandForm, CharacterPlayersForm, NewCharacterForm
from sheets.models import Character
from sheets.selectors.characters import get_character, get_sheet
from sheets.selectors.worldviews import validate_worldview


class AssignCharacterForm(CharacterCommandForm, CharacterPlayersForm):
    pass


@register_command("character.create", NewCharacterForm, by=PLAYERS)
def create_character(
    context: CommandContext,
    name: str,
    prism: str,
    players: tuple[str, ...],
    shared: bool,
    lunar: bool | None = None,
    illuminated: bool | None = None,
) -> CommandResult:
    titles = get_campaign(context.snapshot).starting_chapters or ("",)
    requested = Worldview(prism or "standard", lunar=bool(lunar), illuminated=bool(illuminated))
    worldview = validate_worldview(context, requested)
    sheet = Sheet(name, worldview=worldview, chapters=tuple(map(Chapter, titles)))
    return create_character_from_sheet(context, sheet, Cause.CREATION, players, shared)


def create_character_from_sheet(
    context: CommandContext, sheet: Sheet, cause: str, players: tuple[str, ...], shared: bool
) -> CommandResult:
    """Create a character.

    A player's is assigned to that player; a GM's is hidden unless it has `players` or is `shared`.
    """
    if context.viewer.is_gm:
        player_seat_uids = _validate_players(context, players)
    else:
        player_seat_uids = (context.viewer.seat_uid,)
    audience = TABLE if player_seat_uids or shared else GMS
    character_uid = versioning.create_character(
        context, sheet, cause, players=player_seat_uids, shared=shared, audience=audience
    )
    if audience == TABLE:
        _create_arrival_event(context, character_uid)
    return build_sheet_redirect(context, character_uid)


def build_sheet_redirect(context: CommandContext, character_uid: str) -> CommandResult:
    return CommandResult(
        uid=character_uid, redirect_url=reverse("sheet", args=[context.snapshot.uid, character_uid])
    )


@register_command("character.copy", CharacterCommandForm, by=PLAYERS)
def copy_character(context: CommandContext, character: str) -> CommandResult:
    original = versioning.require_controlled_character(context, character)
    name = _("%(name)s (copy)") % {"name": original.name}
    sheet = replace(copy_with_new_ids(get_sheet(context, character)), name=name[:MAX_TITLE_LENGTH])
    players = () if context.viewer.is_gm else (context.viewer.seat_uid,)
    # The copy of a hidden character must also be hidden.
    is_hidden = context.viewer.is_gm or original.hidden
    audience = build_audience(GMS, *players) if is_hidden else TABLE
    copy_uid = versioning.create_character(
        context, sheet, Cause.COPY, players=players, audience=audience
    )
    if not is_hidden:
        _create_arrival_event(context, copy_uid)
    return build_sheet_redirect(context, copy_uid)


@register_command("character.assign", AssignCharacterForm, by=PLAYERS)
def assign_character(
    context: CommandContext, character: str, players: tuple[str, ...], shared: bool
) -> None:
    character_data = versioning.require_controlled_character(context, character)
    if character_data.hidden and not context.viewer.is_gm:
        raise CommandRejectedError(_("Only the GM can assign a hidden character."))
    seat_pks = versioning.get_seat_pks(context, _validate_players(context, players))
    context.require_row(Character, character).players.set(seat_pks)
    context.update_row(Character, character, shared=shared)
    if character_data.hidden and shared:
        consequences.show_character(context, character)
    elif character_data.hidden:
        consequences.hide_character(context, character)
        versioning.create_baseline_version(context, character)


@register_command("character.show", CharacterCommandForm, by=GM)
def show_character(context: CommandContext, character: str) -> None:
    if get_character(context, character).hidden:
        consequences.show_character(context, character)
        _create_arrival_event(context, character)


@register_command("character.hide", CharacterCommandForm, by=GM)
def hide_character(context: CommandContext, character: str) -> None:
    consequences.hide_character(context, character)


@register_command("character.retire", CharacterCommandForm, by=PLAYERS)
def retire_character(context: CommandContext, character: str) -> CommandResult:
    name = versioning.require_controlled_character(context, character).name
    context.update_row(Character, character, retired=True)
    notice = _("%(name)s is retired. The sheet and its history stay.") % {"name": name}
    return CommandResult(notice=notice, undo=("character.bring_back", {"character": character}))


@register_command("character.bring_back", CharacterCommandForm, by=PLAYERS)
def unretire_character(context: CommandContext, character: str) -> None:
    versioning.require_controlled_character(context, character)
    context.update_row(Character, character, retired=False)


def _validate_players(context: CommandContext, seat_uids: tuple[str, ...]) -> tuple[str, ...]:
    for seat in get_seats(context.snapshot).values():
        if seat.uid in seat_uids and not Viewer(seat.uid, seat.role).can_play:
            raise CommandRejectedError(_("A spectator cannot hold a character."))
    return seat_uids


def _create_arrival_event(context: CommandContext, character_uid: str) -> None:
    source_ref = build_source_ref(Character, character_uid)
    if not context.is_announced(source_ref):
        payload = CHARACTER_ARRIVED(name=get_character(context, character_uid).name)
        context.create_announcement(payload, parent=source_ref, character=character_uid)
