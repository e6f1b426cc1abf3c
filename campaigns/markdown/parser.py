"""The Markdown parser, and accessors for its tokens."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from campaigns.markdown.block_rules import parse_blocks
from campaigns.markdown.highlights import convert_highlight_pairs, parse_highlight_delimiter
from campaigns.markdown.inline_rules import (
    parse_bare_url,
    parse_bracket,
    parse_mention,
    parse_www_url,
)

_IMAGE_URL_PATTERN = re.compile(r"image:([a-z0-9]{1,10})")
# Where an inline rule can start. At each of markdown-it's other defaults, every rule runs in vain.
_TERMINATOR_PATTERN = re.compile(r"[\n!&*:<@\[\\\]_`~]|==|www\.")


def build_parser() -> MarkdownIt:
    # Each allowed nesting level costs one more pass over bracket-heavy text.
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20, "store_labels": True})
    parser.core.ruler.at("block", parse_blocks)
    parser.inline.terminator_re = _TERMINATOR_PATTERN
    parser.inline.ruler.after("newline", "bracket", parse_bracket)
    parser.inline.ruler.before("link", "bare_url", parse_bare_url)
    parser.inline.ruler.before("link", "mention", parse_mention)
    parser.inline.ruler.before("link", "www_url", parse_www_url)
    parser.inline.ruler.before("link", "highlight", parse_highlight_delimiter)
    parser.inline.ruler2.before("emphasis", "highlight", convert_highlight_pairs)
    return parser.disable(["link", "image", "linkify", "html_inline"])


def is_plain_paragraph(text: str) -> bool:
    """Return True only if `text` is one line with no markup, and no character that HTML escapes."""
    if not text[:1].isalpha() or text.endswith(" ") or ">" in text:
        return False
    return text.isprintable() and not _TERMINATOR_PATTERN.search(text)


def iter_inline_tokens(blocks: Iterable[Token]) -> Iterator[Token]:
    return (token for block in blocks for token in block.children or ())


def get_image_uid(image: Token) -> str | None:
    """Return the uid of a campaign image, or None for an external one."""
    match = _IMAGE_URL_PATTERN.fullmatch(str(image.attrs["src"]))
    return match[1] if match else None


def get_plain_text(parent: Token) -> str:
    """Return the text of an image's label or of an inline token, without markup."""
    parts = []
    for token in parent.children or ():
        if token.type in ("softbreak", "hardbreak"):
            parts.append(" ")
        else:
            parts.append(get_plain_text(token) if token.children else token.content)
    return "".join(parts)
