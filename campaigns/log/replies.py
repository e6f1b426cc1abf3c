"""Adds to each reply an excerpt of the post that it answers."""

from collections.abc import Mapping
from dataclasses import replace

from campaigns.components.log import LogEntry, PostExcerpt
from campaigns.markdown import build_excerpt

MAX_EXCERPT_LENGTH = 140


def attach_excerpt(entry: LogEntry, readable_entries: Mapping[str, LogEntry]) -> LogEntry:
    """Replace the param `reply_to` with an excerpt, if its post is in `readable_entries`."""
    if "reply_to" not in entry.params:
        return entry
    params = dict(entry.params)
    original = readable_entries.get(params.pop("reply_to"))
    if not original or not original.is_post or not entry.text:
        return replace(entry, params=params)
    excerpt = PostExcerpt(
        uid=original.uid,
        speaker=original.params.get("speaker", ""),
        author=original.author,
        text=build_excerpt_text(original.text),
        private=original.private,
    )
    return replace(entry, params=params, original=excerpt)


def build_excerpt_text(markdown: str) -> str:
    return build_excerpt(markdown, MAX_EXCERPT_LENGTH)
