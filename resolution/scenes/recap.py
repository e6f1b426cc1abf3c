"""Generates a Markdown draft of a session recap from its public events."""

import re
from html import unescape

from django.template.loader import render_to_string
from django.utils.html import strip_tags

from campaigns.access import ViewContext
from campaigns.components.log import LogEntry
from resolution.scenes.forms import MAX_TEXT_LENGTH
from resolution.selectors.editable_fields import FieldValues
from resolution.selectors.recap import get_uids_before_last_end, list_recap_entries
from sheets.document.markdown.inline import escape_markdown

_ITALIC_TAG_PATTERN = re.compile(r"</?i>")
# Leaves space for the GM's additions.
_DRAFT_PERCENTAGE = 75


def build_recap_draft(context: ViewContext, session: FieldValues) -> str:
    """Return the saved recap of `session`, if any, then the lines that it does not cover."""
    entries = list_recap_entries(context.snapshot, session["uid"])
    saved_text = _remove_obsolete_lines(session, entries)
    if saved_text:
        # The GM has already reviewed these entries, and may have edited or deleted their lines.
        covered_uids = get_uids_before_last_end(context.snapshot, session["uid"])
        covered_uids = covered_uids.union(*_get_entry_uids_by_line(session).values())
        entries = [entry for entry in entries if entry.uid not in covered_uids]
    text = "\n".join(render_recap_line(entry, context.snapshot.uid) for entry in entries).strip()
    max_length = (MAX_TEXT_LENGTH - len(saved_text)) * _DRAFT_PERCENTAGE // 100
    if len(text) > max_length:
        text = "…\n\n" + text[len(text) - max_length :].partition("\n")[2]
    return f"{saved_text}\n\n{text}".strip()


def _remove_obsolete_lines(session: FieldValues, entries: list[LogEntry]) -> str:
    """Return the recap without the drafted lines whose entries are no longer in `entries`."""
    current_uids = {entry.uid for entry in entries}
    uids_by_line = _get_entry_uids_by_line(session)
    lines = [
        line
        for index, line in enumerate(session["recap"].split("\n"))
        if index not in uids_by_line or uids_by_line[index] & current_uids
    ]
    return "\n".join(lines).strip()


def _get_entry_uids_by_line(session: FieldValues) -> dict[int, set[str]]:
    """Map the index of each unedited drafted line to the uids of the entries that it quotes."""
    uids_by_line: dict[int, set[str]] = {}
    for quote in session["quotes"]:
        source_kind, _separator, uid = quote["source"].partition(":")
        if source_kind == "event":
            uids_by_line.setdefault(int(quote["path"].removeprefix("recap.")), set()).add(uid)
    return uids_by_line


def render_recap_line(entry: LogEntry, campaign_uid: str) -> str:
    if entry.kind == "scene.opened":
        return f"\n**{escape_markdown(entry.params['title'])}**\n"
    template_context = {**vars(entry), "component": entry, "campaign": campaign_uid, "author": ""}
    segments = _ITALIC_TAG_PATTERN.split(render_to_string(entry.event_template, template_context))
    markdown = "*".join(escape_markdown(unescape(strip_tags(segment))) for segment in segments)
    return " ".join(f"- {escape_markdown(entry.params.get('focus', ''))} {markdown}".split())
