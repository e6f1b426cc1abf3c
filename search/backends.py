"""Index lookups in SQL, for SQLite FTS5 and PostgreSQL full-text search.

Terms are normalized in Python, and neither engine's tokenizer, stemmer or ranking has any effect.
An entry matches `alternatives` if it has every term of at least one of them.
"""

from collections.abc import Collection, Sequence

from django.db import connection

from search import encoding
from search.terms import Term

type Alternatives = Collection[Collection[Term]]

_SQLITE_LOOKUP = """SELECT * FROM (
    SELECT rowid FROM "search_fts" WHERE "search_fts" MATCH %s AND rowid < %s
    ORDER BY rowid DESC LIMIT %s
)"""
# `+ 0` keeps the planner from scanning the primary key, which spans every campaign.
_POSTGRESQL_LOOKUP = """SELECT * FROM (
    SELECT "id" FROM "search_indexentry" WHERE "vector" @@ %s::tsquery AND "id" + 0 < %s
    ORDER BY "id" + 0 DESC LIMIT %s
) AS "matches"
"""
_RECENT_SCAN = """SELECT "id" FROM (
    SELECT "id", ' ' || "terms" || ' ' AS "padded_terms" FROM "search_indexentry"
    WHERE "campaign_id" = %s AND "id" BETWEEN %s AND %s ORDER BY "id" DESC LIMIT %s
) AS "recent" WHERE {condition}"""


def find_entry_ids(
    campaign_id: int,
    source_tags: Sequence[str],
    alternatives: Alternatives,
    limit: int,
    before_object_id: int = encoding.MAX_OBJECT_ID,
) -> list[int]:
    """Return the newest `limit` matches of each source, from the full-text index."""
    parameters: list[str | int] = []
    for tag in source_tags:
        expression = _build_expression(campaign_id, tag, alternatives)
        parameters += [expression, encoding.encode_entry_id(tag, before_object_id), limit]
    sql = _SQLITE_LOOKUP if connection.vendor == "sqlite" else _POSTGRESQL_LOOKUP
    return _fetch_union([sql] * len(source_tags), parameters)


def scan_recent_entry_ids(
    campaign_id: int, source_tags: Sequence[str], alternatives: Alternatives, scan_size: int
) -> list[int]:
    """Return the matches among the newest `scan_size` entries of each source."""
    alternatives = _add_overflow_term(alternatives)
    function = "instr" if connection.vendor == "sqlite" else "strpos"
    contains = f'{function}("padded_terms", %s) > 0'
    condition = " OR ".join(" AND ".join([contains] * len(terms)) for terms in alternatives)
    parameters: list[str | int] = []
    for tag in source_tags:
        id_range = (encoding.encode_entry_id(tag, pk) for pk in (0, encoding.MAX_OBJECT_ID))
        parameters += [campaign_id, *id_range, scan_size]
        parameters += [
            f" {encoding.encode_term(campaign_id, tag, term.text)}{'' if term.is_prefix else ' '}"
            for terms in alternatives
            for term in terms
        ]
    return _fetch_union([_RECENT_SCAN.format(condition=condition)] * len(source_tags), parameters)


def _build_expression(campaign_id: int, source_tag: str, alternatives: Alternatives) -> str:
    is_sqlite = connection.vendor == "sqlite"
    quote, wildcard, and_, or_ = ('"', "*", " AND ", " OR ") if is_sqlite else ("'", ":*", "&", "|")

    def format_term(term: Term) -> str:
        # Normalized terms contain no quotes or backslashes, so nothing needs escaping.
        encoded = encoding.encode_term(campaign_id, source_tag, term.text)
        return f"{quote}{encoded}{quote}{wildcard if term.is_prefix else ''}"

    return or_.join(
        f"({and_.join(map(format_term, terms))})" for terms in _add_overflow_term(alternatives)
    )


def _add_overflow_term(alternatives: Alternatives) -> Alternatives:
    return [*alternatives, [Term(encoding.OVERFLOW_TERM)]]


def _fetch_union(selects: Sequence[str], parameters: Sequence[str | int]) -> list[int]:
    if not selects:
        return []
    with connection.cursor() as cursor:
        cursor.execute(" UNION ALL ".join(selects), parameters)
        return sorted((entry_id for (entry_id,) in cursor.fetchall()), reverse=True)
