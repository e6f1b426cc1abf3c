"""A sheet's version history, redacted for one viewer.

A version that changed only parts hidden from the viewer is omitted.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain, pairwise

from django.db.models import OuterRef, QuerySet, Subquery

from campaigns.access import ViewContext
from campaigns.commands import compute_version_token
from campaigns.query_cache import ValuesQuerySet
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility.policy import build_row_filter
from campaigns.visibility.quotes import Masks, resolve_quotes
from sheets.change_origin import ChangeOrigin
from sheets.character_data import CharacterData
from sheets.document.secrecy import redact_sheet
from sheets.document.sheet import Entry, Sheet, load_sheet
from sheets.loaders import (
    build_change_origin,
    get_unredacted_sheet,
    load_version_document,
)
from sheets.models import Character, SheetVersion
from sheets.selectors.characters import get_character, get_sheet

Cause = SheetVersion.Cause

# Consecutive edits by one author are grouped if they are at most this far apart.
MAX_EDIT_GAP = timedelta(minutes=30)
# A page of history ends at either limit, so its cost does not depend on the total version count.
GROUPS_PER_PAGE = 20
VERSIONS_PER_PAGE = 200
VERSION_BATCH_SIZE = 60
MAX_BASE_SEARCH_DEPTH = 500


@dataclass(frozen=True)
class VersionData:
    uid: str
    sheet: Sheet
    seat_uid: str
    author: str
    created_at: datetime
    cause: str
    origin: ChangeOrigin | None

    @property
    def cause_name(self) -> str:
        return str(Cause(self.cause).label)


@dataclass(frozen=True)
class VersionGroup:
    """One version, or several consecutive edits. `before` is None for the first version."""

    last: VersionData
    before: Sheet | None
    started_at: datetime
    edit_count: int = 1


@dataclass(frozen=True)
class LineageStep:
    """The value of a truth in one version. `entry` is None if that version removed it."""

    version: VersionData
    entry: Entry | None


def query_visible_versions(context: ViewContext, character_uid: str) -> QuerySet[SheetVersion]:
    """Return the versions that the viewer can see, newest first."""
    versions = SheetVersion.objects.filter(character=get_character(context, character_uid).pk)
    visible_versions = versions.filter(build_row_filter(context.viewer, SheetVersion))
    return visible_versions.select_related("seat").order_by("-pk")


def list_versions(context: ViewContext, character_uid: str) -> list[VersionData]:
    """Return the versions with a change that the viewer can see, oldest first."""
    queryset = query_visible_versions(context, character_uid)
    versions = [version for version, _ in _iter_visible_changes(context, character_uid, queryset)]
    return versions[::-1]


def get_sheet_at_revision(context: ViewContext, character_uid: str, revision: int) -> Sheet | None:
    """Return the sheet at the campaign's `revision`, or None if it was not yet visible."""
    character = get_character(context, character_uid)
    return get_sheets_at_revision(context, [character], revision).get(character_uid)


def get_sheets_at_revision(
    context: ViewContext, characters: Iterable[CharacterData], revision: int
) -> dict[str, Sheet]:
    """Return the visible sheets of `characters` at `revision`, by uid, in one query."""
    characters_by_pk = {character.pk: character for character in characters}
    if not characters_by_pk:
        return {}
    sheets = {}
    for character_pk, version_uid in _select_latest_versions(context, revision, *characters_by_pk):
        if version_uid:
            character = characters_by_pk[character_pk]
            document = load_version_document(character_pk, version_uid)
            sheets[character.uid] = redact_version(context, character, document)
    return sheets


def get_history_page(
    context: ViewContext, character_uid: str, start_uid: str, *, merged: bool = True
) -> tuple[list[VersionGroup], str]:
    """Return the page from the version `start_uid` backward, and the next page's start uid."""
    queryset = query_visible_versions(context, character_uid)
    if start_uid:
        queryset = queryset.filter(pk__lte=queryset.filter(uid=start_uid).values("pk")[:1])
    page: list[VersionGroup] = []
    changes = _iter_visible_changes(context, character_uid, queryset)
    for index, (version, before) in enumerate(changes):
        joins_group = merged and bool(page) and _belongs_to_group(version, page[-1])
        if index == VERSIONS_PER_PAGE or (len(page) == GROUPS_PER_PAGE and not joins_group):
            return page, version.uid
        if joins_group:
            group = page[-1]
            page[-1] = VersionGroup(group.last, before, version.created_at, group.edit_count + 1)
        else:
            page.append(VersionGroup(version, before, version.created_at))
    return page, ""


def get_lineage(context: ViewContext, character_uid: str, entry_id: str) -> list[LineageStep]:
    """Return each wording that the truth has had, oldest first."""
    steps: list[LineageStep] = []
    wording = None
    for version in reversed(list(_iter_entry_versions(context, character_uid, entry_id))):
        entry = version.sheet.find_entry(entry_id)
        if wording != (entry and entry.wording):
            steps.append(LineageStep(version, entry))
            wording = entry and entry.wording
    return steps


def find_sheet_before_removal(
    context: ViewContext, character_uid: str, part_id: str
) -> Sheet | None:
    """Return the sheet as it was just before `part_id` was last removed."""
    versions = query_visible_versions(context, character_uid)
    removal = versions.filter(touched__has_key=part_id).first()
    if removal is None:
        return None
    row = versions.filter(pk__lt=removal.pk).first()
    return build_version_data(context, character_uid, row).sheet if row else None


def find_seen_sheet(context: ViewContext, character_uid: str, token: str) -> Sheet | None:
    """Return the recent sheet whose version token is `token`, as the viewer saw it then.

    It is only a merge base, and must not be displayed: some of its parts may be secret now.
    """
    current_sheet = get_sheet(context, character_uid)
    if compute_version_token(current_sheet) == token:
        return current_sheet
    clearance = get_character(context, character_uid).get_clearance(context.viewer)
    documents = query_visible_versions(context, character_uid).values_list("document", flat=True)
    for document in documents[:MAX_BASE_SEARCH_DEPTH].iterator(VERSION_BATCH_SIZE):
        sheet = redact_sheet(load_sheet(document), clearance)
        if compute_version_token(sheet) == token:
            return sheet
    return None


def build_version_data(context: ViewContext, character_uid: str, row: SheetVersion) -> VersionData:
    return _build_masked_version(context, character_uid, row, _resolve_origins(context, [row]))


def _resolve_origins(context: ViewContext, rows: Iterable[SheetVersion]) -> Masks:
    quotes = (quote for row in rows for quote in build_change_origin(row).quotes)
    return resolve_quotes(context.snapshot, context.viewer, quotes)


def _build_masked_version(
    context: ViewContext, character_uid: str, row: SheetVersion, masks: Masks
) -> VersionData:
    character = get_character(context, character_uid)
    origin = build_change_origin(row)
    is_masked = any(quote in masks for quote in origin.quotes)
    can_view_origin = context.viewer.can_view(origin.audience) and not is_masked
    return VersionData(
        uid=row.uid,
        sheet=redact_version(context, character, load_sheet(row.document)),
        seat_uid=row.seat.uid if row.seat else "",
        author=row.seat.name if row.seat else "",
        created_at=row.created_at,
        cause=row.cause,
        origin=origin if can_view_origin else None,
    )


@compile_viewer_query
def _select_latest_versions(
    context: ViewContext, revision: int, *character_pks: int
) -> ValuesQuerySet:
    versions = SheetVersion.objects.filter(
        build_row_filter(context.viewer, SheetVersion),
        character=OuterRef("pk"),
        revision__lte=revision,
    )
    latest_uid = Subquery(versions.order_by("-pk").values("uid")[:1])
    return Character.objects.filter(pk__in=character_pks).values_list("pk", latest_uid)


def redact_version(context: ViewContext, character: CharacterData, sheet: Sheet) -> Sheet:
    current_sheet = get_unredacted_sheet(context.snapshot, character.pk)
    return redact_sheet(sheet, character.get_clearance(context.viewer), current_sheet)


def _iter_visible_changes(
    context: ViewContext, character_uid: str, queryset: QuerySet[SheetVersion]
) -> Iterator[tuple[VersionData, Sheet | None]]:
    """Yield each version with a change that the viewer can see, with the previous sheet."""
    versions = _iter_versions(context, character_uid, queryset)
    for version, previous_version in pairwise(chain(versions, [None])):
        if version and (previous_version is None or previous_version.sheet != version.sheet):
            yield version, previous_version.sheet if previous_version else None


def _iter_versions(
    context: ViewContext, character_uid: str, queryset: QuerySet[SheetVersion]
) -> Iterator[VersionData]:
    """Load the rows of `queryset`, and resolve their quotes, one batch at a time."""
    batch = list(queryset[:VERSION_BATCH_SIZE])
    while True:
        masks = _resolve_origins(context, batch)
        for row in batch:
            yield _build_masked_version(context, character_uid, row, masks)
        if len(batch) < VERSION_BATCH_SIZE:
            return
        batch = list(queryset.filter(pk__lt=batch[-1].pk)[:VERSION_BATCH_SIZE])


def _iter_entry_versions(
    context: ViewContext, character_uid: str, entry_id: str
) -> Iterator[VersionData]:
    queryset = query_visible_versions(context, character_uid).filter(touched__has_key=entry_id)
    return _iter_versions(context, character_uid, queryset)


def _belongs_to_group(version: VersionData, later_group: VersionGroup) -> bool:
    both_are_edits = version.cause == later_group.last.cause == Cause.EDIT
    return (
        both_are_edits
        and version.seat_uid == later_group.last.seat_uid
        and later_group.started_at - version.created_at <= MAX_EDIT_GAP
    )
