"""Rewrites the quotes of an exported line for its viewer and for the sources in the file."""

from collections.abc import Mapping
from typing import Any

from campaigns.cache import Snapshot
from campaigns.value_types import Quote, StoredQuote
from campaigns.visibility import GMS, TABLE, Viewer
from campaigns.visibility.quotes import apply_masks, parse_quote_references, resolve_quotes
from campaigns.visibility.sources import DELETED_SOURCE_KIND, get_source_audience, parse_source_ref
from exports.format.events import TABLE_BY_SOURCE_KIND
from sheets.quotes import ENTRY_SOURCE_KIND

_EXPORTED_SOURCE_TABLES = TABLE_BY_SOURCE_KIND | {"event": "events"}


def export_quotes(
    snapshot: Snapshot, viewer: Viewer | None, line: dict[str, Any], uids: Mapping[str, set[str]]
) -> dict[str, Any]:
    """`uids` are those of the exported rows, by table. A mask is exported as plain text."""
    quotes = parse_quote_references(line["quotes"])
    masks = resolve_quotes(snapshot, viewer, quotes) if viewer else {}
    masked_paths = {quote.path for quote in masks}
    if masks:
        line = apply_masks(line, quotes, {quote: str(mask) for quote, mask in masks.items()})
    if masks and "truth" in line:
        line |= {"truth": "", "sheet": None}
    line["quotes"] = [
        StoredQuote(
            path=_shift_line_index(quote.path, masked_paths) if masks else quote.path,
            source=_export_source_ref(snapshot, viewer, quote, uids),
            shown_to=quote.shown_to,
        )
        for quote in quotes
        if quote.path not in masked_paths
    ]
    return line


def _shift_line_index(path: str, masked_paths: set[str]) -> str:
    """Account for the omitted lines before `path`, if it is a line of a text."""
    column, _dot, index = path.partition(".")
    if not index.isdecimal():
        return path
    retained_count = sum(f"{column}.{earlier}" not in masked_paths for earlier in range(int(index)))
    return f"{column}.{retained_count}"


def _export_source_ref(
    snapshot: Snapshot, viewer: Viewer | None, quote: Quote, uids: Mapping[str, set[str]]
) -> str:
    kind, key = parse_source_ref(quote.source_ref)
    if not key or kind == DELETED_SOURCE_KIND:
        return quote.source_ref
    if kind == ENTRY_SOURCE_KIND:
        if not viewer or viewer.can_view(GMS):
            return quote.source_ref
    elif key in uids[_EXPORTED_SOURCE_TABLES[kind]]:
        return quote.source_ref
    audience = get_source_audience(snapshot, quote.source_ref)
    if viewer and not viewer.can_view(audience):
        return f"{kind}:"
    # A seat's copy of a sheet does not record the secrecy of removed entries.
    if kind == ENTRY_SOURCE_KIND and audience == TABLE:
        return quote.source_ref
    return f"{DELETED_SOURCE_KIND}:{audience}"
