"""Search results and backlinks: one viewer's items, matched and highlighted."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from django_stubs_ext import StrOrPromise

from campaigns import markdown
from campaigns.access import ViewContext
from campaigns.text_jobs import run_text_job
from search.highlighting import Fragment, build_snippet, highlight_matches
from search.query import Query, build_query
from search.selectors import SearchFilters, find_visible_items, supports_filters
from search.sources.base import SearchItem
from search.sources.registry import SOURCES
from search.terms import build_link_term

# A source is abandoned after this many texts that contain a phrase's words but not the phrase.
MAX_NEAR_MISS_COUNT = 500


@dataclass(frozen=True)
class SearchHit:
    item: SearchItem
    title: tuple[Fragment, ...]
    snippet: tuple[Fragment, ...]


@dataclass(frozen=True)
class ResultSection:
    code: str
    label: StrOrPromise
    hits: tuple[SearchHit, ...]
    has_more: bool


@dataclass(frozen=True)
class SearchResults:
    sections: tuple[ResultSection, ...]
    # Whether a source reached `MAX_NEAR_MISS_COUNT`.
    is_truncated: bool


def search_campaign(
    context: ViewContext,
    query: Query,
    filters: SearchFilters,
    offset: int,
    limit: int,
    *,
    is_limit_shared: bool = False,
) -> SearchResults:
    """`limit` applies to each source or, if `is_limit_shared`, to all of them together."""
    sources = [source for source in SOURCES if supports_filters(source, filters)]
    needed_count = offset + limit + 1
    sections, is_truncated = [], False
    # With a shared limit, the first sources often suffice, so each is looked up separately.
    source_groups = [[source] for source in sources] if is_limit_shared else [sources]
    find_items = partial(
        find_visible_items,
        context,
        alternatives=query.alternatives,
        filters=filters,
        needed_count=needed_count,
    )
    for source, items in chain.from_iterable(map(find_items, source_groups)):
        matches, near_miss_count = _collect_matches(items, query, needed_count)
        is_truncated |= near_miss_count == MAX_NEAR_MISS_COUNT
        if matches := matches[offset:]:
            hits = tuple(_build_hit(item, text, query) for item, text in matches[:limit])
            sections.append(ResultSection(source.code, source.label, hits, len(matches) > limit))
            if is_limit_shared:
                limit -= len(hits)
                needed_count -= len(hits)
        if not limit:
            break
    return SearchResults(tuple(sections), is_truncated)


def find_backlinks(
    context: ViewContext, normalized_names: Collection[str], excluded_url: str, limit: int
) -> tuple[ResultSection, ...]:
    sources = [source for source in SOURCES if source.has_links]
    alternatives = [[build_link_term(name)] for name in normalized_names]
    sections = []
    for source, items in find_visible_items(
        context, sources, alternatives, SearchFilters(), limit + 1
    ):
        current_items = (item for item in items if item.url != excluded_url and not item.is_past)
        link_hits = (_build_link_hit(item, normalized_names) for item in current_items)
        if hits := list(islice(filter(None, link_hits), limit + 1)):
            has_more = len(hits) > limit
            sections.append(ResultSection(source.code, source.label, tuple(hits[:limit]), has_more))
    return tuple(sections)


def _collect_matches(
    items: Iterable[SearchItem], query: Query, limit: int
) -> tuple[list[tuple[SearchItem, str]], int]:
    """Return each match with its plain text, and the number of near misses.

    `items` are all visible, so no secret affects that number.
    """
    matches, near_miss_count = [], 0
    for item in items:
        plain_text = markdown.strip_markdown(item.text)
        text = f"{item.title}\n{plain_text}"
        if query.matches_text(text):
            matches.append((item, plain_text))
        elif query.has_multiword_phrase:
            near_miss_count += query.matches_in_any_order(text)
        if len(matches) == limit or near_miss_count == MAX_NEAR_MISS_COUNT:
            break
    return matches, near_miss_count


def _build_hit(item: SearchItem, plain_text: str, query: Query) -> SearchHit:
    has_link = item.title_has_links and "[[" in item.title
    title = markdown.strip_markdown(item.title) if has_link else item.title
    snippet = build_snippet(query, plain_text)
    return SearchHit(item, highlight_matches(query, title), snippet)


def _build_link_hit(item: SearchItem, normalized_names: Collection[str]) -> SearchHit | None:
    label = _find_link_label(item.text, normalized_names)
    if not label and item.title_has_links:
        label = _find_link_label(item.title, normalized_names)
    if not label:
        return None
    return _build_hit(item, markdown.strip_markdown(item.text), build_query(label))


def _find_link_label(text: str, normalized_names: Collection[str]) -> str:
    for name, label in run_text_job(markdown.extract_wiki_links, text):
        if any(key in normalized_names for key in markdown.list_link_keys(name)):
            return label
    return ""
