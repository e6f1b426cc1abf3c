from datetime import datetime

from api.selectors.pagination import ListParams, build_listing, select_page_rows
from api.selectors.resources import Listing, Resource, copy_fields
from campaigns.access import ViewContext
from journal import models
from journal.choices import PageVisibility
from journal.page_data import JournalPageData
from journal.selectors.pages import get_journal_page, query_journal_pages


class Page(Resource):
    uid: str
    title: str
    folder: str
    tags: list[str]
    readers: PageVisibility


class PageDetail(Page):
    aliases: list[str]
    text: str
    """Markdown. Only a GM's includes `%%comments%%`."""
    version_uid: str
    """The `base` for `page.edit`."""
    editor_name: str
    edited_at: datetime


def list_pages(context: ViewContext, params: ListParams) -> Listing[Page]:
    pages = query_journal_pages(context).only("uid", "title", "folder", "tags", "audience")
    rows = select_page_rows(context, pages, params)
    items = [copy_fields(Page, row, readers=_get_readers(row)) for row in rows]
    return build_listing(context, models.Page, items, params.limit)


def read_page(context: ViewContext, uid: str) -> PageDetail:
    page = get_journal_page(context, uid)
    return copy_fields(PageDetail, page, readers=_get_readers(page), text=page.gm_text or page.text)


def _get_readers(page: models.Page | JournalPageData) -> PageVisibility:
    return PageVisibility.from_audience(page.audience)
