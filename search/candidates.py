"""Which objects may match a query. The index knows nothing about visibility."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from search.backends import Alternatives, find_entry_ids, scan_recent_entry_ids
from search.encoding import decode_object_id, decode_source_tag
from search.sources.base import Source
from search.terms import Term

MAX_LOOKUP_TERM_COUNT = 8
LIMIT_GROWTH_FACTOR = 5
# Recent entries scanned per candidate needed. A rarer term is cheap in the full-text index.
SCAN_FACTOR = 16
MAX_SCAN_SIZE = 2000


def find_candidates(
    campaign_id: int,
    sources: Sequence[Source[Any]],
    alternatives: Alternatives,
    needed_count: int,
) -> dict[str, Iterator[int]]:
    """Return object ids by source tag, newest first. Past `needed_count`, they load lazily."""
    alternatives = [_select_longest_terms(terms) for terms in alternatives]
    # A full-text lookup costs time per match, whatever its limit. A term that is common enough
    # for that to matter has enough matches among the most recent entries.
    scanned_tags = [source.tag for source in sources if source.is_high_volume]
    scan_size = min(needed_count * SCAN_FACTOR, MAX_SCAN_SIZE)
    recent = _group_by_tag(
        scan_recent_entry_ids(campaign_id, scanned_tags, alternatives, scan_size)
    )
    recent = {tag: page for tag, page in recent.items() if len(page) >= needed_count}

    other_tags = [source.tag for source in sources if source.tag not in recent]
    first_limit = needed_count * LIMIT_GROWTH_FACTOR
    pages = recent | _group_by_tag(
        find_entry_ids(campaign_id, other_tags, alternatives, first_limit)
    )

    def iterate_object_ids(tag: str) -> Iterator[int]:
        page, limit = pages.get(tag, []), first_limit
        has_more = tag in recent or len(page) == limit
        yield from dict.fromkeys(map(decode_object_id, page))
        while has_more:
            limit *= LIMIT_GROWTH_FACTOR
            last_object_id = decode_object_id(page[-1])
            page = find_entry_ids(campaign_id, [tag], alternatives, limit, last_object_id)
            has_more = len(page) == limit
            yield from dict.fromkeys(map(decode_object_id, page))

    return {source.tag: iterate_object_ids(source.tag) for source in sources}


def _select_longest_terms(terms: Collection[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: (-len(term.text), term))[:MAX_LOOKUP_TERM_COUNT]


def _group_by_tag(sorted_entry_ids: Iterable[int]) -> dict[str, list[int]]:
    return {tag: list(page) for tag, page in groupby(sorted_entry_ids, decode_source_tag)}
