from collections.abc import Iterable
from datetime import datetime

from pydantic import Field

from api.selectors.pagination import PageParams, decode_cursor, encode_cursor
from api.selectors.resources import Listing, Resource, Text, copy_fields
from campaigns.access import ViewContext
from campaigns.fields import normalize_text
from search.highlighting import Fragment
from search.query import MAX_QUERY_LENGTH, parse_query
from search.results import search_campaign
from search.selectors import SearchFilters
from search.sources.base import SourceKind

# Each page matches all the earlier hits again.
MAX_OFFSET = 1000


class SearchParams(PageParams):
    q: str = Field(max_length=MAX_QUERY_LENGTH, description="As in the site's search field.")
    kind: SourceKind | None = None


class SearchHit(Resource):
    source: str
    title: str
    snippet: str
    parent_name: Text
    """The name of its author or its container."""
    url: str
    """The path of its page on the site."""
    timestamp: datetime | None


def list_search_hits(context: ViewContext, params: SearchParams) -> Listing[SearchHit]:
    """The cursor is an offset among visible hits."""
    offset = int(decode_cursor(context, "search", params.cursor)) if params.cursor else 0
    end_index = offset + params.limit
    query = parse_query(normalize_text(params.q))
    if not query.patterns:
        return Listing(items=[], next_cursor=None)
    filters = SearchFilters(params.kind or "")
    results = search_campaign(context, query, filters, 0, end_index + 1, is_limit_shared=True)
    hits = [(section.code, hit) for section in results.sections for hit in section.hits]
    items = [
        copy_fields(
            SearchHit,
            hit.item,
            source=source_code,
            title=_join_fragments(hit.title),
            snippet=_join_fragments(hit.snippet),
        )
        for source_code, hit in hits[offset:end_index]
    ]
    has_more = end_index < min(len(hits), MAX_OFFSET)
    next_cursor = encode_cursor(context, "search", str(end_index)) if has_more else None
    return Listing(items=items, next_cursor=next_cursor)


def _join_fragments(fragments: Iterable[Fragment]) -> str:
    return "".join(fragment.text for fragment in fragments)
