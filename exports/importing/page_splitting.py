"""Splits a note that exceeds one page into consecutive parts."""

from campaigns import markdown
from journal.limits import MAX_PAGE_LENGTH

# Leaves room in each part for later edits.
MAX_PART_LENGTH = MAX_PAGE_LENGTH * 3 // 4
# In order of preference.
_SEPARATORS = ("\n# ", "\n## ", "\n### ", "\n\n", "\n")
_SEARCH_WINDOW_LENGTH = MAX_PART_LENGTH // 10


def split_into_pages(source: str) -> list[str]:
    """Return no part if one line, comment or code block is too long for a page."""
    parts: list[str] = []
    while len(source) > (MAX_PART_LENGTH if parts else MAX_PAGE_LENGTH):
        if not (offset := _find_split_offset(source)):
            return []
        parts.append(source[:offset].rstrip())
        source = source[offset:].lstrip("\n")
    return [*parts, source]


def _find_split_offset(source: str) -> int | None:
    for separator in _SEPARATORS:
        for end in range(MAX_PART_LENGTH, _SEARCH_WINDOW_LENGTH, -_SEARCH_WINDOW_LENGTH):
            offset = source.rfind(separator, end - _SEARCH_WINDOW_LENGTH, end)
            if offset > 0 and _ends_outside_comment_and_code(source[:offset]):
                return offset
    return None


def _ends_outside_comment_and_code(source: str) -> bool:
    """A split inside either would turn a GM's comment in the next part into visible text."""
    text, _comments = markdown.split_comments(f"{source}\n%%\0%%")
    return "\0" not in text
