"""Block parsing that keeps the text that markdown-it drops: deep nesting and excess table cells."""

import re

from markdown_it import MarkdownIt, rules_block, rules_core
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin

from campaigns.markdown.callouts import ADMONITION, insert_admonition_titles, is_admonition
from campaigns.markdown.wiki_links import WIKI_LINK_PATTERN

# A list takes two levels and a blockquote one. Each level can cost one more pass over the text.
MAX_BLOCK_LEVEL = 26

# markdown-it has already replaced every NUL in the source.
_MASKED_PIPE = "\0"
_UNESCAPED_PIPE_PATTERN = re.compile(r"(?<!\\)\|")


def parse_blocks(state: StateCore) -> None:
    """Mask the pipe of each `[[Name|label]]` while parsing, so that it delimits no table cell."""
    if state.inlineMode:
        rules_core.block(state)
        return
    source = WIKI_LINK_PATTERN.sub(_mask_pipes, state.src) if "|" in state.src else state.src
    _block_parser.block.parse(source, _block_parser, state.env, state.tokens)
    if ":::" in source:
        insert_admonition_titles(state.tokens)
    if _MASKED_PIPE in source:
        for token in state.tokens:
            token.content = token.content.replace(_MASKED_PIPE, "|")


def _mask_pipes(match: re.Match[str]) -> str:
    return _UNESCAPED_PIPE_PATTERN.sub(_MASKED_PIPE, match[0]) if match["label"] else match[0]


def _parse_too_deep_block(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """From `MAX_BLOCK_LEVEL` on, every block is a paragraph, which nests no further."""
    if state.level < MAX_BLOCK_LEVEL:
        return False
    return rules_block.paragraph(state, start_line, end_line, silent)


def _parse_table(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    first_index = len(state.tokens)
    if not rules_block.table(state, start_line, end_line, silent):
        return False
    cells: list[Token] = []
    for token in state.tokens[first_index:]:
        if token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            _append_excess_cells(state, cells)
            cells = []
    return True


def _append_excess_cells(state: StateBlock, cells: list[Token]) -> None:
    """Append to the last of a row's `cells` those that exceed the header's column count."""
    last_cell = cells[-1]
    assert last_cell.map
    row = getLine(state, last_cell.map[0]).strip().removeprefix("|")
    if row.removesuffix("|").count("|") >= len(cells):
        remainder = "|".join(escapedSplit(row)[len(cells) - 1 :])
        last_cell.content = remainder.removesuffix("|").strip()


# A separate instance, because `maxNesting` also limits inline parsing, where a level costs more.
_block_parser = MarkdownIt(
    "js-default", {"maxNesting": MAX_BLOCK_LEVEL + 2, "inline_definitions": True, "tasklists": True}
).disable("html_block")
_block_parser.use(footnote_plugin).use(container_plugin, ADMONITION, validate=is_admonition)
_block_parser.block.ruler.at("table", _parse_table, {"alt": ["paragraph", "reference"]})
_block_parser.block.ruler.before("table", "too_deep_block", _parse_too_deep_block)
