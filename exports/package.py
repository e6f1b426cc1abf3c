"""Reads an untrusted ZIP file with size limits. No member is extracted under its own name."""

import codecs
import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError
from exports.format import MANIFEST_FILENAME
from exports.progress import ProgressCallback

MEGABYTE = 1024 * 1024
MAX_PACKAGE_MB = 500
MAX_LINE_MB = 32

_CORRUPT_ZIP_ERRORS = (
    BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
)
_ENCRYPTED_FLAG = 0x1


class _BoundedReader(io.BufferedReader):
    """Limits the size of one read: `ZipFile` loads the whole central directory into memory."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > MAX_LINE_MB * MEGABYTE:
            raise CommandRejectedError(_("This archive lists more files than a campaign can have."))
        return super().read(size)


class PackageReader:
    def __init__(self, archive: ZipFile, limit_mb: int, on_progress: ProgressCallback) -> None:
        if sum(member.file_size for member in archive.infolist()) > limit_mb * MEGABYTE:
            raise CommandRejectedError(
                _("This archive unpacks past the limit of %d MB.") % limit_mb
            )
        self._archive = archive
        self._on_progress = on_progress
        self._members = _strip_root_directory(_index_members(archive))
        self._total_bytes = sum(member.file_size for member in self._members.values())
        self._bytes_read = 0

    def get_member_size(self, name: str) -> int:
        return self._require_member(name).file_size

    def read_member(self, name: str, limit_mb: int) -> bytes:
        if self.get_member_size(name) > limit_mb * MEGABYTE:
            message = _("%(file)s is past the limit of %(limit)d MB.")
            raise CommandRejectedError(message % {"file": name, "limit": limit_mb})
        with reject_corrupt_zip(), self._archive.open(self._require_member(name)) as file:
            return self._track_progress(file.read(limit_mb * MEGABYTE))

    def read_lines(self, name: str) -> Iterator[tuple[int, bytes]]:
        """Yield the line number and content of each non-blank line of the member `name`."""
        max_line_bytes = MAX_LINE_MB * MEGABYTE
        with (
            reject_corrupt_zip(),
            io.BufferedReader(self._archive.open(self._require_member(name))) as file,  # type: ignore[type-var]
        ):
            lines = iter(lambda: file.readline(max_line_bytes), b"")
            for line_number, line in enumerate(lines, start=1):
                if len(line) == max_line_bytes:
                    message = _("%(file)s has a line past the limit of %(limit)d MB.")
                    raise CommandRejectedError(message % {"file": name, "limit": MAX_LINE_MB})
                if text := self._track_progress(line).removeprefix(codecs.BOM_UTF8).strip():
                    yield line_number, text

    def _require_member(self, name: str) -> ZipInfo:
        if name not in self._members:
            raise CommandRejectedError(_("%(file)s is missing from this archive.") % {"file": name})
        member = self._members[name]
        validate_member_encoding(member)
        return member

    def _track_progress(self, data: bytes) -> bytes:
        self._bytes_read += len(data)
        self._on_progress(self._bytes_read / max(self._total_bytes, self._bytes_read, 1))
        return data


@contextmanager
def open_package(
    path: Path, limit_mb: int, on_progress: ProgressCallback
) -> Iterator[PackageReader]:
    validate_package_size(path.stat().st_size, limit_mb)
    with open_zip(path) as archive:
        yield PackageReader(archive, limit_mb, on_progress)


@contextmanager
def open_zip(path: Path) -> Iterator[ZipFile]:
    with _BoundedReader(io.FileIO(path)) as file:
        with reject_corrupt_zip():
            archive = ZipFile(file)
        yield archive


def validate_member_encoding(member: ZipInfo) -> None:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise CommandRejectedError(_("This archive has a password. Zip it again without one."))
    # `zipfile` does not bound the decompressed size of one read for the other methods.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise CommandRejectedError(
            _("This archive is compressed in a rare way. Zip it again with Deflate.")
        )


def validate_member_path(name: str) -> str:
    """Return `name` with "/" separators, or reject it if it leaves the archive."""
    # `PureWindowsPath` handles both separators, and drive letters.
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts:
        message = _("The path “%(path)s” leaves the archive.")
        raise CommandRejectedError(message % {"path": name[:200]})
    return path.as_posix()


def validate_package_size(size: int, limit_mb: int = MAX_PACKAGE_MB) -> None:
    if size > limit_mb * MEGABYTE:
        raise CommandRejectedError(_("This file is past the limit of %d MB.") % limit_mb)


@contextmanager
def reject_corrupt_zip() -> Iterator[None]:
    try:
        yield
    except _CORRUPT_ZIP_ERRORS as error:
        message = _("This file is cut off, damaged or not a ZIP. Copy or export it again.")
        raise CommandRejectedError(message) from error


def _index_members(archive: ZipFile) -> dict[str, ZipInfo]:
    members: dict[str, ZipInfo] = {}
    for member in archive.infolist():
        if members.setdefault(validate_member_path(member.filename), member) is not member:
            raise CommandRejectedError(
                _("The path “%(path)s” is repeated.") % {"path": member.filename[:200]}
            )
    return members


def _strip_root_directory(members: dict[str, ZipInfo]) -> dict[str, ZipInfo]:
    """Key `members` by path relative to the manifest, as zipping again may add a directory."""
    roots = [
        name.removesuffix(MANIFEST_FILENAME)
        for name in members
        if f"/{name}".endswith(f"/{MANIFEST_FILENAME}")
    ]
    if not roots:
        raise CommandRejectedError(
            _("This ZIP is not a campaign’s export: it has no manifest.json.")
        )
    if len(roots) > 1:
        raise CommandRejectedError(_("This ZIP holds several exports. Import one at a time."))
    (root,) = roots
    return {
        name.removeprefix(root): member for name, member in members.items() if name.startswith(root)
    }


def has_zip_member(path: Path, name: str) -> bool:
    try:
        with ZipFile(path) as archive:
            return name in archive.namelist()
    except _CORRUPT_ZIP_ERRORS:
        return False
