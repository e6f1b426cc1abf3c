"""Parses a pack, and reports each error with its key."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from rulesets.packs.fields import MAX_PACK_BYTES
from rulesets.packs.pack import FORMAT_VERSION, Pack

REFERENCED_SECTIONS = ("prisms", "chapters", "cast")
MAX_KEY_LENGTH = 200
_MESSAGES_BY_ERROR_TYPE = {
    "extra_forbidden": "Unknown key",
    "missing": "Missing key",
    "model_type": "Expected a table",
    "dict_type": "Expected a table",
    "list_type": "Expected an array",
    "tuple_type": "Expected an array",
}


class PackIssue(NamedTuple):
    """`key` is a path such as `scenes[0].title.fr`, or empty for the whole file."""

    key: str
    message: str

    def __str__(self) -> str:
        return f"{self.key}: {self.message}" if self.key else self.message


class InvalidPackError(Exception):
    def __init__(self, *issues: PackIssue) -> None:
        super().__init__(*issues)
        self.issues = issues


def read_pack_file(path: Path) -> Pack:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_PACK_BYTES + 1)
    except OSError as error:
        raise InvalidPackError(PackIssue("", f"Cannot be read: {error.strerror}")) from error
    return parse_pack(decode_pack(content))


def decode_pack(content: bytes) -> str:
    if len(content) > MAX_PACK_BYTES:
        raise InvalidPackError(PackIssue("", f"Expected {MAX_PACK_BYTES} bytes at most"))
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidPackError(PackIssue("", f"Not UTF-8, at byte {error.start}")) from error


def parse_pack(source: str) -> Pack:
    try:
        document = tomllib.loads(source)
    # `tomllib` raises ValueError for an oversized integer, and RecursionError for deep nesting.
    except (ValueError, RecursionError) as error:
        raise InvalidPackError(PackIssue("", f"Not TOML: {error}")) from error
    return validate_pack(document)


def validate_pack(document: dict[str, Any]) -> Pack:
    version = document.get("format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        message = f"This release reads format {FORMAT_VERSION}. Upgrade the site to read this pack"
        raise InvalidPackError(PackIssue("format", message))
    # Keys come from the raw document, so that references are checked beside every other error.
    context = {
        name: list(section)
        for name in REFERENCED_SECTIONS
        if isinstance(section := document.get(name), dict)
    }
    try:
        return Pack.model_validate(document, context=context)
    except ValidationError as error:
        issues = (_build_issue(document, details) for details in error.errors(include_url=False))
        raise InvalidPackError(*issues) from None


def _build_issue(document: Mapping[str, Any], details: ErrorDetails) -> PackIssue:
    message = _MESSAGES_BY_ERROR_TYPE.get(details["type"], details["msg"])
    key = _format_key(document, details["loc"])
    if subkey := details.get("ctx", {}).get("subkey"):
        key = f"{key}.{subkey}"
    return PackIssue(key[:MAX_KEY_LENGTH], message)


def _format_key(document: Any, location: Iterable[int | str]) -> str:
    key, value = "", document
    for segment in location:
        has_segment = isinstance(value, dict) and segment in value
        # Pydantic adds "[key]", and `expand_text_shorthand` adds "text".
        if segment in ("[key]", "text") and not has_segment:
            continue
        key += f"[{segment}]" if isinstance(segment, int) else f".{segment}"
        value = value[segment] if has_segment or isinstance(value, list) else None
    return key.removeprefix(".")
