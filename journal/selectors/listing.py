"""The journal's pages, folders and tags, as far as one viewer can view them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models.functions import Left

from campaigns import markdown
from campaigns.access import ViewContext
from campaigns.array_params import TextArray, encode_array
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import ValuesQuerySet
from campaigns.sorting import compute_sort_key
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import GMS, Viewer
from journal.loaders import list_unfiltered_entries
from journal.metadata import is_within_folder, list_folder_ancestry
from journal.models import Page
from journal.page_changes import PageSelection
from journal.page_data import PageEntry

MAX_EXCERPT_LENGTH = 160


class NameCount(NamedTuple):
    # A folder's path, or a tag.
    name: str
    page_count: int


def list_page_entries(context: ViewContext, *, deleted: bool = False) -> tuple[PageEntry, ...]:
    """Return the pages, latest first. A deleted one is listed only for its author and the GMs."""
    return _filter_entries(context.snapshot, context.viewer, deleted)


@cache_by_revision
def _filter_entries(snapshot: Snapshot, viewer: Viewer, deleted: bool) -> tuple[PageEntry, ...]:
    return tuple(
        entry
        for entry in list_unfiltered_entries(snapshot)
        if entry.is_deleted == deleted
        and viewer.can_view(entry.audience)
        and (not deleted or viewer.can_view(GMS) or entry.author_seat_uid == viewer.seat_uid)
    )


def list_selected_entries(context: ViewContext, selection: PageSelection) -> list[PageEntry]:
    page_uids = None if selection.page_uids is None else set(selection.page_uids)
    return [
        entry
        for entry in list_page_entries(context)
        if (page_uids is None or entry.uid in page_uids)
        and (not selection.folder or is_within_folder(entry.folder, selection.folder))
        and (not selection.tag or selection.tag in entry.tags)
    ]


@cache_by_revision
def list_folders(snapshot: Snapshot, viewer: Viewer) -> tuple[NameCount, ...]:
    """Return each folder before its subfolders. Its count includes their pages."""
    entries = list_page_entries(ViewContext(snapshot, viewer))
    counts = Counter[str]()
    for folder, page_count in Counter(entry.folder for entry in entries).items():
        counts.update(dict.fromkeys(list_folder_ancestry(folder), page_count))
    paths = sorted(counts, key=lambda path: [compute_sort_key(name) for name in path.split("/")])
    return tuple(NameCount(path, counts[path]) for path in paths)


@cache_by_revision
def count_tags(snapshot: Snapshot, viewer: Viewer, folder: str) -> tuple[NameCount, ...]:
    """Return the tags of the pages within `folder`, most used first."""
    entries = list_selected_entries(ViewContext(snapshot, viewer), PageSelection(folder=folder))
    counts = Counter(tag for entry in entries for tag in entry.tags)
    tags = sorted(counts, key=lambda tag: (-counts[tag], compute_sort_key(tag)))
    return tuple(NameCount(tag, counts[tag]) for tag in tags)


def get_excerpts(context: ViewContext, entries: Sequence[PageEntry]) -> dict[str, str]:
    """Return the start of each page's text, by uid."""
    rows = _select_text_starts(context, encode_array(entry.uid for entry in entries))
    return {uid: markdown.build_excerpt(text, MAX_EXCERPT_LENGTH) for uid, text in rows}


@compile_viewer_query
def _select_text_starts(context: ViewContext, uids: str) -> ValuesQuerySet:
    pages = context.query_visible(Page).filter(uid__in=TextArray(uids))
    return pages.values_list("uid", Left("text", MAX_EXCERPT_LENGTH * 4))
