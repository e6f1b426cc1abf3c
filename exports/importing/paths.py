"""The conventions of file names in Obsidian, Docusaurus, Notion and this site's vault."""

import hashlib
import re
from base64 import b32encode
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from campaigns.models.campaign import UID_LENGTH

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".txt")
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".avif", ".heic", ".heif")
INDEX_STEMS = ("index", "_index", "readme")
# Besides every name that starts with a dot, such as `.obsidian` and `.git`.
IGNORED_NAMES = ("__macosx", "node_modules", "thumbs.db", "desktop.ini")

_NOTION_ID_PATTERN = re.compile(r"[ -]([0-9a-f]{32})(?=(?:_all)?$)")


def is_ignored_name(name: str) -> bool:
    # Word names its lock files "~$…".
    return name.startswith((".", "~$")) or name.casefold() in IGNORED_NAMES


def get_suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def is_index_path(path: str) -> bool:
    return PurePosixPath(path).stem.casefold() in INDEX_STEMS


def find_notion_id(path: str) -> str:
    match = _NOTION_ID_PATTERN.search(PurePosixPath(path).stem)
    return match[1] if match else ""


def strip_notion_id(name: str) -> str:
    return _NOTION_ID_PATTERN.sub("", name)


def get_display_name(path: str) -> str:
    """Return the file's stem or, for `name/index.md`, the name of its directory."""
    file = PurePosixPath(path)
    return strip_notion_id((is_index_path(path) and file.parent.name) or file.stem)


def build_source_key(path: str) -> str:
    """Identify a file across imports. Each Notion export has another root, but the same ids."""
    if notion_id := find_notion_id(path):
        return f"{notion_id}{PurePosixPath(path).name.rpartition(notion_id)[2]}"
    return path


def count_shared_names(*name_lists: Sequence[str]) -> int:
    """Return how many leading names all of `name_lists` have in common."""
    columns = zip(*name_lists, strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, columns)))


def derive_uid(identity: bytes) -> str:
    """Return the same uid for the same `identity`, so that a second import finds the row."""
    return b32encode(hashlib.blake2s(identity).digest()).decode().lower()[:UID_LENGTH]
