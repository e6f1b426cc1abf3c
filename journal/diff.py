"""The diff between two versions of a page."""

from campaigns.merging.sequence_matching import compute_opcodes
from campaigns.merging.words import Span, diff_words

DIFF_CONTEXT_LENGTH = 160


def diff_texts(before: str, after: str) -> tuple[Span, ...]:
    """Return a word-level diff, with long unchanged spans truncated."""
    old_lines, new_lines = before.splitlines(keepends=True), after.splitlines(keepends=True)
    spans: list[Span] = []
    stripped_lines = ([line.rstrip("\n") for line in lines] for lines in (old_lines, new_lines))
    for tag, old_start, old_end, start, end in compute_opcodes(*stripped_lines):
        old_text, new_text = "".join(old_lines[old_start:old_end]), "".join(new_lines[start:end])
        spans += [Span(new_text, "kept")] if tag == "equal" else diff_words(old_text, new_text)
    return tuple(_truncate_unchanged_span(span) for span in spans if span.text)


def _truncate_unchanged_span(span: Span) -> Span:
    if span.status != "kept" or len(span.text) < DIFF_CONTEXT_LENGTH * 3:
        return span
    return Span(
        f"{span.text[:DIFF_CONTEXT_LENGTH]}…\n⋮\n…{span.text[-DIFF_CONTEXT_LENGTH:]}", "kept"
    )
