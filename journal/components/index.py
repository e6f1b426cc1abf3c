"""Components for the journal's list of pages, with its folders and tags."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.core.paginator import Paginator
from django.utils.http import urlencode

from campaigns.access import ViewContext, require_found
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_dialog, register_page
from campaigns.sorting import compute_sort_key
from campaigns.visibility import TABLE, Viewer
from journal.choices import PageVisibility
from journal.metadata import get_folder_name, list_folder_ancestry, normalize_folder
from journal.page_changes import PageSelection
from journal.page_data import PageEntry
from journal.selectors.listing import (
    NameCount,
    count_tags,
    get_excerpts,
    list_folders,
    list_page_entries,
    list_selected_entries,
)
from journal.selectors.pages import can_edit_journal, can_share_with_folder, list_visibility_choices

JOURNAL_PAGE_SIZE = 36
# Further tags are in a disclosure, and further folders are typed without a suggestion.
MAX_PROMINENT_TAG_COUNT = 12
MAX_SUGGESTED_FOLDER_COUNT = 300
TABS = ("latest", "titles", "deleted")


class FolderLink(NamedTuple):
    path: str
    name: str
    page_count: int = 0
    # Whether it is directly in the displayed folder.
    is_child: bool = False

    @property
    def indents(self) -> range:
        return range(self.path.count("/"))


@dataclass(frozen=True)
class JournalPageCard(Component):
    template = "journal/index.html#card"
    uid: str
    title: str
    excerpt: str
    # Relative to the displayed folder.
    subfolder: str
    # None if the whole table can view the page.
    restricted_to: PageVisibility | None
    updated_at: datetime
    is_deleted: bool
    is_selectable: bool


@dataclass(frozen=True)
class JournalNavigation(Component):
    template = "journal/navigation.html#navigation"
    folder: str
    tag: str
    total_count: int
    # The top-level folders, and the subfolders of `folder` and of its ancestors.
    folders: tuple[FolderLink, ...]
    prominent_tags: tuple[NameCount, ...]
    other_tags: tuple[NameCount, ...]


@dataclass(frozen=True)
class SelectionBar(Component):
    template = "journal/selection.html"
    folder: str
    tag: str
    matching_count: int
    folder_paths: tuple[str, ...]
    visibility_choices: tuple[PageVisibility, ...]


@dataclass(frozen=True)
class JournalIndexPage(Component):
    template = "journal/index.html#page"
    can_edit: bool
    tab: str
    folder: str
    tag: str
    # `folder` and its ancestors, outermost first.
    breadcrumbs: tuple[FolderLink, ...]
    # The query string of `folder` and `tag`.
    filter_query: str
    has_deleted: bool
    # The listed pages that the viewer can share, and that the table cannot view yet.
    unshared_count: int
    can_hide: bool
    page_number: int
    page_count: int
    navigation: Slot
    cards: Slot
    selection_bar: Slot
    is_empty: bool

    @property
    def parent_folders(self) -> tuple[FolderLink, ...]:
        """The folders above the heading, which is `tag` or else the innermost folder."""
        return self.breadcrumbs if self.tag else self.breadcrumbs[:-1]


@dataclass(frozen=True)
class RenameFolderDialog(Component):
    template = "journal/metadata.html#rename_folder"
    folder: str


@register_page("journal")
def build_journal_index_page(context: ViewContext) -> JournalIndexPage:
    """`folder` and `tag` filter the pages, `shelf` is one of `TABS`, and `leaf` a page number."""
    selection = PageSelection(
        folder=normalize_folder(context.get_param("folder")), tag=context.get_param("tag")
    )
    tab = context.get_param("shelf")
    if tab not in TABS:
        tab = "latest" if selection == PageSelection() else "titles"
    if tab == "deleted":
        selection = PageSelection()
    can_edit = can_edit_journal(context)
    return _build_index_page(
        context.snapshot, context.viewer, selection, tab, context.get_param("leaf"), can_edit
    )


@register_dialog("folder-rename")
def build_rename_folder_dialog(context: ViewContext) -> RenameFolderDialog:
    folder = context.get_param("folder")
    exists = any(each.name == folder for each in list_folders(context.snapshot, context.viewer))
    dialog = RenameFolderDialog("folder-rename", folder)
    return require_found(dialog if exists and can_edit_journal(context) else None)


def list_suggested_folders(context: ViewContext) -> tuple[str, ...]:
    """Return the paths of the shallowest folders."""
    paths = [folder.name for folder in list_folders(context.snapshot, context.viewer)]
    return tuple(sorted(paths, key=lambda path: path.count("/"))[:MAX_SUGGESTED_FOLDER_COUNT])


def build_breadcrumbs(folder: str) -> tuple[FolderLink, ...]:
    return tuple(FolderLink(path, get_folder_name(path)) for path in list_folder_ancestry(folder))


@cache_by_revision
def _build_index_page(
    snapshot: Snapshot,
    viewer: Viewer,
    selection: PageSelection,
    tab: str,
    page_number: str,
    can_edit: bool,
) -> JournalIndexPage:
    context = ViewContext(snapshot, viewer)
    deleted_entries = list_page_entries(context, deleted=True)
    entries = deleted_entries if tab == "deleted" else list_selected_entries(context, selection)
    if tab == "titles":
        entries = sorted(entries, key=lambda entry: compute_sort_key(entry.title))
    page = Paginator(entries, JOURNAL_PAGE_SIZE).get_page(page_number)
    is_selectable = can_edit and tab != "deleted" and bool(entries)
    excerpts = get_excerpts(context, list(page))
    # A concurrent command can have hidden a page since its entry was cached.
    cards = (
        _build_page_card(entry, excerpts.get(entry.uid, ""), selection.folder, is_selectable)
        for entry in page
    )
    selection_bar = SelectionBar(
        "selection-bar",
        selection.folder,
        selection.tag,
        len(entries),
        list_suggested_folders(context),
        list_visibility_choices(viewer, viewer.seat_uid),
    )
    unshared_count = sum(
        entry.audience != TABLE and can_share_with_folder(viewer, entry) for entry in entries
    )
    filters = {"folder": selection.folder, "tag": selection.tag}
    return JournalIndexPage(
        id="journal",
        can_edit=can_edit,
        tab=tab,
        folder=selection.folder,
        tag=selection.tag,
        breadcrumbs=build_breadcrumbs(selection.folder),
        filter_query=urlencode({name: value for name, value in filters.items() if value}),
        has_deleted=bool(deleted_entries),
        unshared_count=unshared_count,
        can_hide=viewer.is_gm,
        page_number=page.number,
        page_count=page.paginator.num_pages,
        navigation=build_slot("journal-navigation", _build_navigation(context, selection)),
        cards=build_slot("pages", cards),
        selection_bar=build_slot("page-selection", selection_bar if is_selectable else None),
        is_empty=not entries,
    )


def _build_navigation(context: ViewContext, selection: PageSelection) -> JournalNavigation | None:
    expanded_paths = {"", *list_folder_ancestry(selection.folder)}
    folders = tuple(
        FolderLink(path, get_folder_name(path), page_count, is_child=parent == selection.folder)
        for path, page_count in list_folders(context.snapshot, context.viewer)
        if (parent := path.rpartition("/")[0]) in expanded_paths
    )
    tags = count_tags(context.snapshot, context.viewer, selection.folder)
    if not folders and not tags:
        return None
    return JournalNavigation(
        "folders-and-tags",
        selection.folder,
        selection.tag,
        len(list_page_entries(context)),
        folders,
        prominent_tags=tags[:MAX_PROMINENT_TAG_COUNT],
        other_tags=tags[MAX_PROMINENT_TAG_COUNT:],
    )


def _build_page_card(
    entry: PageEntry, excerpt: str, folder: str, is_selectable: bool
) -> JournalPageCard:
    is_restricted = entry.audience != TABLE
    return JournalPageCard(
        id=f"page-{entry.uid}",
        uid=entry.uid,
        title=entry.title,
        excerpt=excerpt,
        subfolder=entry.folder.removeprefix(folder).removeprefix("/"),
        restricted_to=PageVisibility.from_audience(entry.audience) if is_restricted else None,
        updated_at=entry.updated_at,
        is_deleted=entry.is_deleted,
        is_selectable=is_selectable,
    )
