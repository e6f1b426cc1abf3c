"""The row of portraits that selects the sheet on the table page."""

from dataclasses import dataclass
from typing import NamedTuple

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.log import compute_avatar_tone
from sheets.character_data import CharacterData
from sheets.selectors.characters import (
    list_own_characters,
    list_player_characters,
    list_visible_characters,
)

MAX_PORTRAIT_COUNT = 4
MAX_MENU_ITEM_COUNT = 8


class SheetChoice(NamedTuple):
    uid: str
    name: str
    portrait: str
    hidden: bool

    @property
    def tone(self) -> int:
        return compute_avatar_tone(self.name)


@dataclass(frozen=True)
class SheetSwitcher(Component):
    template = "table/sheet.html#switcher"
    selected_uid: str
    portraits: tuple[SheetChoice, ...]
    menu_items: tuple[SheetChoice, ...]


def list_characters_by_relevance(context: ViewContext) -> list[CharacterData]:
    """Return the viewer's own characters, the other players', then the rest, newest first."""
    others = sorted(list_visible_characters(context), key=lambda each: (each.retired, -each.pk))
    player_characters = sorted(list_player_characters(context), key=lambda each: each.shared)
    characters = (*list_own_characters(context), *player_characters, *others)
    return list({character.uid: character for character in characters}.values())


def build_sheet_switcher(
    characters: list[CharacterData], selected: CharacterData
) -> SheetSwitcher | None:
    if len(characters) < 2:
        return None
    portraits = characters[:MAX_PORTRAIT_COUNT]
    if selected not in portraits:
        portraits[-1] = selected
    first_characters = characters[: MAX_PORTRAIT_COUNT + MAX_MENU_ITEM_COUNT]
    menu_items = [character for character in first_characters if character not in portraits]
    return SheetSwitcher(
        "sheet-switcher", selected.uid, _build_choices(portraits), _build_choices(menu_items)
    )


def _build_choices(characters: list[CharacterData]) -> tuple[SheetChoice, ...]:
    return tuple(
        SheetChoice(each.uid, each.name, each.portrait, each.hidden) for each in characters
    )
