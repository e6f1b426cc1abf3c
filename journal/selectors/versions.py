"""Selectors for a page's versions. A version keeps the audience that it was saved with."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from campaigns.access import ViewContext
from campaigns.visibility import TABLE
from campaigns.visibility.policy import build_row_filter, redact_gm_fields
from journal.models import PageVersion
from journal.page_data import JournalPageData
from journal.page_text import get_editable_source

VERSION_PAGE_SIZE = 20


@dataclass(frozen=True)
class PageVersionData:
    pk: int
    uid: str
    title: str
    text: str
    # Empty unless the version has comments and the viewer is a GM.
    gm_text: str
    # What the viewer edits, compares and restores.
    source: str
    # That of the page when the version was saved.
    audience: str
    created_at: datetime


@dataclass(frozen=True)
class PageVersionSummary:
    uid: str
    editor_name: str
    created_at: datetime
    is_secret: bool


def get_page_version(context: ViewContext, page: JournalPageData, uid: str) -> PageVersionData:
    return _build_version_data(context, get_object_or_404(_query_versions(context, page), uid=uid))


def find_previous_version(
    context: ViewContext, page: JournalPageData, version: PageVersionData
) -> PageVersionData | None:
    row = _query_versions(context, page).filter(pk__lt=version.pk).first()
    return _build_version_data(context, row) if row else None


def list_adjacent_versions(
    context: ViewContext, page: JournalPageData, version: PageVersionData
) -> list[PageVersionSummary]:
    """Return `version` and the visible versions on either side of it, newest first."""
    rows = _query_versions(context, page).values_list("uid", "seat__name", "created_at", "audience")
    newer_rows = list(rows.filter(pk__gte=version.pk).reverse()[:VERSION_PAGE_SIZE])
    older_rows = rows.filter(pk__lt=version.pk)[:VERSION_PAGE_SIZE]
    return [
        PageVersionSummary(uid, editor_name, created_at, is_secret=audience != TABLE)
        for uid, editor_name, created_at, audience in (*reversed(newer_rows), *older_rows)
    ]


def _query_versions(context: ViewContext, page: JournalPageData) -> QuerySet[PageVersion]:
    visibility_filter = build_row_filter(context.viewer, PageVersion)
    return PageVersion.objects.filter(visibility_filter, page=page.pk).order_by("-pk")


def _build_version_data(context: ViewContext, row: PageVersion) -> PageVersionData:
    redact_gm_fields(context.viewer, row)
    audience = row.audience
    if row.is_comment_edit:
        earlier_rows = PageVersion.objects.filter(page=row.page_id, pk__lt=row.pk)
        text_edits = earlier_rows.filter(is_comment_edit=False).order_by("pk")
        audience = text_edits.values_list("audience", flat=True).last() or audience
    source = get_editable_source(context.viewer, row.text, row.gm_text)
    return PageVersionData(
        row.pk, row.uid, row.title, row.text, row.gm_text, source, audience, row.created_at
    )
