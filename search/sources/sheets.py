"""Character sheets, and the past wordings of their truths."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from campaigns.access import ViewContext
from campaigns.query_cache import select_first_row
from campaigns.visibility.policy import build_row_filter
from search.encoding import SLOT_COUNT
from search.sources.base import (
    Document,
    SearchItem,
    Source,
    SourceKind,
    build_url,
)
from sheets.character_data import CharacterData
from sheets.document.secrecy import redact_sheet
from sheets.document.sheet import Entry, Sheet, load_sheet
from sheets.loaders import get_characters, load_version_document
from sheets.models import Character, SheetVersion


class SheetSource(Source[Character]):
    code = "sheet"
    tag = "d"
    kind = SourceKind.TRUTHS
    label = _("Sheets")
    model = Character
    indexed_fields = ("character_id", "document")
    result_fields = ("uid",)
    # So that a sheet is not loaded for two words that occur in different truths.
    slot_count = SLOT_COUNT
    has_links = True
    character_lookup = "uid"

    def get_indexed_model(self) -> type[SheetVersion]:
        return SheetVersion

    def get_indexed_queryset(self, campaign_id: int) -> QuerySet[SheetVersion]:
        later = SheetVersion.objects.filter(character=OuterRef("character"), pk__gt=OuterRef("pk"))
        return super().get_indexed_queryset(campaign_id).filter(~Exists(later))

    def list_previous_texts(self, row: SheetVersion) -> list[str]:
        previous = _get_previous_sheet(row)
        return _list_texts(previous) if previous else []

    def build_document(self, row: SheetVersion) -> Document:
        return Document(row.character_id, _list_texts(_get_sheet(row)))

    def refine_queryset(
        self, context: ViewContext, rows: QuerySet[Character]
    ) -> QuerySet[Character]:
        return rows.annotate(latest_document=_select_latest("document", OuterRef("pk")))

    def build_items(self, context: ViewContext, row: Any) -> Iterator[SearchItem]:
        if not (character := _get_visible_character(context, row.uid)):
            return
        url = build_url(context, "sheet", row.uid)
        name = character.name
        clearance = character.get_clearance(context.viewer)
        sheet = redact_sheet(load_sheet(row.latest_document), clearance)
        yield SearchItem(url, text=sheet.voice, parent_name=name, is_secret=character.hidden)
        for chapter in sheet.chapters:
            is_secret = character.hidden or bool(chapter.secrecy)
            yield SearchItem(url, chapter.title, parent_name=name, is_secret=is_secret)
            for entry in chapter.entries:
                title, text = (entry.wording, entry.note) if entry.is_truth else ("", entry.wording)
                is_secret = character.hidden or bool(entry.secrecy)
                yield SearchItem(url, title, text, name, is_secret=is_secret, title_has_links=True)


class PastTruthSource(Source[SheetVersion]):
    """Each wording is indexed under the version that removed it."""

    code = "past_truth"
    tag = "f"
    kind = SourceKind.TRUTHS
    label = _("What sheets used to say")
    model = SheetVersion
    indexed_fields = ("document",)
    result_fields = ("document", "character__uid")
    character_lookup = "character__uid"

    def get_indexed_queryset(self, campaign_id: int) -> QuerySet[SheetVersion]:
        queryset: QuerySet[SheetVersion] = super().get_indexed_queryset(campaign_id)
        return queryset.annotate(previous_document=_select_previous("document"))

    def build_document(self, row: SheetVersion) -> Document:
        previous = _get_previous_sheet(row)
        removed = _list_removed_truths(previous, _get_sheet(row)) if previous else []
        return Document(row.pk, [truth.wording for truth in removed])

    def refine_queryset(
        self, context: ViewContext, rows: QuerySet[SheetVersion]
    ) -> QuerySet[SheetVersion]:
        visible_previous_versions = SheetVersion.objects.filter(
            build_row_filter(context.viewer, SheetVersion), pk=OuterRef("previous_pk")
        )
        return (
            rows.alias(previous_pk=_select_previous("pk"))
            .filter(Exists(visible_previous_versions))
            .annotate(previous_document=_select_previous("document"))
            .annotate(latest_document=_select_latest("document", OuterRef("character")))
        )

    def build_items(self, context: ViewContext, row: Any) -> Iterator[SearchItem]:
        if not (character := _get_visible_character(context, row.character.uid)):
            return
        clearance = character.get_clearance(context.viewer)
        latest = load_sheet(row.latest_document)
        previous = redact_sheet(load_sheet(row.previous_document), clearance, latest)
        url = build_url(context, "sheet", character.uid)
        later_sheets = load_sheet(row.document), redact_sheet(latest, clearance)
        for truth in _list_removed_truths(previous, *later_sheets):
            is_secret = character.hidden or bool(truth.secrecy)
            yield SearchItem(
                url, truth.wording, parent_name=character.name, is_secret=is_secret, is_past=True
            )


def _list_texts(sheet: Sheet) -> list[str]:
    titles = (chapter.title for chapter in sheet.chapters)
    entry_texts = (f"{entry.wording}\n{entry.note}" for entry in sheet.entries)
    return [sheet.voice, *titles, *entry_texts]


def _list_removed_truths(previous: Sheet, *later_sheets: Sheet) -> list[Entry]:
    retained = {(truth.id, truth.wording) for sheet in later_sheets for truth in sheet.truths}
    return [truth for truth in previous.truths if (truth.id, truth.wording) not in retained]


def _get_sheet(version: Any) -> Sheet:
    """A command's new `version` is already cached. A rebuild passes a named tuple."""
    if isinstance(version, SheetVersion):
        return load_version_document(version.character_id, version.uid)
    return load_sheet(version.document)


def _get_previous_sheet(version: Any) -> Sheet | None:
    if not isinstance(version, SheetVersion):
        return load_sheet(version.previous_document) if version.previous_document else None
    uid = select_first_row(_query_previous_uid, version.character_id, version.pk)
    return load_version_document(version.character_id, uid) if uid else None


def _query_previous_uid(character_id: int, version_id: int) -> QuerySet[Any, str]:
    earlier = SheetVersion.objects.filter(character=character_id, pk__lt=version_id)
    return earlier.order_by("-pk").values_list("uid", flat=True)[:1]


def _get_visible_character(context: ViewContext, uid: str) -> CharacterData | None:
    character = get_characters(context.snapshot).get(uid)
    return character if character and context.viewer.can_view(character.audience) else None


def _select_previous(column: str) -> Subquery:
    return _select_latest(column, OuterRef("character"), pk__lt=OuterRef("pk"))


def _select_latest(column: str, character: OuterRef, **filters: OuterRef) -> Subquery:
    versions = SheetVersion.objects.filter(character=character, **filters)
    return Subquery(versions.order_by("-pk").values(column)[:1])
