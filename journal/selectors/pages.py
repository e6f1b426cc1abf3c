"""Selectors and permission checks for journal pages."""

from django.db.models import QuerySet

from campaigns.access import ViewContext, require_found
from campaigns.images import register_image_reference
from campaigns.selectors import get_campaign
from campaigns.visibility import GMS, Viewer
from campaigns.visibility.policy import build_row_filter
from journal.choices import PageVisibility
from journal.loaders import find_unfiltered_page
from journal.models import Page, PageImage
from journal.page_data import JournalPageData, PageEntry


def get_journal_page(context: ViewContext, uid: str, *, deleted: bool = False) -> JournalPageData:
    page = _load_page(context, uid)
    is_visible = context.viewer.can_view(page.audience) and page.is_deleted == deleted
    return require_found(page if is_visible else None)


def get_displayed_page(context: ViewContext, uid: str) -> JournalPageData:
    """Like `get_journal_page`, but also return a deleted page if the viewer can restore it."""
    page = _load_page(context, uid)
    can_restore = can_edit_journal(context) and can_manage_page(context.viewer, page)
    return get_journal_page(context, uid, deleted=can_restore and page.is_deleted)


def query_journal_pages(context: ViewContext) -> QuerySet[Page]:
    """Return every undeleted page that the viewer can view."""
    return context.query_visible(Page).filter(deleted_at=None)


def can_edit_journal(context: ViewContext) -> bool:
    """Players and GMs can edit any page that they can view, unless the campaign is read-only."""
    return context.viewer.can_play and not get_campaign(context.snapshot).read_only


def can_manage_page(viewer: Viewer, page: JournalPageData | PageEntry) -> bool:
    """Only the author and GMs can share or delete a page."""
    return viewer.is_gm or viewer.seat_uid == page.author_seat_uid


def can_share_with_folder(viewer: Viewer, page: PageEntry) -> bool:
    """Sharing a whole folder skips the pages that another seat keeps private."""
    is_private = PageVisibility.from_audience(page.audience) == PageVisibility.AUTHOR
    return viewer.seat_uid == page.author_seat_uid or (viewer.is_gm and not is_private)


def list_visibility_choices(viewer: Viewer, author_seat_uid: str) -> tuple[PageVisibility, ...]:
    if not viewer.is_gm:
        return PageVisibility.TABLE, PageVisibility.AUTHOR
    if author_seat_uid == viewer.seat_uid:
        return PageVisibility.GM, PageVisibility.TABLE
    return tuple(PageVisibility)


def _load_page(context: ViewContext, uid: str) -> JournalPageData:
    with_comments = context.viewer.can_view(GMS)
    return require_found(find_unfiltered_page(context.snapshot, uid, with_comments))


@register_image_reference(PageImage, "image__uid")
def _is_image_on_visible_page(context: ViewContext, image_uid: str) -> bool:
    page_images = PageImage.objects.filter(
        image__campaign=context.snapshot.pk, image__uid=image_uid
    )
    return page_images.filter(
        build_row_filter(context.viewer, PageImage),
        version__page__deleted_at=None,
    ).exists()
