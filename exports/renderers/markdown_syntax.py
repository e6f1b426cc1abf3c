"""Markdown builders that escape user text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import unescape
from urllib.parse import quote

import yaml

from archive.chronicle.selectors.sections import emphasis_sanitizer

_SPECIAL_CHARACTER_PATTERN = re.compile(r"[\\`*_\[\]<>#|~$%^&=]|^[-+]")
_LIST_NUMBER_PATTERN = re.compile(r"^(\d+)(?=[.)](?: |$))")
# Code is matched only so that it is skipped. The other alternatives match what Obsidian renders but
# the site does not: HTML, comments and any embed that is not one of the vault's images or notes.
_ACTIVE_CONTENT_PATTERN = re.compile(
    r"(?s:^(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^(?P=fence)|(?P<unclosed>\Z)))|`[^`\n]+`|\\."
    r"|(?P<live><(?!(?:https?|mailto):)|%(?=%)"
    r"|!(?=\[(?!(?:[^\[\]\\`<\n]|\\.)*\]\((?:\.\./)++"
    r"(?:images/[a-z0-9]+\.webp|[^\s():#]+\.md(?:#[^\s():]*)?)\))))",
    re.MULTILINE,
)
_EMPHASIS_PATTERN = re.compile(r"<(b|strong|i|em|q)>(.*?)</\1>", re.DOTALL)


def escape_inline_text(text: str) -> str:
    """Escape `text` as plain text on a single line."""
    return _LIST_NUMBER_PATTERN.sub(r"\1\\", _escape_special_characters(" ".join(text.split())))


def sanitize_markdown(text: str) -> str:
    """Escape user Markdown, so it cannot load resources or leave a block or comment open."""

    def escape_match(match: re.Match[str]) -> str:
        if match["live"]:
            return f"\\{match[0]}"
        return match[0] if match["unclosed"] is None else f"{match[0]}\n{match['fence']}"

    return _ACTIVE_CONTENT_PATTERN.sub(escape_match, text)


def format_link(label: str, path: str) -> str:
    return f"[{label}]({quote_path(path)})"


def quote_path(path: str) -> str:
    """Obsidian decodes paths with `decodeURI`, which does not decode the `safe` characters."""
    return quote(path, safe="/;,@&=+$#")


def format_heading_fragment(heading: str) -> str:
    """Obsidian finds a heading by its text, and reads the characters replaced here as spaces."""
    return "#" + " ".join(re.sub(r"[#|^:?\\]", " ", heading).split())


def convert_html_to_markdown(html: str) -> str:
    """Convert the HTML of one log entry, keeping only its emphasis."""

    def format_emphasis(match: re.Match[str]) -> str:
        delimiter = "**" if match[1] in ("b", "strong") else "*"
        return f"{delimiter}{match[2].strip()}{delimiter}" if match[2].strip() else ""

    parts = re.split(r"(<[^>]*>)", " ".join(emphasis_sanitizer.clean(html).split()))
    escaped = (
        part if part.startswith("<") else _escape_special_characters(unescape(part))
        for part in parts
    )
    return _EMPHASIS_PATTERN.sub(format_emphasis, "".join(escaped)).strip()


def format_callout(kind: str, title: str, blocks: Iterable[str], *, collapsed: bool = False) -> str:
    """Format an Obsidian callout. Other Markdown renderers show it as a blockquote."""
    lines = [f"[!{kind}]{'-' * collapsed} {title}", *join_blocks(blocks).splitlines()]
    return "\n".join(f"> {line}".rstrip() for line in lines)


def format_front_matter(properties: Mapping[str, Sequence[str]]) -> str:
    """Format the `properties` that are not empty as YAML."""
    values = {name: list(items) for name, items in properties.items() if items}
    return f"---\n{yaml.safe_dump(values, allow_unicode=True, sort_keys=False)}---"


def join_blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def format_bullet_list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _escape_special_characters(text: str) -> str:
    return _SPECIAL_CHARACTER_PATTERN.sub(r"\\\g<0>", text)
