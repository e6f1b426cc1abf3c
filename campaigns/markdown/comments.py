"""The syntax of `%%comments%%`. They are found before parsing, so a comment can span blocks."""

import re
from typing import NamedTuple

# Code and escapes are matched only so that they are skipped. A comment that is not closed extends
# to the end of the text, as in Obsidian.
_SKIPPED = (
    r"^ {0,3}(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+).*?(?:^ {0,3}(?P=fence)[`~]*+[ \t]*+$|\Z)"
    # A fence on a list item's first line ends with that item. Without this alternative, its closing
    # line would open a fence, and every later comment would be text.
    r"|^(?P<indent> {0,3})(?:[-*+]|[0-9]{1,9}[.)]) {1,4}(?P<item_fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)"
    r"[^\n]*+(?:\n(?! *+(?P=item_fence))(?:(?P=indent)  [^\n]*+|$))*+"
    r"(?:\n(?P=indent) {2,}+(?P=item_fence)[`~]*+)?"
    r"|`[^`\n]++`|\\."
)
_COMMENT_PATTERN = re.compile(rf"{_SKIPPED}|%%(?P<content>.*?)(?P<closer>%%|\Z)", re.M | re.S)
_DELIMITER_PATTERN = re.compile(rf"{_SKIPPED}|(?P<percent>%(?=%))", re.M | re.S)
_WHITESPACE_PATTERN = re.compile(r"\s*")
# The two supplementary private use planes.
_FIRST_PLACEHOLDER = 0xF0000
_PLACEHOLDER_COUNT = 0x20000
PLACEHOLDER_PATTERN = "[\U000f0000-\U0010ffff]"


class Comment(NamedTuple):
    # Its position in the text without comments.
    offset: int
    # With both delimiters, and the whitespace that was removed with it.
    source: str


def split_comments(source: str) -> tuple[str, list[Comment]]:
    """Return `source` without its comments, and the comments. No gap marks where one was."""
    parts: list[str] = []
    comments = []
    length = cursor = 0
    # The trailing whitespace of the text so far, which the next comment may remove.
    leading_space = ""
    for match in _COMMENT_PATTERN.finditer(source) if "%%" in source else ():
        if match["content"] is None:
            continue
        segment = leading_space + source[cursor : match.start()]
        parts.append(segment.rstrip())
        length += len(parts[-1])
        leading_space = segment[len(parts[-1]) :]
        space_match = _WHITESPACE_PATTERN.match(source, match.end())
        assert space_match
        cursor = space_match.end()
        closed_comment = match[0] if match["closer"] else f"{match[0]} %%"
        next_character = source[cursor : cursor + 1]
        if length and _removes_leading_space(leading_space, space_match[0], next_character):
            comments.append(Comment(length, leading_space + closed_comment))
            leading_space = space_match[0]
        else:
            comments.append(Comment(length + len(leading_space), closed_comment + space_match[0]))
    return "".join(parts) + leading_space + source[cursor:], comments


def mask_comments(source: str) -> tuple[str, dict[str, str]]:
    """Replace each comment with a placeholder character. Also return the contents by placeholder.

    The result can be parsed without a comment's markup affecting the text around it.
    """
    contents: dict[str, str] = {}

    def mask_match(match: re.Match[str]) -> str:
        if match["content"] is None:
            return match[0]
        placeholder = chr(_FIRST_PLACEHOLDER + len(contents) % _PLACEHOLDER_COUNT)
        contents[placeholder] = match["content"]
        return placeholder

    source = re.sub(PLACEHOLDER_PATTERN, "\N{REPLACEMENT CHARACTER}", source)
    return _COMMENT_PATTERN.sub(mask_match, source), contents


def escape_comment_delimiters(text: str) -> str:
    """Return Markdown that renders like `text`, and in which no `%%` opens a comment."""
    if "%%" not in text:
        return text
    return _DELIMITER_PATTERN.sub(lambda match: r"\%" if match["percent"] else match[0], text)


def _removes_leading_space(leading_space: str, trailing_space: str, next_character: str) -> bool:
    """Of the whitespace on either side of a comment, the side with more line breaks stays."""
    if not next_character:
        return True
    if not trailing_space:
        return next_character in ".," and "\n" not in leading_space
    return leading_space.count("\n") <= trailing_space.count("\n")
