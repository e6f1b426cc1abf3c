"""`==highlighted text==`, paired by markdown-it's delimiter algorithm, like emphasis."""

from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter

_MARKER = ord("=")


def parse_highlight_delimiter(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] != "=":
        return False
    run = state.scanDelims(state.pos, canSplitWord=True)
    state.push("text", "", 0).content = "=" * run.length
    if run.length == len("=="):
        token_index = len(state.tokens) - 1
        state.delimiters.append(Delimiter(_MARKER, 0, token_index, -1, run.can_open, run.can_close))
    state.pos += run.length
    return True


def convert_highlight_pairs(state: StateInline) -> None:
    nested_delimiters = [meta["delimiters"] for meta in state.tokens_meta if meta]
    for delimiters in (state.delimiters, *nested_delimiters):
        for opener in delimiters:
            if opener.marker == _MARKER and opener.end != -1:
                closer = delimiters[opener.end]
                for delimiter, token_type in ((opener, "mark_open"), (closer, "mark_close")):
                    token = state.tokens[delimiter.token]
                    token.type, token.tag, token.content = token_type, "mark", ""
                    token.nesting = 1 if delimiter is opener else -1
