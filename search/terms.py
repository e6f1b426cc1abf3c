"""Tokenization: the terms under which a text is indexed and looked up."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2s
from itertools import pairwise
from typing import NamedTuple

from campaigns import markdown
from campaigns.normalization import APOSTROPHE_SEPARATOR, normalize_for_search, remove_apostrophes

# Without these characters, `markdown.strip_markdown` changes no word, and a text has no link.
_INLINE_MARKUP_PATTERN = re.compile(r"[\[*`~_\\]")


class Term(NamedTuple):
    text: str
    is_prefix: bool = False


def extract_terms(text: str) -> set[str]:
    normalized = normalize_for_search(text)
    words = normalized.split()
    terms = {*words, *generate_bigrams(words)}
    if APOSTROPHE_SEPARATOR in normalized:
        terms.update(remove_apostrophes(normalized).split())
    return terms


def extract_markdown_terms(text: str) -> set[str]:
    terms = extract_terms(text)
    if not _INLINE_MARKUP_PATTERN.search(text):
        return terms
    # Titles are matched verbatim and bodies without their markup, so both forms are indexed.
    terms |= extract_terms(markdown.strip_markdown(text))
    terms.update(build_link_term(key).text for key in markdown.find_candidate_link_keys(text))
    return terms


def generate_bigrams(words: Sequence[str]) -> Iterator[str]:
    """In scripts without spaces each character is a word, which alone is not selective."""
    # Normalization removes underscores, so no word collides with a bigram or a link term.
    return (f"_{left}{right}" for left, right in pairwise(words) if len(left) == 1 == len(right))


def build_link_term(normalized_name: str) -> Term:
    """Hashed, because a name may contain spaces and punctuation."""
    return Term(f"__{blake2s(normalized_name.encode(), digest_size=8).hexdigest()}")
