"""Parsing a search query, and matching it against a text."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.normalization import list_normalized_forms
from search.terms import Term, extract_terms, generate_bigrams

MAX_QUERY_LENGTH = 200

_PHRASE_PATTERN = re.compile(r'["“„«]([^"“”«»]+)["”“»]|(\S+)')


class _Spelling(NamedTuple):
    words: list[str]
    ends_in_prefix: bool


@dataclass(frozen=True)
class Query:
    """Every phrase must match. A phrase is a sequence of words, of which the last is a prefix."""

    terms: frozenset[Term]
    # `terms` and, if the query has apostrophes, its terms without them.
    alternatives: tuple[frozenset[Term], ...]
    # One per phrase, over normalized text.
    patterns: tuple[re.Pattern[str], ...]
    has_multiword_phrase: bool

    def matches_text(self, text: str) -> bool:
        forms = list_normalized_forms(text)
        return all(any(map(pattern.search, forms)) for pattern in self.patterns)

    def matches_in_any_order(self, text: str) -> bool:
        text_terms = extract_terms(text)
        for term in self.terms:
            if term.is_prefix:
                if not any(text_term.startswith(term.text) for text_term in text_terms):
                    return False
            elif term.text not in text_terms:
                return False
        return True


def parse_query(query_text: str) -> Query:
    return build_query(*(quoted or bare for quoted, bare in _PHRASE_PATTERN.findall(query_text)))


def build_query(*phrases: str) -> Query:
    spelling_lists = [spellings for phrase in phrases if (spellings := _list_spellings(phrase))]
    terms, joined_terms = (
        frozenset(term for spellings in spelling_lists for term in _build_terms(spellings[index]))
        for index in (0, -1)
    )
    patterns = ("|".join(map(_build_pattern, spellings)) for spellings in spelling_lists)
    return Query(
        terms=terms,
        alternatives=tuple(dict.fromkeys((terms, joined_terms))),
        patterns=tuple(map(re.compile, dict.fromkeys(patterns))),
        has_multiword_phrase=any(len(spellings[0].words) > 1 for spellings in spelling_lists),
    )


def _list_spellings(phrase: str) -> list[_Spelling]:
    """The spelling without apostrophes is no prefix, or "d'or" would match "dormir"."""
    words, *other_word_lists = (form.split() for form in list_normalized_forms(phrase))
    if not words:
        return []
    joined_spellings = [_Spelling(joined_words, False) for joined_words in other_word_lists]
    return [_Spelling(words, len(words[-1]) > 1), *joined_spellings]


def _build_terms(spelling: _Spelling) -> list[Term]:
    *leading_words, last_word = spelling.words
    exact_terms = map(Term, [*leading_words, *generate_bigrams(spelling.words)])
    return [*exact_terms, Term(last_word, spelling.ends_in_prefix)]


def _build_pattern(spelling: _Spelling) -> str:
    first, *rest = map(re.escape, spelling.words)
    # The boundary is checked after the first word, since `re` finds a leading literal much faster.
    pattern = r"\s+".join([rf"{first}(?<!\S{first})", *rest])
    return pattern if spelling.ends_in_prefix else rf"{pattern}(?!\S)"
