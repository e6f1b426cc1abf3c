from api.selectors.pagination import ListParams, build_listing, select_page_rows
from api.selectors.resources import Listing, Resource, copy_fields
from campaigns.access import ViewContext
from sheets import models
from sheets.components.conflicts import compute_entry_token
from sheets.document.sheet import Chapter, Kind, Secrecy, Worldview
from sheets.selectors.characters import get_character, get_sheet, list_visible_characters


class Character(Resource):
    uid: str
    name: str
    players: list[str]
    """The uids of the seats that play it."""
    shared: bool
    hidden: bool
    retired: bool


class SheetEntry(Resource):
    id: str
    kind: Kind
    wording: str
    note: str
    secrecy: Secrecy
    """Who reads it: 0 the table, 1 its players and the GMs, 2 the GMs."""
    seen: str
    """The version token for `truth.edit`."""


class SheetChapter(Resource):
    id: str
    title: str
    secrecy: Secrecy
    entries: list[SheetEntry]


class CharacterDetail(Character):
    voice: str
    worldview: Worldview
    chapters: list[SheetChapter]


def list_characters(context: ViewContext, params: ListParams) -> Listing[Character]:
    rows = select_page_rows(context, context.query_visible(models.Character).only("uid"), params)
    items = [Character.model_validate(get_character(context, row.uid)) for row in rows]
    return build_listing(context, models.Character, items, params.limit)


def read_character(context: ViewContext, uid: str) -> CharacterDetail:
    sheet = get_sheet(context, uid)
    return copy_fields(
        CharacterDetail,
        get_character(context, uid),
        voice=sheet.voice,
        worldview=sheet.worldview,
        chapters=[_build_chapter(chapter) for chapter in sheet.chapters],
    )


def get_visible_character_uids(context: ViewContext) -> set[str]:
    """A hidden character's uid is never sent: it would link its posts to its Bets."""
    return {character.uid for character in list_visible_characters(context)}


def _build_chapter(chapter: Chapter) -> SheetChapter:
    entries = [
        copy_fields(SheetEntry, entry, seen=compute_entry_token(entry)) for entry in chapter.entries
    ]
    return copy_fields(SheetChapter, chapter, entries=entries)
