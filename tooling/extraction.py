"""Extracts translatable messages from Python files and templates, without GNU gettext."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parent.parent
SOURCE_DIRECTORIES = [
    "accounts",
    "api",
    "archive",
    "campaigns",
    "chat",
    "exports",
    "journal",
    "notifications",
    "packs",
    "realtime",
    "regard_site",
    "resolution",
    "rulesets",
    "search",
    "sheets",
    "table",
    "templates",
]
KEYWORDS = DEFAULT_KEYWORDS | {
    f"{name}_lazy": DEFAULT_KEYWORDS[name]
    for name in ("gettext", "ngettext", "pgettext", "npgettext")
}


def extract_messages(root: Path = ROOT) -> Catalog:
    """Extract all messages.

    Locations omit line numbers, so that moving code does not change the catalogue.
    """
    catalogue = Catalog()
    for path in _iter_source_files(root):
        location = (path.relative_to(root).as_posix(), 0)
        messages = extract("python", _read_as_python(path), KEYWORDS, comment_tags=["Translators:"])
        for _line, text, comments, context in messages:
            catalogue.add(text, locations=[location], auto_comments=comments, context=context)
    return catalogue


def _iter_source_files(root: Path) -> Iterator[Path]:
    for directory in SOURCE_DIRECTORIES:
        paths = (root / directory).rglob("*")
        yield from sorted(path for path in paths if path.suffix in {".py", ".html"})


def _read_as_python(path: Path) -> io.BytesIO:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        # Strip the template's indentation, which Python's tokenizer would reject.
        text = re.sub(r"(?m)^\s+", "", templatize(text))
    return io.BytesIO(text.encode())
