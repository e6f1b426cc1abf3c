"""The sheet panel of the table page, with Bet buttons for each truth."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import get_panel_slot, register_panel
from campaigns.visibility import Viewer
from campaigns.vocabulary import Vocabulary
from resolution.selectors.readings import compute_sheet_reading
from rulesets.engine import Reading
from rulesets.selectors.prism_options import PrismOption
from rulesets.selectors.table_rules import get_table_rules
from sheets.change_origin import ChangeOrigin
from sheets.character_data import CharacterData
from sheets.selectors.characters import (
    can_control,
    get_sheet,
    get_truth_origins,
    list_own_characters,
    list_player_characters,
)
from sheets.selectors.recent_changes import get_recent_truth_ids
from sheets.selectors.worldviews import list_prism_options
from table.components.sheet_switcher import build_sheet_switcher, list_characters_by_relevance


@dataclass(frozen=True)
class SheetPanel(Component):
    template = "table/sheet.html#panel"
    uid: str
    name: str
    voice: str
    hidden: bool
    reading: Reading | None
    vocabulary: Vocabulary
    editable: bool
    can_add_to_resolution: bool
    switcher: Slot
    rows: Slot


@dataclass(frozen=True)
class ChapterHeading(Component):
    template = "table/sheet.html#heading"
    title: str


@dataclass(frozen=True)
class TruthRow(Component):
    template = "table/sheet.html#truth"
    sheet: str
    truth: str
    wording: str
    note: str
    secret: bool
    is_recent: bool
    origin: ChangeOrigin | None


@dataclass(frozen=True)
class ProseRow(Component):
    template = "table/sheet.html#prose"
    text: str
    note: str
    secret: bool


@dataclass(frozen=True)
class FirstCharacterPanel(Component):
    template = "table/sheet.html#first_character_panel"
    is_gm: bool
    seat: str
    prisms: tuple[PrismOption, ...]
    show_influences: bool
    options: Slot


@register_panel("table-sheet", 10)
def build_sheet_panel(context: ViewContext) -> Component | None:
    return _build_cached_sheet_panel(context.snapshot, context.viewer, context.get_param("sheet"))


@register_panel("table-sheet", 5)
def build_first_character_panel(context: ViewContext) -> FirstCharacterPanel | None:
    is_gm = context.viewer.is_gm
    if not context.viewer.can_play or _has_character(context.snapshot, context.viewer):
        return None
    return FirstCharacterPanel(
        "no-sheet",
        is_gm,
        context.viewer.seat_uid,
        list_prism_options(context.snapshot),
        get_table_rules(context.snapshot).influences,
        get_panel_slot(context, "character-options"),
    )


@cache_by_revision
def _has_character(snapshot: Snapshot, viewer: Viewer) -> bool:
    context = ViewContext(snapshot, viewer)
    if viewer.is_gm:
        return bool(list_player_characters(context))
    return any(not character.shared for character in list_own_characters(context))


@cache_by_revision
def _build_cached_sheet_panel(
    snapshot: Snapshot, viewer: Viewer, requested_uid: str
) -> SheetPanel | None:
    context = ViewContext(snapshot, viewer)
    character, switcher = _select_character(snapshot, viewer, requested_uid)
    if not character:
        return None
    sheet = get_sheet(context, character.uid)
    return SheetPanel(
        # One id for every character, so that a portrait keeps the focus when it is selected.
        "sheet-panel",
        uid=character.uid,
        name=character.name,
        voice=sheet.voice,
        hidden=character.hidden,
        reading=_get_sheet_reading(snapshot, character.worldview),
        vocabulary=get_table_rules(snapshot).vocabulary,
        editable=can_control(context, character.uid),
        can_add_to_resolution=viewer.is_gm,
        switcher=build_slot("sheet-switcher-slot", switcher),
        rows=build_slot("sheet-lines", _iter_rows(context, character.uid)),
    )


@cache_by_revision
def _select_character(
    snapshot: Snapshot, viewer: Viewer, requested_uid: str
) -> tuple[CharacterData | None, Component | None]:
    """Return the character to show, and its switcher. An edit of its sheet changes neither."""
    characters = list_characters_by_relevance(ViewContext(snapshot, viewer))
    if not characters:
        return None, None
    character = next((each for each in characters if each.uid == requested_uid), characters[0])
    return character, build_sheet_switcher(characters, character)


_get_sheet_reading = cache_by_revision(compute_sheet_reading)


def _iter_rows(context: ViewContext, character_uid: str) -> Iterator[Component]:
    origins = get_truth_origins(context, character_uid)
    recent_truth_ids = get_recent_truth_ids(context, character_uid)
    for chapter in get_sheet(context, character_uid).chapters:
        if chapter.entries:
            yield ChapterHeading(f"h-{chapter.id}", chapter.title)
        for entry in chapter.entries:
            if not entry.is_truth:
                yield ProseRow(f"p-{entry.id}", entry.wording, entry.note, bool(entry.secrecy))
                continue
            yield TruthRow(
                f"t-{entry.id}",
                sheet=character_uid,
                truth=entry.id,
                wording=entry.wording,
                note=entry.note,
                secret=bool(entry.secrecy),
                is_recent=entry.id in recent_truth_ids,
                origin=origins.get(entry.id),
            )
