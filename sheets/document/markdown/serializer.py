"""Serializes a sheet as portable Markdown that parses back to an equal sheet."""

import re
from collections.abc import Iterator

from sheets.document.markdown.inline import (
    SECRECY_MARKER_SOURCE,
    add_secrecy_marker,
    escape_markdown,
)
from sheets.document.sheet import Chapter, Entry, Sheet

# What the parser would otherwise interpret inside prose: its end delimiter, and a secrecy marker.
PROSE_SYNTAX_PATTERN = re.compile(rf"^\\*<!-- end -->$|(?i:{SECRECY_MARKER_SOURCE})", re.MULTILINE)


def serialize_sheet(sheet: Sheet) -> str:
    blocks = [
        "\n".join(["---", *_serialize_settings(sheet), "---"]),
        f"# {escape_markdown(sheet.name)}",
    ]
    if sheet.voice:
        blocks.append(f"> “{escape_markdown(sheet.voice)}”")
    for index, chapter in enumerate(sheet.chapters):
        if index or chapter.title or chapter.secrecy or not chapter.entries:
            heading = f"## {escape_markdown(chapter.title)}".rstrip()
            blocks.append(add_secrecy_marker(heading, chapter.secrecy))
        blocks.append(_serialize_entries(chapter))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _serialize_settings(sheet: Sheet) -> Iterator[str]:
    worldview = sheet.worldview
    yield f"worldview: {worldview.prism}"
    yield f"mode: {worldview.mode}"
    yield f"scale: {worldview.scale}"
    yield f"lunar: {str(worldview.lunar).lower()}"
    yield f"illuminated: {str(worldview.illuminated).lower()}"
    if sheet.portrait:
        yield f"portrait: {sheet.portrait}"


def _serialize_entries(chapter: Chapter) -> str:
    return "\n".join(map(_serialize_entry, chapter.entries)).strip("\n")


def _serialize_entry(entry: Entry) -> str:
    note = f"\n  > {escape_markdown(entry.note)}" if entry.note else ""
    if entry.is_truth:
        return add_secrecy_marker(f"- {escape_markdown(entry.wording)}", entry.secrecy) + note
    # Prose can contain lists and headings, so invisible HTML comments delimit it.
    body = PROSE_SYNTAX_PATTERN.sub(r"\\\g<0>", entry.wording)
    return f"\n{add_secrecy_marker('<!-- prose', entry.secrecy)} -->\n{body}\n<!-- end -->{note}\n"
