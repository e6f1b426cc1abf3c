"""Components of the Characters page, and the settings panel for default chapters."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import get_panel_slot, register_page, register_panel
from campaigns.selectors import get_campaign, get_seats
from campaigns.sorting import compute_sort_key
from campaigns.visibility import Viewer
from sheets.character_data import CharacterData
from sheets.selectors.characters import list_visible_characters
from sheets.selectors.worldviews import WorldviewLabel, get_worldview_label

GROUP_TITLES = {
    "mine": _("Mine"),
    "played": _("Players’ characters"),
    "unplayed": _("Non-player characters and obstacles"),
    "retired": _("Retired"),
}


@dataclass(frozen=True)
class CharacterCard(Component):
    template = "sheets/characters.html#card"
    uid: str
    name: str
    portrait: str
    worldview: WorldviewLabel
    players: tuple[str, ...]
    shared: bool
    hidden: bool
    retired: bool


@dataclass(frozen=True)
class CharacterGroupList(Component):
    template = "sheets/characters.html#group"
    title: StrOrPromise
    cards: Slot


@dataclass(frozen=True)
class CharactersPage(Component):
    template = "sheets/characters.html#page"
    can_create: bool
    is_gm: bool
    is_empty: bool
    groups: Slot
    options: Slot


@dataclass(frozen=True)
class StartingChaptersPanel(Component):
    template = "sheets/dialogs.html#starting_chapters_panel"
    titles: tuple[str, ...]


@register_page("characters")
def build_characters_page(context: ViewContext) -> CharactersPage:
    groups = _build_character_groups(context.snapshot, context.viewer)
    can_create = context.viewer.can_play and not get_campaign(context.snapshot).read_only
    options = get_panel_slot(context, "character-options")
    return CharactersPage(
        "characters", can_create, context.viewer.is_gm, not groups.components, groups, options
    )


@register_panel("settings", 30)
def build_starting_chapters_panel(context: ViewContext) -> StartingChaptersPanel:
    return StartingChaptersPanel("starting", get_campaign(context.snapshot).starting_chapters)


def build_character_card(snapshot: Snapshot, character: CharacterData) -> CharacterCard:
    seats = get_seats(snapshot)
    return CharacterCard(
        id=f"character-{character.uid}",
        uid=character.uid,
        name=character.name,
        portrait=character.portrait,
        worldview=get_worldview_label(snapshot, character.worldview),
        players=tuple(seats[seat_uid].name for seat_uid in character.players if seat_uid in seats),
        shared=character.shared,
        hidden=character.hidden,
        retired=character.retired,
    )


@cache_by_revision
def _build_character_groups(snapshot: Snapshot, viewer: Viewer) -> Slot:
    cards: dict[str, list[CharacterCard]] = {group_key: [] for group_key in GROUP_TITLES}
    characters = list_visible_characters(ViewContext(snapshot, viewer))
    for character in sorted(characters, key=lambda character: compute_sort_key(character.name)):
        cards[_get_group_key(character, viewer)].append(build_character_card(snapshot, character))
    groups = (
        CharacterGroupList(
            f"shelf-{group_key}",
            GROUP_TITLES[group_key],
            build_slot(f"cards-{group_key}", group_cards),
        )
        for group_key, group_cards in cards.items()
        if group_cards
    )
    return build_slot("shelves", groups)


def _get_group_key(character: CharacterData, viewer: Viewer) -> str:
    if character.retired:
        return "retired"
    if character.is_played_by(viewer):
        return "mine"
    return "played" if character.is_player_character else "unplayed"
