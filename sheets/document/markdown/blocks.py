"""Splits text into headings, list items, quotes and paragraphs.

A standard Markdown parser cannot read hand-written sheets: their lists nest by a single space,
their bullets can be `•`, and a line break ends a truth.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from sheets.document.limits import MAX_NOTE_LENGTH
from sheets.document.markdown.inline import (
    IMAGE_PATTERN,
    SECRECY_MARKER_SOURCE,
    extract_secrecy_marker,
    strip_markup,
)
from sheets.document.sheet import Secrecy

DOT_BULLETS = "•◦▪▫‣⁃●○■"
# Valid only at the start of an item. The last three are Microsoft Word's symbol font bullets.
LEADING_BULLETS = "➤➢►▸◆◇❖□✦\uf0a7\uf0b7\uf0d8"
HEADING_PATTERN = re.compile(r"(#{1,6})(?:\s+(.*)|([^\W\d].*))?")
BULLET_PATTERN = re.compile(
    rf"(?:[-*+–—·]\s|\d{{1,3}}[.)]\s|[{DOT_BULLETS}{LEADING_BULLETS}]|-(?=[^\W\d])|[-*+]$)\s*(.*)"
)
BOLD_PATTERN = re.compile(r"(\*\*|__)((?:(?!\1).)+)\1\s?:?")
HORIZONTAL_RULE_PATTERN = re.compile(r"([-*_=])(?: ?\1){2,}")
PROSE_START_PATTERN = re.compile(r"<!-- prose.*-->")
ESCAPED_PROSE_END_PATTERN = re.compile(r"^\\(\\*<!-- end -->)$")
ESCAPED_MARKER_PATTERN = re.compile(rf"\\({SECRECY_MARKER_SOURCE})", re.IGNORECASE)
# An image data URI, as word processors embed them in Markdown.
EMBEDDED_IMAGE_PATTERN = re.compile(r"^\[[^\[\]]+\]: <?data:image/.*|(?<=\]\()data:image/[^()\s]*")
# Deeper than every `#` heading level.
BOLD_HEADING_LEVEL = 7


class BlockKind(Enum):
    HEADING = auto()
    ITEM = auto()
    QUOTE = auto()
    IMAGE = auto()
    LINE = auto()
    PROSE = auto()


@dataclass
class Block:
    kind: BlockKind
    text: str
    depth: int = 0  # the heading level, or the indent of other blocks
    secrecy: Secrecy = Secrecy.TABLE
    note: str = ""
    follows_text: bool = False  # True if no blank line precedes it
    has_dot_bullet: bool = False  # a dot bullet can also separate truths within the line

    @cached_property
    def plain_text(self) -> str:
        """The text without markup.

        Text longer than twice `MAX_NOTE_LENGTH` is returned unparsed.
        """
        return strip_markup(self.text) if len(self.text) <= 2 * MAX_NOTE_LENGTH else self.text


def parse_blocks(text: str) -> list[Block]:
    lines = deque(text.split("\n"))
    blocks: list[Block] = []
    follows_text = False
    while lines:
        line = EMBEDDED_IMAGE_PATTERN.sub("", lines.popleft()).expandtabs(4)
        if line and not (follows_text and _merge_continuation(blocks[-1], line)):
            blocks.append(_parse_fenced_prose(line, lines) or parse_line(line))
            blocks[-1].follows_text = follows_text
        follows_text = bool(line)
    return [
        block
        for block in blocks
        if not (block.kind is BlockKind.LINE and HORIZONTAL_RULE_PATTERN.fullmatch(block.text))
    ]


def parse_line(line: str) -> Block:
    text, secrecy = extract_secrecy_marker(" ".join(line.split()))
    if heading := HEADING_PATTERN.fullmatch(text):
        title = re.sub(r" #+$", "", heading[2] or heading[3] or "")
        return Block(BlockKind.HEADING, title, len(heading[1]), secrecy)
    indent = _get_indent(line)
    if not HORIZONTAL_RULE_PATTERN.fullmatch(text) and (item := BULLET_PATTERN.fullmatch(text)):
        has_dot_bullet = text[0] in DOT_BULLETS
        return Block(BlockKind.ITEM, item[1], indent, secrecy, has_dot_bullet=has_dot_bullet)
    if text.startswith(">"):
        return Block(BlockKind.QUOTE, text[1:].strip(), indent, secrecy)
    kind = BlockKind.IMAGE if IMAGE_PATTERN.fullmatch(text) else BlockKind.LINE
    return Block(kind, text, indent, secrecy)


def _merge_continuation(previous_block: Block, line: str) -> bool:
    """Merge `line` into `previous_block` and return True if it continues that block."""
    new_block = parse_line(line)
    is_indented = _get_indent(line) > previous_block.depth
    can_be_heading = previous_block.kind is BlockKind.LINE and not previous_block.follows_text
    can_have_note = previous_block.kind in (BlockKind.ITEM, BlockKind.PROSE)
    if can_be_heading and re.fullmatch(r"={3,}|-{3,}", line):
        previous_block.kind = BlockKind.HEADING
        previous_block.depth = 1 if line[0] == "=" else 2
    elif can_have_note and new_block.kind is BlockKind.QUOTE and is_indented:
        previous_block.note += f" {new_block.text}"
    elif previous_block.kind is BlockKind.ITEM and new_block.kind is BlockKind.LINE and is_indented:
        previous_block.text += f" {new_block.text}"
    elif previous_block.kind is new_block.kind is BlockKind.QUOTE:
        previous_block.text += f"\n{new_block.text}"
    else:
        return False
    previous_block.secrecy = max(previous_block.secrecy, new_block.secrecy)
    return True


def _parse_fenced_prose(line: str, lines: deque[str]) -> Block | None:
    start_text, start_secrecy = extract_secrecy_marker(line)
    if not PROSE_START_PATTERN.fullmatch(start_text):
        return None
    text, body_secrecy = extract_secrecy_marker("\n".join(_read_prose_lines(lines)))
    secrecy = max(start_secrecy, body_secrecy)
    return Block(BlockKind.PROSE, ESCAPED_MARKER_PATTERN.sub(r"\1", text), secrecy=secrecy)


def _read_prose_lines(lines: deque[str]) -> Iterator[str]:
    while lines and (line := lines.popleft()) != "<!-- end -->":
        yield ESCAPED_PROSE_END_PATTERN.sub(r"\1", line)


def _get_indent(line: str) -> int:
    return len(line) - len(line.lstrip())
