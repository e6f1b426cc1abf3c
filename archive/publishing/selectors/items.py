"""Selectors for publishing. An item is public only if it is selected and currently publishable."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet, Value

from archive.choices import PublishedItemKind
from archive.chronicle.selectors.chapters import query_sessions
from archive.models import PublishedItem
from campaigns.access import ViewContext, require_gm
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import ValuesQuerySet
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import PUBLIC
from journal.selectors.pages import query_journal_pages
from sheets.models import Character

ITEM_PAGE_SIZE = 25


@dataclass(frozen=True)
class PublishableItem:
    uid: str
    name: str
    # 0 unless the item is a session.
    session_number: int
    is_published: bool


@dataclass(frozen=True)
class PublishablePage:
    items: tuple[PublishableItem, ...]
    published_count: int
    has_more: bool


def query_publishable(snapshot: Snapshot, kind: str) -> QuerySet[Any]:
    """A session in progress is excluded, because its new entries would be published unreviewed."""
    context = ViewContext(snapshot, PUBLIC)
    if kind == PublishedItemKind.SESSION:
        return query_sessions(context).exclude(ended_at=None)
    if kind == PublishedItemKind.SHEET:
        return context.query_visible(Character).order_by("pk")
    return query_journal_pages(context).order_by("pk")


def query_selected_items(snapshot: Snapshot, kind: str) -> QuerySet[PublishedItem]:
    return PublishedItem.objects.filter(campaign=snapshot.pk, kind=kind)


def query_published(snapshot: Snapshot, kind: str) -> QuerySet[Any]:
    selected_uids = query_selected_items(snapshot, kind).values("subject")
    return query_publishable(snapshot, kind).filter(uid__in=selected_uids)


def is_publishable(snapshot: Snapshot, kind: str, uid: str) -> bool:
    return bool(_select_publishable_uid(ViewContext(snapshot, PUBLIC), uid, kind=kind))


@compile_viewer_query
def _select_publishable_uid(context: ViewContext, uid: str, kind: str) -> ValuesQuerySet:
    return query_publishable(context.snapshot, kind).filter(uid=uid).values_list("uid")


@cache_by_revision
def get_published_uids(snapshot: Snapshot, kind: str) -> frozenset[str]:
    return frozenset(_select_published_uids(ViewContext(snapshot, PUBLIC), kind=kind))


@compile_viewer_query
def _select_published_uids(context: ViewContext, kind: str) -> QuerySet[Any, str]:
    return query_published(context.snapshot, kind).order_by().values_list("uid", flat=True)


def list_published_names(
    snapshot: Snapshot, kind: str, start: int, end: int
) -> list[tuple[str, str]]:
    """Return a slice of the (uid, name) pairs of the published items of `kind`."""
    name_column = _get_name_column(kind)
    return list(query_published(snapshot, kind).values_list("uid", name_column)[start:end])


def get_publishable_page(context: ViewContext, kind: str, page_index: int) -> PublishablePage:
    """Return one page of the publishable items of `kind`, newest first."""
    require_gm(context)
    return _load_publishable_page(context.snapshot, kind, page_index)


@cache_by_revision
def _load_publishable_page(snapshot: Snapshot, kind: str, page_index: int) -> PublishablePage:
    rows = _select_item_page(ViewContext(snapshot, PUBLIC), kind=kind, page_index=page_index)
    published_uids = get_published_uids(snapshot, kind)
    items = tuple(
        PublishableItem(uid, name, session_number, is_published=uid in published_uids)
        for uid, name, session_number in rows[:ITEM_PAGE_SIZE]
    )
    return PublishablePage(items, len(published_uids), len(rows) > ITEM_PAGE_SIZE)


@compile_viewer_query
def _select_item_page(context: ViewContext, kind: str, page_index: int) -> ValuesQuerySet:
    session_number = "number" if kind == PublishedItemKind.SESSION else Value(0)
    items = query_publishable(context.snapshot, kind).reverse()
    start = page_index * ITEM_PAGE_SIZE
    rows = items.values_list("uid", _get_name_column(kind), session_number)
    return rows[start : start + ITEM_PAGE_SIZE + 1]


def _get_name_column(kind: str) -> str:
    return "name" if kind == PublishedItemKind.SHEET else "title"
