"""Lists and rewrites the links, images and headings that the parser finds in a text."""

import re
import string
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from markdown_it.token import Token

from campaigns.markdown.embeds import iter_embed_names
from campaigns.markdown.headings import get_fragment_slug, iter_headings
from campaigns.markdown.parser import (
    build_parser,
    get_image_uid,
    get_plain_text,
    iter_inline_tokens,
)

# Maps a link name or an image uid, and its label, to replacement Markdown.
ReferenceFormatter = Callable[[str, str], str]

_NEWLINE_PATTERN = re.compile(r"\r\n?")
_PUNCTUATION_PATTERN = re.compile(f"[{re.escape(string.punctuation)}]")
# Every span ends with one of these, and starts at or just before one.
_DELIMITER_PATTERN = re.compile(r"[\[\])]")

_parser = build_parser().disable(["inline", "text_join"])


class OutlineEntry(NamedTuple):
    # From 1 to 6.
    level: int
    slug: str
    text: str
    line_index: int


def extract_wiki_links(text: str) -> list[tuple[str, str]]:
    """Return the name and the label of each `[[link]]` in `text`."""
    tokens = iter_inline_tokens(_parse_blocks_containing(text, "[["))
    return [(token.info, token.content) for token in tokens if token.type == "wiki_link"]


def extract_image_uids(text: str) -> list[str]:
    tokens = iter_inline_tokens(_parse_blocks_containing(text, "!["))
    return [uid for token in tokens if token.type == "image" and (uid := get_image_uid(token))]


def extract_headings(text: str) -> dict[str, str]:
    """Return the text of each heading by its slug."""
    return {entry.slug: entry.text for entry in extract_outline(text)}


def extract_outline(text: str) -> list[OutlineEntry]:
    env: dict[str, Any] = {}
    blocks = _parser.parse(text, env)
    for opener, block in pairwise(blocks):
        if opener.type == "heading_open":
            block.children = _parser.inline.parse(block.content, _parser, env, [])
    return [
        OutlineEntry(int(token.tag.removeprefix("h")), slug, heading_text, token.map[0])
        for token, slug, heading_text in iter_headings(blocks)
        if token.map
    ]


def extract_section(text: str, slug: str) -> str | None:
    """Return the heading `slug` and what follows, up to the next heading of at most its level."""
    entries = iter(extract_outline(text))
    if not (first := next((entry for entry in entries if entry.slug == slug), None)):
        return None
    end = next((entry.line_index for entry in entries if entry.level <= first.level), None)
    return "\n".join(_NEWLINE_PATTERN.sub("\n", text).split("\n")[first.line_index : end])


def extract_embed_names(text: str) -> list[str]:
    """Return the distinct names of the `![[embeds]]` that have a line to themselves."""
    return list(dict.fromkeys(iter_embed_names(_parser.parse(text)))) if "![[" in text else []


def rewrite_references(
    text: str,
    *,
    link: ReferenceFormatter,
    image: ReferenceFormatter,
    fragment: Callable[[str], str],
    embed: ReferenceFormatter | None = None,
) -> str:
    """Replace the wiki links, images and mentions in `text`, and leave the rest unchanged.

    `fragment` maps the text of a heading in `text` to the destination of the links to it.
    Without `embed`, an `![[embed]]` is replaced like a link.
    """
    text = _NEWLINE_PATTERN.sub("\n", text)
    headings = extract_headings(text) if "#" in text and "[" in text else {}

    def format_reference(token: Token) -> str | None:
        if token.type == "mention":
            return token.content.removeprefix("@")
        if token.type == "image":
            uid = get_image_uid(token)
            return image(uid, get_plain_text(token)) if uid else None
        heading = headings.get(get_fragment_slug(token) or "")
        if token.type == "link_open":
            return f"]({fragment(heading)})" if heading else None
        if heading:
            label = _PUNCTUATION_PATTERN.sub(r"\\\g<0>", token.content)
            return f"[{label}]({fragment(heading)})"
        format_link = embed if embed and token.markup else link
        return format_link(token.info, token.content)

    parts = []
    offset = 0
    for start, end, token in sorted(_locate_references(text), key=lambda located: located[0]):
        if (replacement := format_reference(token)) is not None:
            parts += [text[offset:start], replacement]
            offset = end
    return "".join(parts) + text[offset:]


def _parse_blocks_containing(text: str, marker: str) -> list[Token]:
    """Parse `text`, skipping the inline content that lacks `marker`, which is most of the cost."""
    if marker not in text:
        return []
    env: dict[str, Any] = {}
    blocks = _parser.parse(text, env)
    for block in blocks:
        if block.type == "inline" and marker in block.content:
            block.children = _parser.inline.parse(block.content, _parser, env, [])
    return blocks


def _locate_references(text: str) -> Iterator[tuple[int, int, Token]]:
    """Yield each token that has a span, with its start and end offsets in `text`.

    A block's content lacks its indentation and markers. From its first "[" on, it has the same
    delimiters as its source, so they map one to one.
    """
    line_offsets = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    cursor = 0
    for block in _parse_blocks_containing(text, "["):
        if not block.map:
            continue
        if block.type == "footnote_reference_open" or "checked" in block.meta:
            # Skip the brackets of "[^label]:" or "[x]", which are in no block's content.
            cursor = text.index("]", max(cursor, line_offsets[block.map[0]])) + 1
        if not block.children:
            continue
        # The cells of a table row share a line.
        cursor = text.index("[", max(cursor, line_offsets[block.map[0]]))
        delimiter_pairs = zip(
            _DELIMITER_PATTERN.finditer(block.content, block.content.index("[")),
            _DELIMITER_PATTERN.finditer(text, cursor),
            strict=False,
        )
        offsets = {content.start(): source.start() for content, source in delimiter_pairs}
        cursor = max(offsets.values()) + 1
        for token in block.children:
            if "span" in token.meta:
                start, end = token.meta["span"]
                source_start = offsets[start + 1] - 1 if token.type == "image" else offsets[start]
                if token.type == "wiki_link":
                    source_start -= len(token.markup)
                yield source_start, offsets[end - 1] + 1, token
