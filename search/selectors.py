"""The index's candidates as one viewer's items, with labels, GM-only fields and quotes applied."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from django.db.models import F, QuerySet

from campaigns.access import ViewContext
from campaigns.array_params import IntegerArray, encode_array
from campaigns.models import CampaignScopedModel
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import Viewer
from campaigns.visibility.policy import build_row_filter, redact_gm_fields
from campaigns.visibility.quotes import apply_masks, is_mask, parse_quote_references, resolve_quotes
from search.backends import Alternatives
from search.candidates import find_candidates
from search.sources.base import SearchItem, Source

# Rows fetched per result needed, since some are hidden from the viewer or do not match.
OVERFETCH_FACTOR = 4
MAX_ROW_BATCH_SIZE = 900


@dataclass(frozen=True)
class SearchFilters:
    # A `SourceKind`, or the code of one source.
    kind: str = ""
    character_uid: str = ""
    session_number: int | None = None


def supports_filters(source: Source[Any], filters: SearchFilters) -> bool:
    return (
        filters.kind in ("", source.kind, source.code)
        and bool(source.character_lookup or not filters.character_uid)
        and bool(source.session_lookup or filters.session_number is None)
    )


def find_visible_items(
    context: ViewContext,
    sources: Sequence[Source[Any]],
    alternatives: Alternatives,
    filters: SearchFilters,
    needed_count: int,
) -> Iterator[tuple[Source[Any], Iterator[SearchItem]]]:
    batch_size = min(needed_count * OVERFETCH_FACTOR, MAX_ROW_BATCH_SIZE)
    candidates = find_candidates(context.snapshot.pk, sources, alternatives, batch_size)
    for source in sources:
        batches = _generate_id_batches(candidates[source.tag], batch_size)
        yield source, _load_visible_items(context, source, filters, batches)


def _generate_id_batches(object_ids: Iterator[int], batch_size: int) -> Iterator[list[int]]:
    # Even if it is empty, so that a word that occurs only in a secret costs the same query.
    yield list(islice(object_ids, batch_size))
    while True:
        batch_size = min(batch_size * OVERFETCH_FACTOR, MAX_ROW_BATCH_SIZE)
        if not (batch := list(islice(object_ids, batch_size))):
            return
        yield batch


def _load_visible_items(
    context: ViewContext,
    source: Source[Any],
    filters: SearchFilters,
    id_batches: Iterable[list[int]],
) -> Iterator[SearchItem]:
    fetch_rows = partial(
        _select_visible_rows,
        context,
        source=source,
        by_character=bool(filters.character_uid),
        by_session=filters.session_number is not None,
    )
    yielded_items: set[SearchItem] = set()
    for batch in id_batches:
        rows = fetch_rows(encode_array(batch), filters.character_uid, filters.session_number or 0)
        _mask_quotes(context, rows)
        for row in rows:
            _redact_gm_fields_recursively(context.viewer, row)
            for item in source.build_items(context, row):
                # A mask is not content: a search for "secret" must not match it.
                if not (item in yielded_items or is_mask(item.title) or is_mask(item.text)):
                    yielded_items.add(item)
                    yield item


def _mask_quotes(context: ViewContext, rows: Sequence[CampaignScopedModel]) -> None:
    """Mask in memory the quotes of `rows` that the viewer cannot read, resolved in one batch."""
    quotes_by_row = [parse_quote_references(getattr(row, "quotes", ())) for row in rows]
    masks = resolve_quotes(context.snapshot, context.viewer, chain.from_iterable(quotes_by_row))
    if not masks:
        return
    for row, quotes in zip(rows, quotes_by_row, strict=True):
        names = {quote.path.partition(".")[0] for quote in quotes if quote in masks}
        columns = {name: vars(row).get(name, "") for name in names}
        vars(row).update(apply_masks(columns, quotes, masks))


def _redact_gm_fields_recursively(viewer: Viewer, row: CampaignScopedModel) -> None:
    """Cover the rows that `select_related` loaded with `row` too."""
    redact_gm_fields(viewer, row)
    for related_row in row._state.fields_cache.values():
        if isinstance(related_row, CampaignScopedModel):
            _redact_gm_fields_recursively(viewer, related_row)


def _query_visible_rows(context: ViewContext, source: Source[Any]) -> QuerySet[Any]:
    """Like `query_visible`, but `+ 0` makes SQLite look rows up by primary key."""
    model = source.model
    rows = model._default_manager.alias(campaign_key=F("campaign") + 0).filter(
        build_row_filter(context.viewer, model), campaign_key=context.snapshot.pk
    )
    relations = {name.rpartition("__")[0] for name in source.result_fields if "__" in name}
    if relations:
        rows = rows.select_related(*sorted(relations))
    quote_fields = ["quotes"] if hasattr(model, "quotes") else []
    return source.refine_queryset(context, rows.only(*source.result_fields, *quote_fields))


@compile_viewer_query
def _select_visible_rows(
    context: ViewContext,
    object_ids: str,
    character_uid: str,
    session_number: int,
    source: Source[Any],
    by_character: bool,
    by_session: bool,
) -> QuerySet[Any]:
    rows = _query_visible_rows(context, source).filter(pk__in=IntegerArray(object_ids))
    if by_character:
        rows = rows.filter(**{source.character_lookup: character_uid})
    if by_session:
        rows = rows.filter(**{source.session_lookup: session_number})
    return rows.order_by("-pk")
