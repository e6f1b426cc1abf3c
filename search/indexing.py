"""Writing index entries."""

import operator
from collections.abc import Callable, Collection, Mapping
from typing import Any

from campaigns.raw_sql import execute_sql
from campaigns.text_jobs import run_text_job
from search import encoding
from search.sources.base import Document, Source

# Plain SQL, because the ORM takes longer to build these statements than they take to run.
_UPSERT = """INSERT INTO "search_indexentry" ("id", "campaign_id", "terms") VALUES {rows}
    ON CONFLICT ("id") DO UPDATE
    SET "campaign_id" = EXCLUDED."campaign_id", "terms" = EXCLUDED."terms"
    WHERE "search_indexentry"."terms" <> EXCLUDED."terms"
"""
_DELETE = 'DELETE FROM "search_indexentry" WHERE "id" BETWEEN %s AND %s'


def build_entries(
    campaign_id: int,
    source: Source[Any],
    document: Document,
    call: Callable[..., dict[int, str]] = operator.call,
) -> dict[int, str]:
    """Return the encoded terms by entry id. `call` runs the tokenization."""
    terms_by_slot = call(
        encoding.encode_texts, campaign_id, source.tag, source.slot_count, tuple(document.texts)
    )
    return {
        encoding.encode_entry_id(source.tag, document.object_id, slot): terms
        for slot, terms in terms_by_slot.items()
    }


def index_document(
    campaign_id: int, source: Source[Any], document: Document, *, is_new: bool
) -> None:
    call = run_text_job if source.has_long_texts else operator.call
    entries = build_entries(campaign_id, source, document, call)
    if not is_new and len(entries) < source.slot_count:
        delete_entries(source, document.object_id, retained_ids=entries.keys())
    upsert_entries(campaign_id, entries)


def index_changed_texts(
    campaign_id: int, source: Source[Any], document: Document, previous_texts: Collection[str]
) -> None:
    """Rewrite only the slots in which `document` differs from the indexed `previous_texts`."""
    changed_texts = set(previous_texts) ^ set(document.texts)
    slots = {encoding.compute_slot(text, source.slot_count) for text in changed_texts}
    texts = [
        text for text in document.texts if encoding.compute_slot(text, source.slot_count) in slots
    ]
    entries = build_entries(campaign_id, source, Document(document.object_id, texts))
    for slot in slots:
        entry_id = encoding.encode_entry_id(source.tag, document.object_id, slot)
        if entry_id not in entries:
            execute_sql(_DELETE, [entry_id, entry_id])
    upsert_entries(campaign_id, entries)


def upsert_entries(campaign_id: int, entries: Mapping[int, str]) -> None:
    """Use one statement: FTS5 writes a segment per statement, so `executemany` is slow."""
    if not entries:
        return
    rows = [(entry_id, campaign_id, terms) for entry_id, terms in sorted(entries.items())]
    sql = _UPSERT.format(rows=", ".join(["(%s, %s, %s)"] * len(rows)))
    execute_sql(sql, [value for row in rows for value in row])


def delete_entries(source: Source[Any], object_id: int, retained_ids: Collection[int] = ()) -> None:
    first_id = encoding.encode_entry_id(source.tag, object_id)
    placeholders = ", ".join(["%s"] * len(retained_ids))
    sql = f'{_DELETE} AND "id" NOT IN ({placeholders})' if retained_ids else _DELETE
    execute_sql(sql, [first_id, first_id + source.slot_count - 1, *retained_ids])
