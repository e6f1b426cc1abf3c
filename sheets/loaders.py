"""Unfiltered reads of characters and their sheets."""

import json
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Cast
from pydantic_core import to_json

from campaigns.bounded_cache import MEGABYTE, BoundedCache
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import select_parsed_rows, select_rows
from campaigns.visibility.quotes import parse_quotes
from sheets.change_origin import ChangeOrigin
from sheets.character_data import CharacterData
from sheets.document.sheet import Sheet, Worldview, load_sheet
from sheets.models import Character, SheetVersion

# An upper bound on the size of a `Sheet` relative to its JSON, which is much faster to measure.
SHEET_SIZE_FACTOR = 6

_sheets_by_version = BoundedCache[tuple[int, str], Sheet](16 * MEGABYTE)


@cache_by_revision
def get_characters(snapshot: Snapshot) -> Mapping[str, CharacterData]:
    """Return all characters by uid, oldest first, including hidden and retired ones."""
    players = defaultdict(list)
    for character_pk, seat_uid in select_rows(_query_character_players, snapshot.pk):
        players[character_pk].append(seat_uid)
    characters = (
        _build_character_data(tuple(players[row[0]]), *row)
        for row in select_rows(_query_characters, snapshot.pk)
    )
    return {character.uid: character for character in characters}


@lru_cache(maxsize=2000)
def _build_character_data(
    players: tuple[str, ...],
    pk: int,
    uid: str,
    name: str,
    portrait: str,
    worldview_json: str,
    audience: str,
    *flags: bool,
) -> CharacterData:
    """Cached, because a change to one character reloads all of them."""
    worldview = _parse_worldview(worldview_json)
    return CharacterData(pk, uid, name, portrait, worldview, players, audience, *flags)


def _query_character_players(campaign_pk: int) -> QuerySet[Any, tuple[int, str]]:
    assignments = Character.players.through.objects.filter(character__campaign=campaign_pk)
    return assignments.order_by("seat_id").values_list("character", "seat__uid")


def _query_characters(campaign_pk: int) -> QuerySet[Character, Any]:
    rows = Character.objects.filter(campaign=campaign_pk).order_by("pk")
    columns = ("pk", "uid", "name", "portrait", Cast("worldview", TextField()))
    return rows.values_list(*columns, "audience", "shared", "retired")


@cache_by_revision
def get_unredacted_sheet(snapshot: Snapshot, character_pk: int) -> Sheet:
    """Return the current sheet with all its secrets."""
    [version_uid] = select_rows(
        lambda pk: query_versions(pk).values_list("uid", flat=True).reverse()[:1], character_pk
    )
    return load_version_document(character_pk, version_uid)


def load_version_document(character_pk: int, version_uid: str) -> Sheet:
    """Cached by version, because any edit invalidates the snapshot's cache of every sheet."""
    if sheet := _sheets_by_version.get((character_pk, version_uid)):
        return sheet
    [document] = select_rows(
        lambda pk, uid: query_versions(pk).filter(uid=uid).values_list("document", flat=True),
        character_pk,
        version_uid,
    )
    return cache_version_document(character_pk, version_uid, document)


def cache_version_document(character_pk: int, version_uid: str, document: object) -> Sheet:
    """A version's `document` never changes, and a rolled-back version's uid is never read."""
    sheet = load_sheet(document)
    size_bytes = SHEET_SIZE_FACTOR * len(to_json(document))
    _sheets_by_version.put((character_pk, version_uid), sheet, size_bytes)
    return sheet


def query_versions(character_pk: int) -> QuerySet[SheetVersion]:
    return SheetVersion.objects.filter(character=character_pk).order_by("pk")


@lru_cache(maxsize=256)
def _parse_worldview(worldview_json: str) -> Worldview:
    """Cached, because many characters share a few distinct values."""
    return Worldview(**json.loads(worldview_json))


def get_all_wordings(
    snapshot: Snapshot, character_uid: str, entry_ids: frozenset[str]
) -> frozenset[str]:
    """Return every wording that `entry_ids` ever had, unredacted."""
    if not entry_ids:
        return frozenset()
    versions = SheetVersion.objects.filter(character=get_characters(snapshot)[character_uid].pk)
    touched = versions.values_list("pk", "touched")
    changes = versions.filter(
        pk__in=[pk for pk, parts in touched if not entry_ids.isdisjoint(parts)]
    )
    sheets = map(load_sheet, changes.values_list("document", flat=True))
    return frozenset(
        entry.wording for sheet in sheets for entry in sheet.entries if entry.id in entry_ids
    )


type ConsequenceVersion = tuple[str, tuple[tuple[str, int], ...], ChangeOrigin]


@cache_by_revision
def list_consequence_versions(
    snapshot: Snapshot, character_pk: int
) -> tuple[ConsequenceVersion, ...]:
    return select_parsed_rows(
        lambda pk: query_versions(pk).filter(cause=SheetVersion.Cause.RESOLUTION).defer("document"),
        _parse_consequence_version,
        character_pk,
    )


def _parse_consequence_version(row: SheetVersion) -> ConsequenceVersion:
    return row.audience, tuple(row.touched.items()), build_change_origin(row)


@cache_by_revision
def list_unreviewed_versions(snapshot: Snapshot) -> tuple[tuple[int, str, str, str], ...]:
    """Return each one's character pk, uid, previous version's uid and audience, newest first."""
    return tuple(select_rows(_query_unreviewed_versions, snapshot.pk))


def _query_unreviewed_versions(campaign_pk: int) -> QuerySet[SheetVersion, Any]:
    older = SheetVersion.objects.filter(character=OuterRef("character"), pk__lt=OuterRef("pk"))
    previous_uid = Subquery(older.order_by("-pk").values("uid")[:1])
    # Unlike a bare boolean column, `IN` lets SQLite use the index.
    rows = SheetVersion.objects.filter(campaign=campaign_pk, needs_review__in=[True])
    rows = rows.annotate(previous_uid=previous_uid).exclude(previous_uid=None).order_by("-pk")
    return rows.values_list("character", "uid", "previous_uid", "audience")


def build_change_origin(row: SheetVersion) -> ChangeOrigin:
    return ChangeOrigin(
        row.resolution, row.focus, row.scene_title, row.resolution_audience, parse_quotes(vars(row))
    )


class VersionRef(NamedTuple):
    uid: str
    audience: str


@lru_cache(maxsize=256)
def find_version_before(character: CharacterData, cutoff: datetime) -> VersionRef | None:
    """Cached across revisions, because no version is ever added before a past `cutoff`."""
    versions = query_versions(character.pk).filter(created_at__lt=cutoff)
    row = versions.values_list("uid", "audience").last()
    return VersionRef(*row) if row else None
