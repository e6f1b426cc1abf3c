"""The chronicle's paginated table of contents."""

from collections import defaultdict
from dataclasses import dataclass

from archive.chronicle.selectors.chapters import (
    SESSIONLESS_CHAPTER,
    Chapter,
    SessionFilter,
    build_chapters,
    list_chapters,
    query_sessions,
)
from archive.chronicle.selectors.filters import EntryFilter, list_first_entries
from archive.chronicle.selectors.played_versions import get_versions_by_entry
from campaigns import markdown
from campaigns.access import ViewContext
from campaigns.array_params import IntegerArray, TextArray, encode_array
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility.policy import build_row_filter
from resolution.models import PlayedScene, Scene

CONTENTS_PAGE_SIZE = 30
MAX_SCENES_PER_ROW = 6
MAX_SUMMARY_LENGTH = 220


@dataclass(frozen=True)
class ContentsRow:
    chapter: Chapter
    summary: str
    # (uid of the entry that opened the scene, scene title) pairs.
    scenes: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class ContentsPage:
    rows: tuple[ContentsRow, ...]
    # The number of the first session on the next page, or None on the last page.
    next_page_start: int | None


def build_contents_page(context: ViewContext, session_filter: SessionFilter) -> ContentsPage:
    start = parse_non_negative_int(context.get_param("from"))
    chapters = list_chapters(context, start, CONTENTS_PAGE_SIZE + 1, session_filter)
    next_page_start = chapters.pop().number if len(chapters) > CONTENTS_PAGE_SIZE else None
    scenes_by_session = _get_scenes_by_session(context, [chapter.pk or 0 for chapter in chapters])
    contents_rows = (
        _build_contents_row(chapter, tuple(scenes_by_session[chapter.pk].values()))
        for chapter in chapters
    )
    return ContentsPage(tuple(contents_rows), next_page_start)


def _build_contents_row(
    chapter: Chapter, opened_scenes: tuple[tuple[str, str], ...]
) -> ContentsRow:
    summary = markdown.build_excerpt(chapter.recap[: 3 * MAX_SUMMARY_LENGTH], MAX_SUMMARY_LENGTH)
    return ContentsRow(chapter, summary, opened_scenes[:MAX_SCENES_PER_ROW])


def has_sessionless_entries(context: ViewContext, entry_filter: EntryFilter) -> bool:
    return bool(list_first_entries(context, SESSIONLESS_CHAPTER, entry_filter, 1))


def list_all_chapters(context: ViewContext, entry_filter: EntryFilter) -> list[Chapter]:
    """Return every chapter, unpaginated, for an export."""
    chapters = build_chapters(context, list(query_sessions(context)))
    if has_sessionless_entries(context, entry_filter):
        chapters.append(SESSIONLESS_CHAPTER)
    return chapters


def parse_non_negative_int(value: str) -> int:
    return int(value) if value.isdecimal() and len(value) < 9 else 0


def _get_scenes_by_session(
    context: ViewContext, session_ids: list[int]
) -> dict[int | None, dict[str, tuple[str, str]]]:
    openings = _select_openings(context, encode_array(session_ids))
    scene_uids = {entry_uid: scene_uid for _session_id, scene_uid, entry_uid in openings}
    versions = get_versions_by_entry(context, PlayedScene, scene_uids)
    titles: dict[str, str] = dict(
        _select_scene_titles(context, encode_array(set(scene_uids.values())))
    )
    scenes_by_session: dict[int | None, dict[str, tuple[str, str]]] = defaultdict(dict)
    for session_id, scene_uid, entry_uid in openings:
        if scene_uid in titles:
            title = versions[entry_uid].title if entry_uid in versions else titles[scene_uid]
            scenes_by_session[session_id].setdefault(scene_uid, (entry_uid, title))
    return scenes_by_session


@compile_viewer_query
def _select_openings(context: ViewContext, session_ids: str) -> ValuesQuerySet:
    events = Event.objects.filter(session__in=IntegerArray(session_ids), kind="scene.opened")
    visible_events = events.filter(build_row_filter(context.viewer, Event))
    return visible_events.order_by("pk").values_list("session", "scene", "uid")


@compile_viewer_query
def _select_scene_titles(context: ViewContext, uids: str) -> ValuesQuerySet:
    return context.query_visible(Scene).filter(uid__in=TextArray(uids)).values_list("uid", "title")
