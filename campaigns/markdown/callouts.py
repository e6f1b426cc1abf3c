"""Obsidian callouts, `> [!tip] Title`, and Docusaurus admonitions, `:::tip[Title]`."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

# The name under which `container_plugin` parses admonitions.
ADMONITION = "admonition"

_CALLOUT_PATTERN = re.compile(r"\[!(?P<kind>[\w-]{1,40})\](?P<fold>[-+]?)(?P<title>(?!\().*)\n?")
_ADMONITION_PATTERN = re.compile(
    r" *(?P<kind>[a-zA-Z][\w-]{0,39})(?:\[(?P<label>.*)\] *|(?P<title> .*)?)"
)
_KINDS_BY_STYLE = {
    "tip": "tip hint important success check done",
    "warning": "warning caution attention question help faq",
    "danger": "danger error failure fail missing bug",
    "quote": "quote cite example",
}
_STYLE_BY_KIND = {kind: style for style, kinds in _KINDS_BY_STYLE.items() for kind in kinds.split()}
_DEFAULT_STYLE = "note"
CALLOUT_CLASSES = {"callout", *(f"callout-{style}" for style in (*_KINDS_BY_STYLE, _DEFAULT_STYLE))}


def is_admonition(parameters: str, _markup: str) -> bool:
    return bool(_ADMONITION_PATTERN.fullmatch(parameters))


def insert_admonition_titles(tokens: list[Token]) -> None:
    """Give each admonition an inline token for its first line, whose links can then be found."""
    result = []
    for token in tokens:
        result.append(token)
        if token.type == f"container_{ADMONITION}_open":
            result.append(Token("inline", "", 0, content=token.info, map=token.map, children=[]))
    tokens[:] = result


def convert_callouts(state: StateCore) -> None:
    """Convert both syntaxes to the same elements. Runs before inline parsing, to render only."""
    if "[!" not in state.src and ":::" not in state.src:
        return
    result: list[Token] = []
    open_containers: list[Token] = []
    for token in state.tokens:
        if token.type in ("blockquote_open", f"container_{ADMONITION}_open"):
            open_containers.append(token)
        elif token.type in ("blockquote_close", f"container_{ADMONITION}_close"):
            token.tag = open_containers.pop().tag
        elif token.type == "inline" and result[-1].type == f"container_{ADMONITION}_open":
            match = _ADMONITION_PATTERN.fullmatch(token.content)
            assert match
            title = match["label"] or match["title"] or ""
            result += _convert_container(result[-1], match["kind"], title, fold="")
            continue
        elif _starts_blockquote(token, result) and (match := _CALLOUT_PATTERN.match(token.content)):
            token.content = token.content[match.end() :]
            title_tokens = _convert_container(result[-2], **match.groupdict())
            result[-1:-1] = title_tokens
        result.append(token)
    state.tokens = result


def _starts_blockquote(token: Token, preceding_tokens: list[Token]) -> bool:
    preceding_types = [preceding.type for preceding in preceding_tokens[-2:]]
    return token.type == "inline" and preceding_types == ["blockquote_open", "paragraph_open"]


def _convert_container(container: Token, kind: str, title: str, fold: str) -> list[Token]:
    """Set the element of `container`, and return the tokens of its title."""
    container.tag = "details" if fold else "div"
    container.attrs["class"] = f"callout callout-{_STYLE_BY_KIND.get(kind.lower(), _DEFAULT_STYLE)}"
    if fold == "+":
        container.attrs["open"] = ""
    tag = "summary" if fold else "p"
    return [
        Token("callout_title_open", tag, 1, attrs={"class": "callout-title"}),
        Token("inline", "", 0, content=title.strip() or kind.capitalize(), children=[]),
        Token("callout_title_close", tag, -1),
    ]
