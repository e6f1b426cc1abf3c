"""Lists the files of a directory, an upload or a ZIP, within the import's limits.

Content is copied to numbered files in the staging directory, so no given path is ever written to.
"""

import re
import shutil
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO
from zipfile import ZipInfo

from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError
from exports import package
from exports.importing.paths import get_suffix, is_ignored_name

MAX_FILE_COUNT = 10_000
MAX_DIRECTORY_DEPTH = 20
MAX_PATH_LENGTH = 1000
# Notion puts a ZIP inside its ZIP.
MAX_ARCHIVE_DEPTH = 2

_UTF8_NAME_FLAG = 0x800
# What a browser appends to a second download of the same name.
_COPY_NUMBER_PATTERN = re.compile(r" ?\(\d+\)$")
_UNSTORABLE_PATTERN = re.compile(r"[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True)
class SourceFile:
    # Relative, with "/" separators.
    path: str
    location: Path
    size: int


def normalize_path(raw_path: str) -> str | None:
    """Return `raw_path` in the form of `SourceFile.path`, or None if the import ignores it."""
    path = unicodedata.normalize("NFC", _UNSTORABLE_PATTERN.sub("\ufffd", raw_path))
    parts = PurePosixPath(package.validate_member_path(path)).parts
    if not parts or any(map(is_ignored_name, parts)):
        return None
    if len(parts) > MAX_DIRECTORY_DEPTH + 1 or len(path) > MAX_PATH_LENGTH:
        message = _("“%(path)s” is past the limit of %(depth)d folders or %(length)d characters.")
        limits = {"depth": MAX_DIRECTORY_DEPTH, "length": MAX_PATH_LENGTH}
        raise CommandRejectedError(message % {"path": path[:200], **limits})
    return "/".join(parts)


def validate_totals(file_count: int, byte_count: int, limit_mb: int) -> None:
    if file_count > MAX_FILE_COUNT:
        raise CommandRejectedError(_("An import may hold %d files at most.") % MAX_FILE_COUNT)
    if byte_count > limit_mb * package.MEGABYTE:
        raise CommandRejectedError(
            _("These files are past the limit of %d MB, once unpacked.") % limit_mb
        )


def list_directory_files(directory: Path, limit_mb: int) -> list[SourceFile]:
    """Symbolic links are not followed, because they can leave `directory`."""
    directory = directory.resolve()
    root_name = directory.name.lstrip(".")
    files: list[SourceFile] = []
    byte_count = 0
    for parent, directory_names, file_names in directory.walk(on_error=_raise_error):
        directory_names[:] = [name for name in directory_names if not is_ignored_name(name)]
        for name in file_names:
            location = parent / name
            path = normalize_path(
                PurePosixPath(root_name, location.relative_to(directory)).as_posix()
            )
            if path and location.is_file(follow_symlinks=False):
                files.append(SourceFile(path, location, location.stat().st_size))
                byte_count += files[-1].size
                validate_totals(len(files), byte_count, limit_mb)
    return files


def split_upload(
    upload: Path, entries: Sequence[tuple[str, int]], staging_directory: Path
) -> list[SourceFile]:
    """`upload` is the concatenation of `entries`, each a path and a size."""
    if upload.stat().st_size != sum(size for _path, size in entries):
        raise CommandRejectedError(_("Part of the file was lost on the way. Start again."))
    files = []
    with upload.open("rb") as source:
        for number, (raw_path, size) in enumerate(entries):
            location = staging_directory / f"{number}.upload"
            with location.open("wb") as destination:
                _copy_bytes(source, destination, size)
            if path := normalize_path(raw_path):
                files.append(SourceFile(path, location, size))
    return files


class Unpacker:
    def __init__(self, staging_directory: Path, limit_mb: int) -> None:
        self._limit_mb = limit_mb
        self._locations = (staging_directory / f"{number}.member" for number in count())
        self._file_count = self._byte_count = 0

    def expand_archives(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        """Replace each ZIP that was selected by itself, and not inside a directory."""
        expanded_files = []
        for file in files:
            if "/" not in file.path and get_suffix(file.path) == ".zip":
                expanded_files += self._expand_archive(file, depth=1)
            else:
                self._reserve_capacity(1, file.size)
                expanded_files.append(file)
        _reject_repeated_paths(expanded_files)
        return expanded_files

    def _expand_archive(self, archive_file: SourceFile, depth: int) -> list[SourceFile]:
        files = list(self._extract_members(archive_file.location))
        if files and all(get_suffix(file.path) == ".zip" for file in files):
            if depth == MAX_ARCHIVE_DEPTH:
                raise CommandRejectedError(
                    _("ZIP files may be nested %d deep at most.") % MAX_ARCHIVE_DEPTH
                )
            return [inner for file in files for inner in self._expand_archive(file, depth + 1)]
        roots = {file.path.partition("/")[0] if "/" in file.path else "" for file in files}
        if len(roots) == 1 and "" not in roots:
            return files
        # A ZIP of a directory's content gets the same paths as the directory.
        root = _COPY_NUMBER_PATTERN.sub("", PureWindowsPath(archive_file.path).stem) or "zip"
        return [SourceFile(f"{root}/{file.path}", file.location, file.size) for file in files]

    def _extract_members(self, location: Path) -> Iterator[SourceFile]:
        with package.open_zip(location) as archive:
            members = [
                (path, member)
                for member in archive.infolist()
                if (path := normalize_path(_decode_member_name(member))) and not member.is_dir()
            ]
            # `zipfile` returns no more than a member's declared size.
            self._reserve_capacity(len(members), sum(member.file_size for _path, member in members))
            for path, member in members:
                package.validate_member_encoding(member)
                file = SourceFile(path, next(self._locations), member.file_size)
                with (
                    file.location.open("wb") as destination,
                    package.reject_corrupt_zip(),
                    archive.open(member) as source,
                ):
                    shutil.copyfileobj(source, destination)
                yield file

    def _reserve_capacity(self, file_count: int, byte_count: int) -> None:
        self._file_count += file_count
        self._byte_count += byte_count
        validate_totals(self._file_count, self._byte_count, self._limit_mb)


def _decode_member_name(member: ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so."""
    if not member.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _copy_bytes(source: IO[bytes], destination: IO[bytes], byte_count: int) -> None:
    for offset in range(0, byte_count, package.MEGABYTE):
        destination.write(source.read(min(package.MEGABYTE, byte_count - offset)))


def _reject_repeated_paths(files: Sequence[SourceFile]) -> None:
    paths = set()
    for file in files:
        if file.path in paths:
            message = _("The path “%(path)s” is repeated.")
            raise CommandRejectedError(message % {"path": file.path[:200]})
        paths.add(file.path)


def _raise_error(error: OSError) -> None:
    raise error
