from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from campaigns.access import ViewContext
from campaigns.visibility import TABLE
from journal.models import Page
from search.sources.base import Document, SearchItem, Source, SourceKind, build_url


class PageSource(Source[Page]):
    code = "journal"
    tag = "a"
    kind = SourceKind.PAGES
    label = _("Pages")
    model = Page
    indexed_fields = ("title", "text", "gm_text", "aliases")
    result_fields = ("uid", "audience", "folder", *indexed_fields)
    has_links = True
    has_long_texts = True

    def build_document(self, row: Any) -> Document:
        # Removing a comment can join two words, so `gm_text` may lack a term of `text`.
        return Document(row.pk, ["\n".join([row.title, row.text, row.gm_text, *row.aliases])])

    def refine_queryset(self, context: ViewContext, rows: QuerySet[Page]) -> QuerySet[Page]:
        return rows.filter(deleted_at=None)

    def build_items(self, context: ViewContext, row: Page) -> Iterator[SearchItem]:
        url = build_url(context, "journal_page", row.uid)
        text = "\n\n".join([row.gm_text or row.text, *row.aliases])
        yield SearchItem(url, row.title, text, row.folder, is_secret=row.audience != TABLE)
