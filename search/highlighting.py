"""Snippets, and the matches to highlight in the original text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate, islice
from typing import NamedTuple

from campaigns.normalization import normalize_for_search, remove_apostrophes
from search.query import Query

SNIPPET_LENGTH = 220
LEADING_CONTEXT_LENGTH = 60
MAX_TRIMMED_WORD_LENGTH = 30

type Span = tuple[int, int]


class Fragment(NamedTuple):
    text: str
    is_match: bool = False


def highlight_matches(query: Query, text: str) -> tuple[Fragment, ...]:
    return _split_fragments(text, _find_spans(query, text), 0, len(text))


def build_snippet(query: Query, text: str) -> tuple[Fragment, ...]:
    """Return the line that matches the most phrases, truncated around its first match."""
    lines = text.split("\n")
    scores = [
        sum(
            bool(pattern.search(line) or pattern.search(remove_apostrophes(line)))
            for pattern in query.patterns
        )
        for line in normalize_for_search(text).split("\n")
    ]
    best_score = max(scores)
    line = lines[scores.index(best_score)] if best_score else " ".join(lines)[: SNIPPET_LENGTH * 2]
    spans = _find_spans(query, line)
    start, end = _choose_window(line, spans[0][0] if spans else 0)
    prefix = [Fragment("… ")] if start > 0 else []
    suffix = [Fragment(" …")] if end < len(line) else []
    return (*prefix, *_split_fragments(line, spans, start, end), *suffix)


def _find_spans(query: Query, text: str) -> list[Span]:
    normalized = normalize_for_search(text)
    unmatched_patterns = [pattern for pattern in query.patterns if not pattern.search(normalized)]
    spans = _find_pattern_spans(query.patterns, text, normalize_for_search)
    if unmatched_patterns:
        spans += _find_pattern_spans(unmatched_patterns, text, _normalize_without_apostrophes)
    return sorted(spans)


def _normalize_without_apostrophes(text: str) -> str:
    return remove_apostrophes(normalize_for_search(text))


def _find_pattern_spans(
    patterns: Iterable[re.Pattern[str]], text: str, normalize: Callable[[str], str]
) -> list[Span]:
    normalized = normalize(text)
    spans = sorted(
        match.span()
        for pattern in patterns
        for match in islice(pattern.finditer(normalized), SNIPPET_LENGTH)
    )
    # For each character of `text`, its end offset in `normalized`.
    offsets = list(accumulate(map(len, map(normalize, text)))) if spans else []
    # A span extends over the combining marks that follow its last character.
    return [
        (bisect_right(offsets, start), bisect_right(offsets, offsets[bisect_left(offsets, end)]))
        for start, end in spans
    ]


def _choose_window(line: str, match_start: int) -> Span:
    """Return about `SNIPPET_LENGTH` characters, cut at spaces where there are any."""
    start = max(0, min(match_start - LEADING_CONTEXT_LENGTH, len(line) - SNIPPET_LENGTH))
    if start > 0:
        start = max(start, line.find(" ", start, match_start) + 1)
    end = start + SNIPPET_LENGTH
    if end >= len(line):
        return start, len(line)
    space_index = line.rfind(" ", end - MAX_TRIMMED_WORD_LENGTH, end)
    return start, end if space_index < 0 else space_index


def _split_fragments(text: str, spans: list[Span], start: int, end: int) -> tuple[Fragment, ...]:
    fragments = []
    for span_start, span_end in spans:
        span_start, span_end = max(span_start, start), min(span_end, end)
        if span_start < span_end:
            fragments.append(Fragment(text[start:span_start]))
            fragments.append(Fragment(text[span_start:span_end], is_match=True))
            start = span_end
    return tuple(fragment for fragment in [*fragments, Fragment(text[start:end])] if fragment.text)
