"""Creates a new campaign from an export file.

One long transaction would block every campaign on SQLite. So rows are validated and inserted in
short transactions while the campaign is marked as deleted and has no users, and the last one
activates it. A failed import is purged immediately; after a crash, the periodic purge removes it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.files.base import ContentFile

from accounts.models import User
from campaigns.choices import Role
from campaigns.models import Campaign, Image, Seat
from campaigns.visibility import TABLE
from campaigns.write_tracking import allow_untracked_writes
from exports import validation
from exports.format import RECORD_CLASSES
from exports.format.campaign import CampaignRecord, ImageRecord
from exports.format.record import Record, Reference, list_references, list_revision_fields
from exports.format.sheets import CharacterRecord
from exports.package import MAX_PACKAGE_MB, PackageReader, open_package
from exports.progress import ProgressCallback, ignore_progress
from exports.purge import ImportLeaseThrottle, compute_pending_deletion_time, purge_campaign
from exports.raw_rows import RowInserter
from exports.selectors.row_selection import get_record_queryset
from exports.throttling import WriteThrottle
from exports.validation import ParsedLine
from journal.image_backfill import backfill_page_images
from resolution.quote_backfill import backfill_quotes
from search.indexing import upsert_entries
from search.rebuilding import iter_index_entries
from sheets.models import Character

# What a row costs to insert, whatever its length, in bytes of text of the same cost.
ROW_OVERHEAD_BYTES = 2000

_FOREIGN_KEY_TARGET_TABLES = {
    reference.table
    for record_class in RECORD_CLASSES
    for reference in list_references(record_class)
    if reference.is_foreign_key
}


@allow_untracked_writes()
def import_campaign(
    path: Path,
    gm_user: User | None,
    on_progress: ProgressCallback = ignore_progress,
    limit_mb: int = MAX_PACKAGE_MB,
) -> Seat:
    """Import `path` and return a GM seat, assigned to `gm_user` if given.

    Raises `CommandRejectedError` if the file is invalid.
    """
    with open_package(path, limit_mb, on_progress) as package:
        manifest = validation.read_manifest(package)
        importer = _CampaignImporter(package)
        try:
            for record_class, lines in validation.iter_tables(package):
                importer.import_table(record_class, lines)
            if manifest.format == 1:
                backfill_quotes(apps, importer.campaign.pk, importer.throttle.open_transaction)
                backfill_page_images(apps, importer.campaign.pk, audience=TABLE)
            importer.index_rows()
            return importer.activate_campaign(manifest.seat, gm_user)
        except BaseException:
            if importer.campaign.pk:
                purge_campaign(importer.campaign)
            raise


class _CampaignImporter:
    def __init__(self, package: PackageReader) -> None:
        self.package = package
        self.campaign = Campaign()
        self.primary_keys: dict[str, dict[str, int]] = defaultdict(dict)
        self.revision = 0
        self.throttle = WriteThrottle()

    def import_table(self, record_class: type[Record], lines: Iterator[ParsedLine]) -> None:
        if record_class is CampaignRecord:
            for line in lines:
                self._create_campaign(line.record)
            return
        inserter = RowInserter(record_class.orm_model)
        references = list_references(record_class)
        for batch in self.throttle.iter_batches(lines, _estimate_line_cost):
            rows = [
                inserter.encode_row(self._build_columns(line.record, references)) for line in batch
            ]
            with self.throttle.open_transaction():
                inserter.insert_rows(rows)
            if record_class is CharacterRecord:
                self._load_primary_keys(record_class)
                self._link_character_players([line.record for line in batch])
        if record_class.table in _FOREIGN_KEY_TARGET_TABLES:
            self._load_primary_keys(record_class)

    def index_rows(self) -> None:
        entries = iter_index_entries(self.campaign.pk)
        for batch in self.throttle.iter_batches(entries, lambda entry: len(entry[1])):
            with self.throttle.open_transaction():
                upsert_entries(self.campaign.pk, dict(batch))

    def activate_campaign(self, exporter_seat_uid: str | None, gm_user: User | None) -> Seat:
        """Make the exporter's seat a GM and return it. Without one, return the first GM's."""
        active_seats = Seat.objects.filter(campaign=self.campaign, removed_at=None)
        exporter_seat = active_seats.filter(uid=exporter_seat_uid or "").first()
        seat = exporter_seat or active_seats.filter(role=Role.GM).earliest("pk")
        with self.throttle.open_transaction():
            seat.role = Role.GM
            seat.save(update_fields=["role"])
            self.campaign.deleted_at = None
            self.campaign.revision = self.revision
            self.campaign.save(update_fields=["deleted_at", "revision"])
            if gm_user:
                seat.holders.add(gm_user)
        return seat

    def _load_primary_keys(self, record_class: type[Record]) -> None:
        primary_keys = self.primary_keys[record_class.table]
        rows = get_record_queryset(record_class, self.campaign.pk)
        new_rows = rows.filter(pk__gt=next(reversed(primary_keys.values()), 0))
        primary_keys.update(new_rows.values_list("uid", "pk"))

    def _create_campaign(self, record: Record) -> None:
        deleted_at = compute_pending_deletion_time()
        with self.throttle.open_transaction():
            self.campaign = Campaign.objects.create(
                **record.build_column_values(), deleted_at=deleted_at
            )
        self.throttle = ImportLeaseThrottle(self.campaign)

    def _build_columns(self, record: Record, references: Sequence[Reference]) -> dict[str, Any]:
        columns = record.build_column_values()
        columns["campaign_id"] = self.campaign.id
        for reference in references:
            uid = getattr(record, reference.field)
            if reference.is_foreign_key:
                columns[reference.column] = self.primary_keys[reference.table].get(uid)
            else:
                columns[reference.column] = uid or ""
        for field_name in list_revision_fields(type(record)):
            self.revision = max(self.revision, columns[field_name] or 0)
        if type(record) is ImageRecord:
            columns |= self._save_image_file(record.uid)
        return columns

    def _save_image_file(self, uid: str) -> dict[str, Any]:
        """Return the columns that describe the file."""
        image = validation.read_image(self.package, uid)
        file = Image(campaign=self.campaign, uid=uid).file
        file.save("picture.webp", ContentFile(image.webp), save=False)
        return {
            "file": file.name,
            "width": image.width,
            "height": image.height,
            "size": len(image.webp),
        }

    def _link_character_players(self, records: list[Record]) -> None:
        through_model: Any = Character.players.through
        links = [
            through_model(
                character_id=self.primary_keys["characters"][record.uid],
                seat_id=self.primary_keys["seats"][seat_uid],
            )
            for record in records
            if isinstance(record, CharacterRecord)
            for seat_uid in set(record.players)
        ]
        with self.throttle.open_transaction():
            through_model.objects.bulk_create(links)


def _estimate_line_cost(line: ParsedLine) -> int:
    return line.byte_count + ROW_OVERHEAD_BYTES
