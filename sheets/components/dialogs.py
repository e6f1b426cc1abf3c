"""Dialogs to create a character, assign its players, and set a Worldview or default chapters."""

from dataclasses import dataclass

from django.http import Http404

from campaigns.access import ViewContext, require_gm
from campaigns.choices import Role
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from campaigns.selectors import get_campaign, get_seats
from rulesets.selectors.prism_options import PrismOption
from rulesets.selectors.table_rules import get_table_rules
from sheets.character_data import CharacterData
from sheets.document.sheet import Worldview
from sheets.selectors.characters import can_control, get_character
from sheets.selectors.worldviews import list_prism_options


@dataclass(frozen=True)
class PlayerOption:
    seat: str
    name: str
    is_selected: bool


@dataclass(frozen=True)
class NewCharacterDialog(Component):
    template = "sheets/dialogs.html#new_character"
    prisms: tuple[PrismOption, ...]
    player_options: tuple[PlayerOption, ...]
    show_influences: bool


@dataclass(frozen=True)
class AssignPlayersDialog(Component):
    template = "sheets/dialogs.html#assign_players"
    character: str
    name: str
    shared: bool
    player_options: tuple[PlayerOption, ...]


@dataclass(frozen=True)
class WorldviewDialog(Component):
    template = "sheets/dialogs.html#worldview"
    character: str
    worldview: Worldview
    prisms: tuple[PrismOption, ...]
    show_influences: bool

    @property
    def has_modes(self) -> bool:
        return any(prism.heroic for prism in self.prisms)


@dataclass(frozen=True)
class StartingChaptersDialog(Component):
    template = "sheets/dialogs.html#starting_chapters"
    titles: str


@register_dialog("new-character")
def build_new_character_dialog(context: ViewContext) -> NewCharacterDialog:
    require_player(context)
    player_options = list_player_options(context) if context.viewer.is_gm else ()
    prisms = list_prism_options(context.snapshot)
    show_influences = get_table_rules(context.snapshot).influences
    return NewCharacterDialog("new-character", prisms, player_options, show_influences)


@register_dialog("holders")
def build_assign_players_dialog(context: ViewContext) -> AssignPlayersDialog:
    character = get_controlled_character_or_404(context, context.get_param("character"))
    return AssignPlayersDialog(
        "holders",
        character.uid,
        character.name,
        character.shared,
        list_player_options(context, character.players),
    )


@register_dialog("worldview")
def build_worldview_dialog(context: ViewContext) -> WorldviewDialog:
    character = get_controlled_character_or_404(context, context.get_param("character"))
    prisms = list_prism_options(context.snapshot, character.worldview.prism)
    has_influence = character.worldview.lunar or character.worldview.illuminated
    show_influences = has_influence or get_table_rules(context.snapshot).influences
    return WorldviewDialog("worldview", character.uid, character.worldview, prisms, show_influences)


@register_dialog("starting-chapters")
def build_starting_chapters_dialog(context: ViewContext) -> StartingChaptersDialog:
    require_gm(context)
    titles = get_campaign(context.snapshot).starting_chapters
    return StartingChaptersDialog("starting-chapters", "\n".join(titles))


def list_player_options(
    context: ViewContext, selected_seat_uids: tuple[str, ...] = ()
) -> tuple[PlayerOption, ...]:
    seats = (seat for seat in get_seats(context.snapshot).values() if seat.role != Role.SPECTATOR)
    return tuple(
        PlayerOption(seat.uid, seat.name, seat.uid in selected_seat_uids) for seat in seats
    )


def require_player(context: ViewContext) -> None:
    if not context.viewer.can_play:
        raise Http404


def get_controlled_character_or_404(context: ViewContext, character_uid: str) -> CharacterData:
    if not can_control(context, character_uid):
        raise Http404
    return get_character(context, character_uid)
