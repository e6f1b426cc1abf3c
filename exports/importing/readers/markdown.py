"""Reads a Markdown note and its YAML front matter."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from django.utils.translation import gettext as _

from campaigns.text_decoding import NotTextError, decode_text
from exports.importing.values import Document, UnreadableFileError

_FRONT_MATTER_PATTERN = re.compile(
    r"---[ \t]*\n(.{0,20000}?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
_KEY_PATTERN = re.compile(r"^[\w -]+:", re.MULTILINE)
_MDX_IMPORT_PATTERN = re.compile(r"""^import [^\n]+ from ["'][^"'\n]+["'];?\n""", re.MULTILINE)


class _FrontMatterLoader(yaml.BaseLoader):
    """Keeps every scalar as text, and rejects aliases, whose expansion can be exponential."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError("Front matter must not contain an alias.")
        return super().compose_node(parent, index)


def read_text(data: bytes) -> str:
    """Return `data` as text with "\\n" line endings."""
    try:
        return re.sub(r"\r\n?", "\n", decode_text(data))
    except NotTextError:
        message = _("It is not text in UTF-8, UTF-16 or Windows-1252.")
        raise UnreadableFileError(message) from None


def read_markdown(data: bytes) -> Document:
    fields, text = _split_front_matter(read_text(data).lstrip("\n"))
    values = {key: list(_iter_scalars(value)) for key, value in fields.items()}

    def pop_values(*names: str) -> list[str]:
        keys = [key for key in values if key.casefold() in names]
        return [value for key in keys for value in values.pop(key)]

    has_alias_list = any(isinstance(fields.get(name), list) for name in ("aliases", "alias"))
    aliases = pop_values("aliases", "alias")
    return Document(
        text,
        title=" ".join(pop_values("title")),
        aliases=tuple(aliases if has_alias_list else ",".join(aliases).split(",")),
        tags=tuple(pop_values("tags", "tag")),
        properties=tuple((key, ", ".join(scalars)) for key, scalars in values.items() if scalars),
    )


def read_mdx(data: bytes) -> Document:
    return read_markdown(_MDX_IMPORT_PATTERN.sub("", read_text(data)).encode())


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    match = _FRONT_MATTER_PATTERN.match(text)
    if not match or (match[1] and not _KEY_PATTERN.search(match[1])):
        return {}, text
    source, body = match[1] or "", text[match.end() :]
    try:
        fields = yaml.load(source, _FrontMatterLoader) or {}
    except yaml.YAMLError, RecursionError:
        fields = None
    # Invalid front matter stays in the text, so that no word is lost.
    return (fields, body) if isinstance(fields, dict) else ({}, f"{source}\n{body}")


def _iter_scalars(value: Any) -> Iterator[str]:
    match value:
        case dict():
            for key, item in value.items():
                yield f"{key}: {', '.join(_iter_scalars(item))}"
        # YAML reads an unquoted [[link]] as nested lists.
        case [[str(name)]]:
            yield f"[[{name}]]"
        case list():
            for item in value:
                yield from _iter_scalars(item)
        # A quoted scalar can escape characters that no database stores.
        case str() if text := " ".join(re.sub(r"[\0\ud800-\udfff]", " ", value).split()):
            yield text
