"""Converts user titles to file names valid on Windows, macOS and Linux, and in Obsidian links."""

import re
import unicodedata
from collections import Counter

from django.utils.translation import gettext as _

# File systems allow 255 bytes, and macOS stores accented characters in more bytes (NFD).
MAX_FILE_NAME_BYTES = 100

_FORBIDDEN_CHARACTER_PATTERN = re.compile(r'[\\/:*?"<>|#^\[\]%`\x00-\x1f\x7f]')
_WINDOWS_DEVICE_PATTERN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)


def sanitize_file_name(title: str) -> str:
    name = _FORBIDDEN_CHARACTER_PATTERN.sub(" ", unicodedata.normalize("NFC", title))
    name = " ".join(name.split()).lstrip(". ")
    name = name.encode()[:MAX_FILE_NAME_BYTES].decode(errors="ignore").rstrip(". ")
    if _WINDOWS_DEVICE_PATTERN.match(name):
        return f"_{name}"
    return name or _("Untitled")


class PathAllocator:
    """Allocates note paths that are unique even on a case-insensitive file system."""

    def __init__(self) -> None:
        self._path_counts: Counter[str] = Counter()

    def allocate_path(self, directory: str, title: str, folder: str = "") -> str:
        """`folder` is a path of subdirectories of `directory`."""
        names = [directory, *filter(None, folder.split("/")), title]
        path = stem = "/".join(map(sanitize_file_name, names))
        while self._path_counts[path.casefold()]:
            self._path_counts[stem.casefold()] += 1
            path = f"{stem} ({self._path_counts[stem.casefold()]})"
        self._path_counts[path.casefold()] += 1
        return f"{path}.md"
