"""Writes a campaign's ZIP file incrementally, one line or image at a time."""

from collections.abc import Iterator
from itertools import accumulate, batched
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, get_latest_snapshot
from campaigns.visibility import Viewer
from exports.format import (
    FORMAT_VERSION,
    MANIFEST_FILENAME,
    RECORD_CLASSES,
    get_image_path,
    get_table_path,
)
from exports.format.campaign import ImageRecord
from exports.progress import ProgressCallback, ignore_progress
from exports.read_transaction import open_read_transaction
from exports.selectors.row_selection import RowSelection
from exports.selectors.visibility_filter import VisibilityFilter

_JSON_ENCODER = msgspec.json.Encoder(order="sorted")
# A third of the time of the default level, for a quarter more bytes.
COMPRESSION_LEVEL = 2
LINES_PER_WRITE = 50


def export_campaign(
    campaign_uid: str,
    file: IO[bytes],
    viewer: Viewer | None,
    on_progress: ProgressCallback = ignore_progress,
) -> None:
    """Write all that `viewer` can view to `file`. With `viewer=None`, export everything."""
    with open_read_transaction():
        _write_package(get_latest_snapshot(campaign_uid), viewer, file, on_progress)


def write_export(context: ViewContext, file: IO[bytes], on_progress: ProgressCallback) -> None:
    """The caller must have taken `context.snapshot` in a read transaction that is still open."""
    _write_package(context.snapshot, context.viewer, file, on_progress)


def _write_package(
    snapshot: Snapshot, viewer: Viewer | None, file: IO[bytes], on_progress: ProgressCallback
) -> None:
    visibility_filter = VisibilityFilter(ViewContext(snapshot, viewer)) if viewer else None
    selection = RowSelection(snapshot, visibility_filter)
    # One step to select each row, one to write it, and one more to copy each image.
    row_counts = selection.count_candidate_rows()
    step_count = 2 * sum(row_counts.values()) + row_counts[ImageRecord]
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=COMPRESSION_LEVEL) as archive:
        for completed_count in accumulate(_write_archive(archive, selection), initial=0):
            on_progress(completed_count / step_count)


def _write_archive(archive: ZipFile, selection: RowSelection) -> Iterator[int]:
    """Yield the number of steps completed since the previous yield."""
    yield from map(len, batched(selection.select_rows(), LINES_PER_WRITE, strict=False))
    with archive.open(MANIFEST_FILENAME, "w") as manifest:
        manifest.write(_JSON_ENCODER.encode_lines([_build_manifest(selection.visibility_filter)]))
    for record_class in RECORD_CLASSES:
        with archive.open(get_table_path(record_class), "w", force_zip64=True) as table:
            lines = selection.serialize_rows(record_class)
            for batch in batched(lines, LINES_PER_WRITE, strict=False):
                table.write(_JSON_ENCODER.encode_lines(batch))
                yield len(batch)
    for uid, image in selection.iter_image_files():
        # A default ZipInfo is stored uncompressed: WebP gains nothing from Deflate.
        with archive.open(ZipInfo(get_image_path(uid)), "w") as destination:
            destination.write(image.read_bytes())
        yield 1


def _build_manifest(visibility_filter: VisibilityFilter | None) -> dict[str, object]:
    if visibility_filter is None:
        return {"format": FORMAT_VERSION, "scope": "everything", "seat": None}
    return {
        "format": FORMAT_VERSION,
        "scope": "gm" if visibility_filter.is_gm else "seat",
        "seat": visibility_filter.viewer.seat_uid,
    }
