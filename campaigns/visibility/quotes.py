"""Copies of another object's text, and who can read them.

A row stores the text of a `Quote` in its usual column, and the reference in its `quotes` column.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

from django.utils.translation import gettext_lazy

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.labels import GMS, TABLE, build_audience
from campaigns.selectors import get_seats
from campaigns.value_types import Quote, StoredQuote
from campaigns.visibility.sources import get_source_audiences, parse_source_ref
from campaigns.visibility.viewer import PUBLIC, Viewer

# Lazy, because cached values are shared between languages.
NAME_MASK = cast("str", gettext_lazy("Someone"))
TEXT_MASK = cast("str", gettext_lazy("A secret"))

type Masks = Mapping[Quote, str]


def resolve_quotes(snapshot: Snapshot, viewer: Viewer, quotes: Iterable[Quote]) -> Masks:
    """Return the mask of each of `quotes` that `viewer` cannot read.

    A seat keeps what it was shown, which costs no query. Any other viewer needs access to the
    source now. The caller checks the label of the row that holds the quote.
    """
    if viewer.is_whole_table:
        return _resolve_for_whole_table(snapshot, list(quotes))
    unshown_quotes = [quote for quote in quotes if not viewer.can_view(quote.shown_to)]
    if not unshown_quotes:
        return {}
    source_refs = frozenset(quote.source_ref for quote in unshown_quotes)
    audiences = get_source_audiences(snapshot, source_refs)
    return {
        quote: NAME_MASK if parse_source_ref(quote.source_ref)[0] == "character" else TEXT_MASK
        for quote in unshown_quotes
        if not viewer.can_view(audiences[quote.source_ref])
    }


def _resolve_for_whole_table(snapshot: Snapshot, quotes: Collection[Quote]) -> Masks:
    """Mask each of `quotes` that any seat cannot read. If all seats are GMs, read as `PUBLIC`."""
    seat_viewers = (Viewer(seat.uid, seat.role) for seat in get_seats(snapshot).values())
    non_gm_viewers = [viewer for viewer in seat_viewers if not viewer.is_gm]
    masks: dict[Quote, str] = {}
    for viewer in non_gm_viewers or [PUBLIC]:
        masks.update(resolve_quotes(snapshot, viewer, quotes))
    return masks


def is_mask(text: str) -> bool:
    return text is NAME_MASK or text is TEXT_MASK


def build_quote(text: str, source_ref: str) -> Quote:
    """Quote `text` to every current seat. With an empty `source_ref`, it is typed text."""
    return Quote(text, source_ref, shown_to=TABLE)


@cache_by_revision
def get_seated_audience(snapshot: Snapshot) -> str:
    return build_audience(GMS, *get_seats(snapshot))


def serialize_quotes(snapshot: Snapshot, **fields: Any) -> dict[str, Any]:
    """Return `fields` with each `Quote`, at any depth, as its text, and add the column `quotes`."""
    stored_quotes: list[StoredQuote] = []

    def serialize_value(value: Any, path: str) -> Any:
        if isinstance(value, dict):
            return {key: serialize_value(item, f"{path}.{key}") for key, item in value.items()}
        if isinstance(value, list):
            return [serialize_value(item, f"{path}.{index}") for index, item in enumerate(value)]
        if not isinstance(value, Quote):
            return value
        if value.source_ref and value.text:
            stored_quotes.append(serialize_quote(snapshot, replace(value, path=path)))
        return value.text

    columns = {name: serialize_value(value, name) for name, value in fields.items()}
    return columns | {"quotes": stored_quotes}


def serialize_quote(snapshot: Snapshot, quote: Quote) -> StoredQuote:
    """Record the seats that can read `quote` now, so that a copy of a copy reveals nothing."""
    if quote.shown_to == TABLE:
        shown_to = get_seated_audience(snapshot)
        return StoredQuote(path=quote.path, source=quote.source_ref, shown_to=shown_to)
    reader_uids = (
        seat.uid
        for seat in get_seats(snapshot).values()
        if not resolve_quotes(snapshot, Viewer(seat.uid, seat.role), [quote])
    )
    shown_to = build_audience(GMS, *quote.shown_to.split(), *reader_uids)
    return StoredQuote(path=quote.path, source=quote.source_ref, shown_to=shown_to)


def parse_quotes(columns: Mapping[str, Any]) -> tuple[Quote, ...]:
    """Return the quotes of a row, given its `quotes` and the columns that they point into."""
    return tuple(
        Quote(
            _get_text(columns, stored["path"]), stored["source"], stored["shown_to"], stored["path"]
        )
        for stored in columns["quotes"]
    )


def parse_quote_references(stored_quotes: Iterable[StoredQuote]) -> list[Quote]:
    """Return quotes without their texts, for a row whose quoting columns may be deferred."""
    return [
        Quote("", stored["source"], stored["shown_to"], stored["path"]) for stored in stored_quotes
    ]


def parse_column_quote(text: str, stored_quotes: list[StoredQuote]) -> Quote:
    """Return `text` as a `Quote`, for a model that has one quoting column."""
    if not stored_quotes:
        return build_quote(text, "")
    return Quote(text, stored_quotes[0]["source"], stored_quotes[0]["shown_to"])


def apply_masks(
    columns: Mapping[str, Any], quotes: Collection[Quote], masks: Masks
) -> dict[str, Any]:
    """Return a copy of `columns` in which masked texts are replaced, and masked lines omitted."""
    masks_by_path = {quote.path: masks[quote] for quote in quotes if quote in masks}

    def mask_value(value: Any, path: str) -> Any:
        if path in masks_by_path:
            return masks_by_path[path]
        if not any(masked_path.startswith(f"{path}.") for masked_path in masks_by_path):
            return value
        if isinstance(value, dict):
            return {key: mask_value(item, f"{path}.{key}") for key, item in value.items()}
        if isinstance(value, list):
            return [mask_value(item, f"{path}.{index}") for index, item in enumerate(value)]
        lines = enumerate(value.split("\n"))
        return "\n".join(line for index, line in lines if f"{path}.{index}" not in masks_by_path)

    return {name: mask_value(value, name) for name, value in columns.items()}


def _get_text(columns: Mapping[str, Any], path: str) -> str:
    """Raise `LookupError` unless `path` leads to a text or to one of its lines."""
    value: Any = columns
    for key in path.split("."):
        if isinstance(value, str):
            return value
        value = value[int(key)] if isinstance(value, list | tuple) else value[key]
    if not isinstance(value, str):
        raise LookupError(f"The quote path {path!r} does not lead to a text.")
    return value
