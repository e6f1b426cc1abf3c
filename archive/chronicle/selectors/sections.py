"""Builds chronicle entries with their corrections, grouped by scene."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

import nh3
from django.db.models import QuerySet
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from archive.chronicle.selectors.filters import (
    EntryFilter,
)
from archive.chronicle.selectors.played_versions import get_versions_by_entry
from archive.chronicle.selectors.resolution_cards import ResolutionCard, build_resolution_cards
from archive.models import Correction
from campaigns.access import ViewContext
from campaigns.array_params import IntegerArray, TextArray, encode_array
from campaigns.components.log import LogEntry, PostExcerpt
from campaigns.event_types import EventFlag
from campaigns.log.selectors import list_log_entries_by_id
from campaigns.query_cache import ValuesQuerySet, compile_query
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import TABLE
from realtime.compiler import render_template
from resolution.models import Handout, PlayedHandout, PlayedScene, Scene

emphasis_sanitizer = nh3.Cleaner(tags={"b", "i", "em", "q", "strong"}, attributes={})


@dataclass(frozen=True)
class ChronicleEntry:
    uid: str
    created_at: datetime
    is_secret: bool
    # "narration", "character", "aside", "whisper", "card", "handout", "change" or "note".
    style: str = "note"
    # The speaker's name, or a handout's title.
    heading: str = ""
    # Markdown.
    text: str = ""
    image: str = ""
    # The rendered description of a game event.
    html: str = ""
    card: ResolutionCard | None = None
    # The post that a reply answers.
    original: PostExcerpt | None = None
    # (correction uid, Markdown text) pairs.
    corrections: tuple[tuple[str, str], ...] = ()

    @property
    def fills_two_lines(self) -> bool:
        """Whether the first line is long enough to wrap around a drop capital."""
        return len(self.text.partition("\n")[0]) > 90


@dataclass(frozen=True)
class SceneSection:
    """Entries of one scene. `uid`, `description` and `image` are set only if it opens the scene."""

    scene: str = ""
    title: str = ""
    is_secret: bool = False
    uid: str = ""
    description: str = ""
    image: str = ""
    entries: tuple[ChronicleEntry, ...] = ()


def build_scene_sections(
    context: ViewContext, event_ids: Sequence[int], entry_filter: EntryFilter
) -> tuple[SceneSection, ...]:
    """Group entries by scene. The story merges interleaved scenes; a transcript keeps log order."""
    visible_entries = list_log_entries_by_id(context, event_ids)
    scene_uids = {entry.uid: entry.scene for entry in visible_entries}
    scene_rows = _select_visible_rows(context, encode_array(set(scene_uids.values())), model=Scene)
    scenes = {scene.uid: scene for scene in scene_rows}
    versions = get_versions_by_entry(context, PlayedScene, scene_uids)
    entries_by_uid = _build_chronicle_entries(context, visible_entries, event_ids, entry_filter)
    sections: list[tuple[SceneSection, list[ChronicleEntry]]] = []
    entries_by_scene: dict[str, list[ChronicleEntry]] = {}
    for entry in visible_entries:
        opens_scene = entry.kind == "scene.opened"
        if opens_scene or entry.scene not in entries_by_scene:
            entries_by_scene[entry.scene] = []
            section = _build_scene_section(entry, scenes.get(entry.scene), versions.get(entry.uid))
            sections.append((section, entries_by_scene[entry.scene]))
        section_entries = entries_by_scene[entry.scene]
        if entry_filter.is_transcript:
            entries_by_scene = {entry.scene: section_entries}
        # An entry without a scene joins the section of the preceding entry.
        entries_by_scene[""] = section_entries
        if entry.uid in entries_by_uid:
            section_entries.append(entries_by_uid[entry.uid])
    return tuple(
        replace(section, entries=tuple(grouped_entries)) for section, grouped_entries in sections
    )


@compile_viewer_query
def _select_visible_rows(
    context: ViewContext, uids: str, model: type[Scene | Handout]
) -> QuerySet[Any]:
    return context.query_visible(model).select_related("image").filter(uid__in=TextArray(uids))


def _build_scene_section(
    entry: LogEntry, scene: Scene | None, version: PlayedScene | None
) -> SceneSection:
    opens_scene = entry.kind == "scene.opened"
    if not scene:
        if opens_scene:
            return SceneSection(title=entry.params["title"], uid=entry.uid)
        return SceneSection()
    content = version or scene
    section = SceneSection(scene.uid, content.title, is_secret=scene.audience != TABLE)
    if not opens_scene:
        return section
    image = content.image.uid if content.image else ""
    return replace(section, uid=entry.uid, description=content.description, image=image)


def _build_chronicle_entries(
    context: ViewContext,
    visible_entries: Sequence[LogEntry],
    event_ids: Sequence[int],
    entry_filter: EntryFilter,
) -> dict[str, ChronicleEntry]:
    resolution_uids = {
        entry.resolution
        for entry in visible_entries
        if entry.has_flag(EventFlag.VERDICT) and not entry_filter.is_transcript
    }
    cards_by_uid = build_resolution_cards(context, resolution_uids)
    handouts = _get_visible_handouts(context, visible_entries)
    corrections = _get_corrections_by_entry(event_ids)
    entries_by_uid: dict[str, ChronicleEntry] = {}
    for entry in visible_entries:
        base_entry = ChronicleEntry(
            entry.uid, entry.at, entry.private, corrections=corrections[entry.uid]
        )
        if entry.is_post:
            original = _select_original(entry, entry_filter, entries_by_uid)
            base_entry = replace(base_entry, original=original)
            entries_by_uid[entry.uid] = _build_post_entry(base_entry, entry, entry_filter)
        elif entry.has_flag(EventFlag.VERDICT) and not entry_filter.is_transcript:
            if card := cards_by_uid.get(entry.resolution):
                entries_by_uid[entry.uid] = replace(base_entry, style="card", card=card)
        elif handout := handouts.get(entry.uid):
            entries_by_uid[entry.uid] = _build_handout_entry(base_entry, handout)
        elif entry.kind != "scene.opened":
            entries_by_uid[entry.uid] = _build_event_entry(
                base_entry, entry, entry_filter, context.snapshot.uid
            )
    return entries_by_uid


def _select_original(
    entry: LogEntry, entry_filter: EntryFilter, earlier_uids: Container[str]
) -> PostExcerpt | None:
    """The story can be published, so it names no seat, and quotes only a post of the same page."""
    if not entry.original or entry_filter.is_transcript:
        return entry.original
    return replace(entry.original, author="") if entry.original.uid in earlier_uids else None


def _build_post_entry(
    base_entry: ChronicleEntry, entry: LogEntry, entry_filter: EntryFilter
) -> ChronicleEntry:
    voice = entry.kind.removeprefix("post.")
    speaker = entry.params.get("speaker", "")
    if not entry_filter.is_transcript:
        return replace(base_entry, style=voice, heading=speaker, text=entry.text)
    heading_params = {
        "author": entry.author,
        "name": speaker,
        "to": ", ".join(entry.params.get("to", ())),
    }
    heading_formats = {
        "character": _("%(name)s (%(author)s)"),
        "aside": _("%(author)s, aside"),
        "whisper": _("%(author)s whispers to %(to)s"),
    }
    heading = heading_formats.get(voice, "%(author)s") % heading_params
    html = "" if entry.text else _("This post was retracted.")
    return replace(base_entry, style=voice, heading=heading, text=entry.text, html=html)


def _build_handout_entry(
    base_entry: ChronicleEntry, handout: Handout | PlayedHandout
) -> ChronicleEntry:
    image = handout.image.uid if handout.image else ""
    return replace(
        base_entry, style="handout", heading=handout.title, text=handout.text, image=image
    )


def _build_event_entry(
    base_entry: ChronicleEntry, entry: LogEntry, entry_filter: EntryFilter, campaign_uid: str
) -> ChronicleEntry:
    # `text` is blanked because a session's recap is already shown at the top of its chapter.
    template_context = {**vars(entry), "component": entry, "campaign": campaign_uid, "text": ""}
    render = partial(render_template, entry.event_template)
    if entry_filter.is_transcript:
        return replace(base_entry, html=render(template_context))
    html = emphasis_sanitizer.clean(render(template_context | {"author": ""}))
    return replace(base_entry, style="change" if entry.resolution else "note", html=mark_safe(html))


def _get_visible_handouts(
    context: ViewContext, visible_entries: Sequence[LogEntry]
) -> dict[str, Handout | PlayedHandout]:
    """Return the handouts as they were played, by the uid of the entry that revealed each."""
    handout_uids = {
        entry.uid: entry.params["subject"]
        for entry in visible_entries
        if entry.kind == "handout.revealed"
    }
    if not handout_uids:
        return {}
    rows = _select_visible_rows(context, encode_array(set(handout_uids.values())), model=Handout)
    handouts = {row.uid: row for row in rows}
    versions = get_versions_by_entry(context, PlayedHandout, handout_uids)
    return {
        entry_uid: versions.get(entry_uid) or handouts[uid]
        for entry_uid, uid in handout_uids.items()
        if uid in handouts
    }


def _get_corrections_by_entry(
    event_ids: Sequence[int],
) -> Mapping[str, tuple[tuple[str, str], ...]]:
    corrections_by_entry: dict[str, tuple[tuple[str, str], ...]] = defaultdict(tuple)
    for entry_uid, uid, text in _query_corrections(encode_array(event_ids)):
        corrections_by_entry[entry_uid] += ((uid, text),)
    return corrections_by_entry


@compile_query
def _query_corrections(event_ids: str) -> ValuesQuerySet:
    rows = Correction.objects.filter(event__in=IntegerArray(event_ids)).order_by("pk")
    return rows.values_list("event__uid", "uid", "text")
