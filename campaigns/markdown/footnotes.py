"""Renders footnotes where they are defined, so that one that nothing references is not lost."""

from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token


def render_footnote_reference(
    _: RendererHTML, tokens: Sequence[Token], index: int, __: Any, env: Any
) -> str:
    meta = tokens[index].meta
    number = meta["id"] + 1
    note_id = _build_note_id(env, number)
    id_attribute = "" if meta["subId"] else f' id="{note_id}-reference"'
    return f'<sup{id_attribute}><a href="#{note_id}">{number}</a></sup>'


def render_footnote_open(
    _: RendererHTML, tokens: Sequence[Token], index: int, __: Any, env: Any
) -> str:
    label = tokens[index].meta["label"]
    # Removed, so that a second definition of `label` does not repeat the id.
    number = env["footnotes"]["refs"].pop(f":{label}", -1) + 1
    if not number:
        return f'<div class="footnote"><sup>{escape(label)}</sup><div>'
    note_id = _build_note_id(env, number)
    backlink = f'<a href="#{note_id}-reference">{number}</a>'
    return f'<div class="footnote" id="{note_id}"><sup>{backlink}</sup><div>'


def _build_note_id(env: Any, number: int) -> str:
    return f"footnote-{env['checksum']}-{number}"
