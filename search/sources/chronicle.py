"""Recaps, backstage notes and corrections."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from archive.chronicle.selectors.chapters import SESSIONLESS_CHAPTER, Chapter
from archive.models import Correction
from campaigns.access import ViewContext
from campaigns.models import PlaySession
from campaigns.visibility import TABLE
from search.sources.base import SearchItem, Source, SourceKind, build_url


class RecapSource(Source[PlaySession]):
    code = "recap"
    tag = "l"
    kind = SourceKind.RECAPS
    label = _("Recaps")
    model = PlaySession
    indexed_fields = ("title", "recap", "backstage")
    result_fields = ("uid", "number", "started_at", *indexed_fields)
    has_links = True
    session_lookup = "number"

    def build_items(self, context: ViewContext, row: PlaySession) -> Iterator[SearchItem]:
        chapter = _build_chapter_heading(row)
        url = build_url(context, "chronicle_session", row.uid)
        yield SearchItem(
            url, chapter.title, row.recap.strip(), chapter.label, timestamp=row.started_at
        )
        if row.backstage:
            yield SearchItem(
                url,
                text=row.backstage,
                parent_name=chapter.name,
                badge=_("Backstage notes"),
                is_secret=True,
            )


class CorrectionSource(Source[Correction]):
    code = "correction"
    tag = "m"
    kind = SourceKind.RECAPS
    label = _("Corrections")
    model = Correction
    indexed_fields = ("text",)
    result_fields = (
        "text",
        "created_at",
        "event__uid",
        "event__audience",
        *(f"event__session__{name}" for name in ("uid", "number", "title")),
    )
    is_deletable = True
    has_links = True
    character_lookup = "event__character"
    session_lookup = "event__session__number"

    def build_items(self, context: ViewContext, row: Correction) -> Iterator[SearchItem]:
        session = row.event.session
        chapter = _build_chapter_heading(session) if session else SESSIONLESS_CHAPTER
        yield SearchItem(
            build_url(context, "chronicle_entry", row.event.uid),
            text=row.text,
            parent_name=chapter.name,
            timestamp=row.created_at,
            is_secret=row.event.audience != TABLE,
        )


def _build_chapter_heading(session: PlaySession) -> Chapter:
    return Chapter(session.uid, session.pk, session.number, session.title)
