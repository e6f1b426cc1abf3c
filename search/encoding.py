"""The stored format of index entries. Increment `INDEX_VERSION` when it or the terms change."""

from collections import defaultdict
from collections.abc import Iterable
from zlib import crc32

from search.terms import extract_markdown_terms

INDEX_VERSION = 2

OBJECT_ID_BITS = 48
SLOT_BITS = 8
SLOT_COUNT = 1 << SLOT_BITS
MAX_OBJECT_ID = (1 << OBJECT_ID_BITS) - 1
MAX_TERM_LENGTH = 32
# A PostgreSQL tsvector is limited to 1 MB.
MAX_ENTRY_BYTES = 500_000
# Replaces the terms of a larger entry, and makes it a candidate for every query.
OVERFLOW_TERM = "_"


def encode_entry_id(source_tag: str, object_id: int, slot: int = 0) -> int:
    """Within a source, ids sort like `object_id`: FTS5 can only iterate in rowid order."""
    source_number = ord(source_tag) - ord("a")
    return (source_number << OBJECT_ID_BITS | object_id) << SLOT_BITS | slot


def decode_object_id(entry_id: int) -> int:
    return entry_id >> SLOT_BITS & MAX_OBJECT_ID


def decode_source_tag(entry_id: int) -> str:
    return chr(ord("a") + (entry_id >> OBJECT_ID_BITS + SLOT_BITS))


def encode_term(campaign_id: int, source_tag: str, term: str) -> str:
    """Each campaign and source has its own posting lists, so a lookup reads no other's."""
    return f"{campaign_id}{source_tag}{term[:MAX_TERM_LENGTH]}"


def encode_terms(campaign_id: int, source_tag: str, terms: Iterable[str]) -> str:
    namespace = encode_term(campaign_id, source_tag, "")
    encoded = " ".join([namespace + term[:MAX_TERM_LENGTH] for term in sorted(terms)])
    if len(encoded.encode()) > MAX_ENTRY_BYTES:
        return encode_term(campaign_id, source_tag, OVERFLOW_TERM)
    return encoded


def compute_slot(text: str, slot_count: int) -> int:
    """A text's slot depends on its content, so an edit leaves the other texts' entries intact."""
    return crc32(text.encode()) % slot_count


def encode_texts(
    campaign_id: int, source_tag: str, slot_count: int, texts: Iterable[str]
) -> dict[int, str]:
    """Return the encoded terms by slot."""
    terms_by_slot: dict[int, set[str]] = defaultdict(set)
    for text in texts:
        if text and (terms := extract_markdown_terms(text)):
            terms_by_slot[compute_slot(text, slot_count)] |= terms
    return {
        slot: encode_terms(campaign_id, source_tag, terms) for slot, terms in terms_by_slot.items()
    }
