"""Selects the rows of a campaign that an export includes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.db.models import QuerySet

from archive.chronicle.selectors.images import ImageFile
from campaigns.cache import Snapshot
from campaigns.models import Campaign, Event
from campaigns.visibility import GMS, NOBODY, intersect_audiences
from campaigns.visibility.sources import build_source_ref, parse_source_ref
from exports.format import RECORD_CLASSES
from exports.format.campaign import ImageRecord
from exports.format.events import SUBJECT_FIELD_BY_KIND, TABLE_BY_SOURCE_KIND
from exports.format.journal import get_subject_table
from exports.format.maps_and_dates import PIN_TARGET_TABLES
from exports.format.record import (
    Record,
    Reference,
    list_references,
    list_revision_fields,
    list_timestamp_fields,
)
from exports.format.resolutions import requires_character
from exports.raw_rows import iterate_rows
from exports.selectors.quotes import export_quotes
from exports.selectors.visibility_filter import VisibilityFilter
from resolution.loaders.consequences import compute_truth_change_audience
from resolution.models import Consequence, Scene

# Fields that are slow to load and not needed to select rows.
_DEFERRED_FIELDS = {
    "events": (
        "text",
        "params",
        "created_at",
        "edited_at",
        "command",
        "touched",
        "parent",
        "logged_audience",
        "shown_to",
    ),
    "sheet_versions": ("document", "touched", "created_at", "quotes"),
    "rolls": ("state", "bets", "typists", "quotes"),
    "pages": ("text",),
}


def get_record_queryset(record_class: type[Record], campaign_id: int) -> QuerySet[Any]:
    model = record_class.orm_model
    lookup = {"pk" if model is Campaign else "campaign": campaign_id}
    return model._default_manager.filter(**lookup).order_by("pk")


@cache
def _list_required_references(record_class: type[Record], extra_field: str) -> list[Reference]:
    return [
        reference
        for reference in list_references(record_class)
        if reference.required or reference.field == extra_field
    ]


class RowSelection:
    """The rows that pass `visibility_filter`, if given, and whose parent rows are selected."""

    def __init__(self, snapshot: Snapshot, visibility_filter: VisibilityFilter | None) -> None:
        self.snapshot = snapshot
        self.campaign_id = snapshot.pk
        self.visibility_filter = visibility_filter
        self.selected_rows: dict[str, dict[int, str]] = defaultdict(dict)
        self._uids: dict[str, set[str]] = {}
        self._revisions: set[int] = set()

    def count_candidate_rows(self) -> dict[type[Record], int]:
        return {
            record_class: get_record_queryset(record_class, self.campaign_id).count()
            for record_class in RECORD_CLASSES
        }

    def iter_image_files(self) -> Iterator[tuple[str, ImageFile]]:
        """Yield the uid and the file of each selected image."""
        for row in self._iterate_rows(ImageRecord):
            if row.pk in self.selected_rows[ImageRecord.table]:
                yield row.uid, ImageFile(row.file.name)

    def select_rows(self) -> Iterator[None]:
        """Select the rows, yielding after each candidate so that the caller can report progress."""
        for record_class in RECORD_CLASSES:
            selected_uids = self.selected_rows[record_class.table]
            revision_fields = list_revision_fields(record_class)
            deferred_fields = _DEFERRED_FIELDS.get(record_class.table, ())
            for row in self._iterate_rows(record_class, *deferred_fields):
                if self._is_exportable(record_class, row) and self._is_visible(row):
                    selected_uids[row.id] = getattr(row, "uid", "")
                    for field_name in revision_fields:
                        self._revisions.add(getattr(row, field_name) or 0)
                yield
            self._uids[record_class.table] = set(selected_uids.values())

    def serialize_rows(self, record_class: type[Record]) -> Iterator[dict[str, Any]]:
        revision_fields = list_revision_fields(record_class)
        revisions = sorted(self._revisions - {0}) if revision_fields else []
        ranks = {revision: rank for rank, revision in enumerate(revisions, start=1)}
        references = list_references(record_class)
        timestamp_fields = list_timestamp_fields(record_class)
        selected_uids = self.selected_rows[record_class.table]
        for row in self._iterate_rows(record_class):
            if row.id not in selected_uids:
                continue
            if self.visibility_filter:
                self.visibility_filter.redact_row(row)
            line = record_class.serialize_row(row)
            for field_name in timestamp_fields:
                if line[field_name]:
                    line[field_name] = line[field_name].isoformat()
            for reference in references:
                line[reference.field] = self._resolve_reference(reference, row)
            for field_name in revision_fields:
                if line[field_name]:
                    line[field_name] = ranks[line[field_name]]
            if line.get("parent"):
                self._replace_missing_parent(line)
            if isinstance(row, Consequence) and self._is_truth_missing(row):
                line["audience"] = compute_truth_change_audience(row)
            if isinstance(row, Event) and self._is_quoted_source_missing(row):
                line["audience"] = intersect_audiences(row.audience, row.shown_to or GMS)
            if isinstance(row, Event):
                self._remove_missing_original(line["params"])
            if line.get("quotes"):
                viewer = self.visibility_filter.viewer if self.visibility_filter else None
                line = export_quotes(self.snapshot, viewer, line, self._uids)
            yield self._remove_missing_portrait(line)

    def _iterate_rows(self, record_class: type[Record], *deferred_fields: str) -> Iterator[Any]:
        queryset = get_record_queryset(record_class, self.campaign_id)
        return iterate_rows(queryset, deferred_fields)

    def _is_visible(self, row: Any) -> bool:
        return not self.visibility_filter or self.visibility_filter.can_view(row)

    def _resolve_reference(self, reference: Reference, row: Any) -> str | None:
        column_value = getattr(row, reference.column)
        if reference.is_foreign_key:
            return self.selected_rows[reference.table].get(column_value)
        return column_value if column_value in self._uids[reference.table] else None

    def _is_exportable(self, record_class: type[Record], row: Any) -> bool:
        """Return whether `row` is valid given the rows selected before it."""
        required_field = ""
        match record_class.table:
            case "images":
                return bool(row.file.storage.exists(row.file.name))
            case "events" if row.audience == NOBODY:
                return False
            case "events" if row.kind in SUBJECT_FIELD_BY_KIND:
                required_field = SUBJECT_FIELD_BY_KIND[row.kind]
            case "scene_truths" | "resolutions" if row.scene_id:
                required_field = "scene"
            case "consequences" if requires_character(row.state, row.trace):
                required_field = "character"
            case "world_dates" if row.page_id:
                required_field = "page"
            case "map_pins" if not any(
                row.target in self._uids[each] for each in PIN_TARGET_TABLES
            ):
                return False
            case "published":
                return row.subject in self._uids[get_subject_table(row.kind)]
        for reference in _list_required_references(record_class, required_field):
            if not self._resolve_reference(reference, row):
                return False
        return True

    def _replace_missing_parent(self, line: dict[str, Any]) -> None:
        """A removed parent is not exported: the event keeps its audience, and follows its scene."""
        source_kind, uid = parse_source_ref(line["parent"])
        if uid not in self._uids[TABLE_BY_SOURCE_KIND[source_kind]]:
            line["parent"] = build_source_ref(Scene, line["scene"]) if line["scene"] else ""
            line["logged_audience"] = line["audience"] if line["parent"] else ""

    def _remove_missing_original(self, params: dict[str, Any]) -> None:
        """A reply must not disclose that a post outside the export exists."""
        if params.get("reply_to") not in self._uids["events"]:
            params.pop("reply_to", None)

    def _is_quoted_source_missing(self, row: Event) -> bool:
        """An event whose scene or resolution is not exported stays with those who were shown it."""
        return any(
            uid and uid not in self._uids[TABLE_BY_SOURCE_KIND[source_kind]]
            for source_kind in Event.label.quoted_kinds
            for uid in [getattr(row, source_kind)]
        )

    def _is_truth_missing(self, row: Consequence) -> bool:
        return not row.character and row.truth not in self._uids["scene_truths"]

    def _remove_missing_portrait(self, line: dict[str, Any]) -> dict[str, Any]:
        """Remove a portrait whose image file is missing, since import would reject it."""
        if "document" in line and line["document"].get("portrait") not in self._uids["images"]:
            line["document"].pop("portrait", None)
        return line
