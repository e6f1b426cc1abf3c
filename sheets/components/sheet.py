"""Components of the live sheet page: one for the header, each chapter and each entry."""

from collections.abc import Mapping
from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.commands import compute_version_token
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import get_panel_slot, register_page
from campaigns.markdown import HEADING_ID_PREFIX, compute_slug
from campaigns.merging.fields import encode_base
from campaigns.selectors import get_campaign
from campaigns.visibility import Viewer
from rulesets.presentation.display_names import Term
from sheets.change_origin import ChangeOrigin
from sheets.components.characters import CharacterCard, build_character_card
from sheets.components.conflicts import compute_entry_token, get_entry_values
from sheets.document.sheet import Chapter, Entry, Sheet
from sheets.extension_points import JoinCommand, get_game_provider
from sheets.selectors.characters import can_control, get_character, get_sheet, get_truth_origins
from sheets.selectors.worldviews import list_worldview_terms


@dataclass(frozen=True)
class SheetPermissions:
    """A viewer's permissions on a sheet. An empty `character` means a read-only copy."""

    character: str = ""
    can_edit: bool = False
    is_gm: bool = False


@dataclass(frozen=True)
class SheetPage(Component):
    template = "sheets/sheet.html#page"
    permissions: SheetPermissions
    header: Slot
    sidebar: Slot
    panels: Slot
    chapters: Slot


@dataclass(frozen=True)
class SheetHeaderComponent(Component):
    template = "sheets/header.html#header"
    permissions: SheetPermissions
    name: str
    voice: str
    portrait: str
    worldview: tuple[Term, ...]


@dataclass(frozen=True)
class SheetSidePanel(Component):
    template = "sheets/header.html#side_panel"
    permissions: SheetPermissions
    card: CharacterCard
    join_commands: tuple[JoinCommand, ...]


@dataclass(frozen=True)
class ChapterComponent(Component):
    template = "sheets/chapter.html#chapter"
    permissions: SheetPermissions
    chapter: str
    title: str
    # The target of `[[Name#Title]]`; empty if an earlier chapter has the same title.
    heading_id: str
    secrecy: int
    # The `before` argument that moves the chapter up or down; None if it is first or last.
    move_up_before: str | None
    move_down_before: str | None
    entries: Slot

    @property
    def token(self) -> str:
        return compute_version_token(self.title)


@dataclass(frozen=True)
class EntryComponent(Component):
    template = "sheets/chapter.html#entry"
    permissions: SheetPermissions
    entry: Entry
    origin: ChangeOrigin | None

    @property
    def token(self) -> str:
        return compute_entry_token(self.entry)

    @property
    def base(self) -> str:
        return encode_base(**get_entry_values(self.entry))


@register_page("sheet")
def build_sheet_page(context: ViewContext) -> SheetPage:
    character = get_character(context, context.get_param("character"))
    permissions = get_sheet_permissions(context, character.uid)
    join_commands: tuple[JoinCommand, ...] = ()
    if permissions.can_edit and not character.retired:
        join_commands = tuple(get_game_provider().list_join_commands(context, character))
    header = build_sheet_header(context.snapshot, get_sheet(context, character.uid), permissions)
    card = build_character_card(context.snapshot, character)
    side_panel = SheetSidePanel("sheet-side", permissions, card, join_commands)
    return SheetPage(
        "sheet",
        permissions,
        build_slot("sheet-head-slot", header),
        build_slot("sheet-side-slot", side_panel),
        get_panel_slot(context, "sheet-top"),
        _build_current_chapters_slot(context.snapshot, context.viewer, character.uid),
    )


def get_sheet_permissions(context: ViewContext, character_uid: str) -> SheetPermissions:
    can_edit = can_control(context, character_uid) and not get_campaign(context.snapshot).read_only
    return SheetPermissions(character_uid, can_edit, context.viewer.is_gm)


def build_sheet_header(
    snapshot: Snapshot, sheet: Sheet, permissions: SheetPermissions
) -> SheetHeaderComponent:
    worldview = list_worldview_terms(snapshot, sheet.worldview)
    return SheetHeaderComponent(
        "sheet-head", permissions, sheet.name, sheet.voice, sheet.portrait, worldview
    )


def build_chapters_slot(
    sheet: Sheet, permissions: SheetPermissions, origins: Mapping[str, ChangeOrigin]
) -> Slot:
    # Padded for the first and last chapters: None disables the move, and "" moves to the end.
    chapter_ids = [None, *(chapter.id for chapter in sheet.chapters), "", None]
    chapter_ids_by_slug = {
        compute_slug(chapter.title): chapter.id for chapter in reversed(sheet.chapters)
    }
    heading_ids = {
        chapter_id: HEADING_ID_PREFIX + slug
        for slug, chapter_id in chapter_ids_by_slug.items()
        if slug
    }
    components = (
        _build_chapter_component(
            chapter,
            permissions,
            origins,
            heading_ids.get(chapter.id, ""),
            move_up_before=chapter_ids[index],
            move_down_before=chapter_ids[index + 3],
        )
        for index, chapter in enumerate(sheet.chapters)
    )
    return build_slot("sheet-chapters", components)


@cache_by_revision
def _build_current_chapters_slot(snapshot: Snapshot, viewer: Viewer, character_uid: str) -> Slot:
    context = ViewContext(snapshot, viewer)
    origins = get_truth_origins(context, character_uid)
    permissions = get_sheet_permissions(context, character_uid)
    return build_chapters_slot(get_sheet(context, character_uid), permissions, origins)


def _build_chapter_component(
    chapter: Chapter,
    permissions: SheetPermissions,
    origins: Mapping[str, ChangeOrigin],
    heading_id: str,
    move_up_before: str | None,
    move_down_before: str | None,
) -> ChapterComponent:
    entries = (
        EntryComponent(f"t-{entry.id}", permissions, entry, origins.get(entry.id))
        for entry in chapter.entries
    )
    return ChapterComponent(
        f"chapter-{chapter.id}",
        permissions,
        chapter.id,
        chapter.title,
        heading_id,
        int(chapter.secrecy),
        move_up_before,
        move_down_before,
        build_slot(f"entries-{chapter.id}", entries),
    )
