"""Writes a pack as TOML."""

from typing import Any

lazy import tomli_w

from rulesets.packs.reader import decode_pack, validate_pack


def format_pack(document: dict[str, Any]) -> str:
    """Return the shortest TOML for `document`. Raises `InvalidPackError` if it exceeds a limit."""
    pack = validate_pack(_remove_empty_strings(document))
    values = pack.model_dump(mode="json", exclude_defaults=True)
    # An omitted section would keep the importing campaign's own vocabulary.
    values.setdefault("vocabulary", {})
    source = tomli_w.dumps(_collapse_text_tables(values), multiline_strings=True, indent=2)
    return decode_pack(source.encode())


def _remove_empty_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _remove_empty_strings(item) for key, item in value.items() if item != ""}
    if isinstance(value, list | tuple):
        return [_remove_empty_strings(item) for item in value if item != ""]
    return value


def _collapse_text_tables(value: Any) -> Any:
    """The inverse of `expand_text_shorthand`."""
    if isinstance(value, list):
        return [
            item["text"] if _is_text_table(item) else _collapse_text_tables(item) for item in value
        ]
    if isinstance(value, dict):
        return {key: _collapse_text_tables(item) for key, item in value.items()}
    return value


def _is_text_table(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"text"}
