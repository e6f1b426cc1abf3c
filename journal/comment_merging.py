"""Keeps the GM's comments in a page that a player, who cannot view them, has edited."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, takewhile
from operator import eq

from campaigns import markdown
from campaigns.markdown.comments import Comment
from campaigns.merging.sequence_matching import compute_opcodes
from journal.page_text import PageText


def merge_comments(text: str, previous_gm_text: str) -> PageText:
    """Return the values to store for a player's `text`, in which `%%` is not a delimiter."""
    previous_text, comments = markdown.split_comments(previous_gm_text)
    if not comments:
        return PageText(text, "")
    escaped_text = markdown.escape_comment_delimiters(text)
    offsets = _map_offsets(previous_text, escaped_text, [comment.offset for comment in comments])
    parts = []
    cursor = 0
    for offset, comment in zip(accumulate(offsets, max), comments, strict=True):
        parts += [escaped_text[cursor:offset], comment.source]
        cursor = offset
    gm_text = "".join(parts) + escaped_text[cursor:]
    if _list_sources(markdown.split_comments(gm_text)[1]) != _list_sources(comments):
        # The player's markup, such as a code fence around a comment, would turn it into text at
        # the GM's next save. Nothing can precede the start of the page.
        gm_text = _prepend_comments(escaped_text, comments)
    return PageText(text, gm_text)


def restore_comments(draft: str, previous_gm_text: str) -> str:
    """Return the source for the `draft` of a player who has since become a GM."""
    if markdown.split_comments(draft)[1]:
        # `merge_comments` would turn the draft's own comments into text.
        return _prepend_comments(draft, markdown.split_comments(previous_gm_text)[1])
    return merge_comments(draft, previous_gm_text).gm_text or draft


def _prepend_comments(source: str, comments: Sequence[Comment]) -> str:
    return "\n\n".join([*_list_sources(comments), source])


def _list_sources(comments: Sequence[Comment]) -> list[str]:
    return [comment.source.strip() for comment in comments]


def _map_offsets(old_text: str, new_text: str, offsets: Sequence[int]) -> list[int]:
    """Return the offset in `new_text` that corresponds to each of `offsets` in `old_text`."""
    old_lines, new_lines = old_text.split("\n"), new_text.split("\n")
    old_starts, new_starts = (
        [0, *accumulate(len(line) + 1 for line in lines)] for lines in (old_lines, new_lines)
    )
    # The runs of lines, as (start, end) offsets in each text, without their last line break.
    runs = [
        (old_starts[old_start], old_starts[old_end] - 1, new_starts[start], new_starts[end] - 1)
        for _tag, old_start, old_end, start, end in compute_opcodes(old_lines, new_lines)
        if old_end > old_start
    ]
    affix_lengths = [
        _measure_common_affixes(old_text[old_start:old_end], new_text[start : max(start, end)])
        for old_start, old_end, start, end in runs
    ]
    mapped_offsets = []
    for offset in offsets:
        index = bisect_right(runs, offset, key=lambda run: run[0]) - 1
        old_start, old_end, start, end = runs[index]
        prefix_length, suffix_length = affix_lengths[index]
        if offset == old_end or end < start:
            mapped_offsets.append(max(end, 0))
        elif offset - old_start <= prefix_length:
            mapped_offsets.append(start + offset - old_start)
        elif old_end - offset <= suffix_length:
            mapped_offsets.append(end - (old_end - offset))
        else:
            mapped_offsets.append(end)
    return mapped_offsets


def _measure_common_affixes(first: str, second: str) -> tuple[int, int]:
    """Return the lengths of the common prefix and of the common suffix."""
    return _measure_common_prefix(first, second), _measure_common_prefix(first[::-1], second[::-1])


def _measure_common_prefix(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second, strict=False)))
