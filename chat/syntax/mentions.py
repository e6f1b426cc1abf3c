"""`@Name` mentions. A stored post has `@[Name]`, which Markdown rendering highlights."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from campaigns.markdown import MENTION_PATTERN
from chat.syntax.names import MAX_NAME_LENGTH, Addressee, NameIndex

# Bounds the time that one post can hold the campaign's lock.
MAX_CANDIDATE_COUNT = 100

# Code, links and URLs are matched only to be skipped.
_CANDIDATE_PATTERN = re.compile(
    r"```.*?```|`[^`\n]*`|\[\[[^\[\]\n]*\]\]|https?://\S+|(?<![^\W_]|[\\@\]])(?P<at>@)", re.DOTALL
)
_NAME_PATTERN = re.compile(rf"[^\s@\[\]][^\n@\[\]]{{0,{MAX_NAME_LENGTH - 1}}}")
# The end of a word or of an emoji. A hyphen continues a name.
_NAME_END_PATTERN = re.compile(r"[^\W_](?![^\W_]|-\w|\()|[^\w\s!-~]")


class Mention(NamedTuple):
    # Offsets in the text, from the `@`.
    start: int
    end: int
    # As typed.
    name: str
    addressees: frozenset[Addressee]


def parse_mentions(text: str, index: NameIndex) -> Iterator[Mention]:
    """Yield each `@Name` and `@[Name]` of `text` that is in `index`. The longest name wins."""
    offsets = [match.start() for match in _CANDIDATE_PATTERN.finditer(text) if match["at"]]
    for start in offsets[:MAX_CANDIDATE_COUNT]:
        matches = [
            Mention(start, end, name, addressees)
            for name, end in _iter_candidate_names(text, start)
            if (addressees := index.find_addressees(name))
        ]
        if matches:
            # Punctuation after a name matches it again, and is not part of the mention.
            yield next(match for match in matches if match.addressees == matches[-1].addressees)


def mark_mentions(text: str, index: NameIndex) -> str:
    """Rewrite each mention of `text` as `@[Name]`."""
    parts = []
    offset = 0
    for mention in parse_mentions(text, index):
        if mention.start >= offset:
            parts += [text[offset : mention.start], f"@[{mention.name}]"]
            offset = mention.end
    return "".join(parts) + text[offset:]


def _iter_candidate_names(text: str, start: int) -> Iterator[tuple[str, int]]:
    if marked := MENTION_PATTERN.match(text, start):
        yield marked["name"], marked.end()
    elif typed := _NAME_PATTERN.match(text, start + 1):
        for name_end in _NAME_END_PATTERN.finditer(typed[0]):
            yield typed[0][: name_end.end()], typed.start() + name_end.end()
