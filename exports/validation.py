"""Parses and validates an export's records, and rejects the file at the first error."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from typing import NamedTuple

import PIL.Image
from django.conf import settings
from django.utils.translation import gettext as _
from pydantic import BaseModel, StrictInt, ValidationError
from pydantic_core import ErrorDetails

from campaigns import image_encoding
from campaigns.commands import CommandRejectedError
from campaigns.label_upgrade import LabelUpgrade
from exports.format import (
    FORMAT_VERSION,
    MANIFEST_FILENAME,
    Manifest,
    format_1,
    get_image_path,
    get_table_path,
    list_record_classes,
)
from exports.format.campaign import CampaignRecord, ImageRecord
from exports.format.events import EventRecord
from exports.format.record import Record, RecordWithUid
from exports.format.validation_state import ValidationState
from exports.package import MEGABYTE, PackageReader
from rulesets import engine
from rulesets.presentation.error_messages import format_rules_error

MAX_LINE_COUNT = 1_000_000

_ESCAPE_PATTERN = re.compile(rb"\\(?:u0000|.)")
_LINE_ERRORS = (CommandRejectedError, ValidationError, engine.RulesError)


class ParsedLine(NamedTuple):
    record: Record
    byte_count: int


class _ManifestVersion(BaseModel):
    """The only manifest field that every format version has."""

    format: StrictInt


def read_manifest(package: PackageReader) -> Manifest:
    text = package.read_member(MANIFEST_FILENAME, limit_mb=1).removeprefix(codecs.BOM_UTF8)
    with _add_error_location(MANIFEST_FILENAME, 1):
        if (version := _ManifestVersion.model_validate_json(text).format) > FORMAT_VERSION:
            message = _(
                "This export is in format %(theirs)d, which is newer than this site’s "
                "format %(ours)d. Upgrade the site, then import it again."
            )
            raise CommandRejectedError(message % {"theirs": version, "ours": FORMAT_VERSION})
        return Manifest.model_validate_json(text)


def iter_tables(package: PackageReader) -> Iterator[tuple[type[Record], Iterator[ParsedLine]]]:
    """Yield each table's valid lines. Consume them all: the last checks follow the last table."""
    validation_state = ValidationState()
    format_version = read_manifest(package).format
    if format_version == 1:
        validation_state.label_upgrade = _prepare_label_upgrade(package)
    validation_state.expect_marker("campaign", _("campaign.jsonl is empty."))
    for record_class in list_record_classes(format_version):
        lines = _iter_valid_lines(package, record_class, validation_state)
        if record_class is ImageRecord:
            lines = _validate_image_quota(package, lines)
        yield record_class, lines
        if record_class is CampaignRecord:
            validation_state.validate_expected_markers()
            validation_state.expect_marker("gm", _("This campaign has no GM’s seat."))
    validation_state.validate_expected_markers()


def _iter_valid_lines(
    package: PackageReader, record_class: type[Record], validation_state: ValidationState
) -> Iterator[ParsedLine]:
    path = get_table_path(record_class)
    for line_number, line in package.read_lines(path):
        try:
            record = _parse_line(record_class, line_number, line, validation_state)
        except _LINE_ERRORS as error:
            raise _build_line_error(error, path, line_number) from error
        yield ParsedLine(record, len(line))


def _prepare_label_upgrade(package: PackageReader) -> LabelUpgrade:
    """Read the events ahead, because a resolution's audience derives from them."""
    upgrade = LabelUpgrade()
    path = get_table_path(EventRecord)
    for line_number, line in islice(package.read_lines(path), MAX_LINE_COUNT):
        with _add_error_location(path, line_number):
            upgrade.add_closing_event(dict(format_1.EventLine.model_validate_json(line)))
    return upgrade


def _parse_line(
    record_class: type[Record], line_number: int, line: bytes, validation_state: ValidationState
) -> Record:
    if line_number > MAX_LINE_COUNT:
        raise CommandRejectedError(_("A table has %d lines at most.") % MAX_LINE_COUNT)
    if b"\0" in line or (rb"\u0000" in line and rb"\u0000" in _ESCAPE_PATTERN.findall(line)):
        raise CommandRejectedError(_("It holds a NUL character, which no text may."))
    if validation_state.label_upgrade:
        line = format_1.upgrade_line(validation_state.label_upgrade, record_class.table, line)
    record = record_class.model_validate_json(line, context=validation_state)
    if isinstance(record, RecordWithUid):
        validation_state.register_uid(record_class.table, record.uid)
    record.validate_integrity(validation_state)
    return record


def _validate_image_quota(
    package: PackageReader, lines: Iterator[ParsedLine]
) -> Iterator[ParsedLine]:
    """Yield `lines` once all of them are counted, so that no image is stored past the quota."""
    all_lines = list(lines)
    image_uids = [line.record.uid for line in all_lines if isinstance(line.record, ImageRecord)]
    total_bytes = sum(package.get_member_size(get_image_path(uid)) for uid in image_uids)
    if total_bytes > settings.CAMPAIGN_QUOTA_MB * MEGABYTE:
        message = _("The images of this archive are past a campaign’s quota of %d MB.")
        raise CommandRejectedError(message % settings.CAMPAIGN_QUOTA_MB)
    yield from all_lines


def read_image(package: PackageReader, image_uid: str) -> image_encoding.EncodedImage:
    """Return the image's bytes unchanged, since re-encoding WebP is lossy."""
    webp = package.read_member(get_image_path(image_uid), image_encoding.MAX_STORED_MEGABYTES)
    message_params = {"file": get_image_path(image_uid)}
    try:
        with PIL.Image.open(BytesIO(webp), formats=["WEBP"]) as image:
            if image.width * image.height > image_encoding.MAX_STORED_PIXEL_COUNT:
                raise CommandRejectedError(
                    _("%(file)s has more pixels than a stored image may.") % message_params
                )
            image.load()
            return image_encoding.EncodedImage(webp, *image.size)
    except (OSError, EOFError, ValueError, PIL.Image.DecompressionBombError) as error:
        message = _("%(file)s is not a whole WebP image.")
        raise CommandRejectedError(message % message_params) from error


@contextmanager
def _add_error_location(filename: str, line_number: int) -> Iterator[None]:
    try:
        yield
    except _LINE_ERRORS as error:
        raise _build_line_error(error, filename, line_number) from error


def _build_line_error(
    error: CommandRejectedError | ValidationError | engine.RulesError,
    filename: str,
    line_number: int,
) -> CommandRejectedError:
    message = _("%(file)s, line %(line)d: %(problem)s")
    message_params = {"file": filename, "line": line_number, "problem": _format_error(error)}
    return CommandRejectedError(message % message_params)


def _format_error(error: CommandRejectedError | ValidationError | engine.RulesError) -> str:
    if isinstance(error, ValidationError):
        return _format_validation_error(error.errors()[0])
    return error.message if isinstance(error, CommandRejectedError) else format_rules_error(error)


def _format_validation_error(error: ErrorDetails) -> str:
    value = error["input"]
    message_params = {
        "key": ".".join(map(str, error["loc"]))[:120],
        "value": "NaN" if value != value else repr(value)[:60],
        "detail": error["msg"][:200],
    }
    match error["type"]:
        case "json_invalid":
            return _("It is cut off, or is not JSON in UTF-8 (%(detail)s).") % message_params
        case "missing":
            return _("“%(key)s” is missing.") % message_params
        case "extra_forbidden" | "unexpected_keyword_argument":
            return _("“%(key)s” is an unknown key.") % message_params
    return _("“%(key)s” cannot be %(value)s (%(detail)s).") % message_params
