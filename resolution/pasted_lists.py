"""Splits a pasted list into its items."""

import re

from sheets.document.markdown.blocks import BULLET_PATTERN
from sheets.document.text import normalize_line

_CHECKBOX_PATTERN = re.compile(r"^(?:\[[ xX]\]|[☐☑☒])(?: |$)")
_RULE_PATTERN = re.compile(r"[-*_=]{3,}")


def parse_list_items(text: str) -> list[str]:
    """Return the lines of `text` without bullets, numbers, checkboxes, rules and blank lines."""
    lines = map(normalize_line, text.splitlines())
    items = (_strip_marker(line) for line in lines if not _RULE_PATTERN.fullmatch(line))
    return [item for item in items if item]


def _strip_marker(line: str) -> str:
    # The trailing space makes the pattern match a marker with no text, such as "3.".
    match = BULLET_PATTERN.fullmatch(f"{line} ")
    return _CHECKBOX_PATTERN.sub("", match[1] if match else line).strip()
