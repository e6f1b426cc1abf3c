"""Records of earlier imports of files, which let the same files update the campaign again."""

from typing import Annotated, Literal

from pydantic import Field

from campaigns.value_types import Uid
from exports.format.field_types import SeatUid, Timestamp, Title, UidReference
from exports.format.record import RecordWithUid
from exports.import_report import Report
from exports.models import ImportedItem, ImportRun


class ImportRunRecord(RecordWithUid):
    """One import of files, with its report. Ordered oldest first."""

    table = "imports"
    orm_model = ImportRun
    first_format_version = 2

    name: Title
    folder: Title
    seat: SeatUid
    state: Literal["running", "done", "undone"]
    created_at: Timestamp
    updated_at: Timestamp
    choices: dict[str, Literal["page", "sheet", "session", "skip"]]
    files: dict[str, tuple[str, str]] = {}
    """The path and the content digest of each key of `choices`."""
    report: Report


class ImportedItemRecord(RecordWithUid):
    """One write of an import. Its target may have been deleted since."""

    table = "imported_items"
    orm_model = ImportedItem
    first_format_version = 2

    run: Annotated[str, UidReference("imports")]
    kind: Literal["page", "sheet", "session", "posts", "image", "seat"]
    source: str
    target: Uid
    is_new: bool
    version: Annotated[str, Field(pattern=r"^[a-z0-9]{0,10}$")]
    base: str
    previous: dict[str, str]
