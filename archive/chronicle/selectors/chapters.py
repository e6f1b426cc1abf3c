"""Chronicle chapters: one per session, and one for the events that belong to no session yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_found
from campaigns.models import Event, PlaySession
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import TABLE
from campaigns.visibility.policy import redact_gm_fields
from campaigns.visibility.recaps import resolve_recaps
from journal.timeline.selectors import get_world_date


@dataclass(frozen=True)
class Chapter:
    uid: str
    pk: int | None = None
    number: int = 0
    title: str = ""
    recap: str = ""
    backstage: str = ""
    started_at: datetime | None = None
    ended_revision: int | None = None
    world_date: str = ""
    is_secret: bool = False

    @property
    def label(self) -> str:
        if not self.pk:
            return _("Outside any session")
        return _("Session %(number)d") % {"number": self.number}

    @property
    def name(self) -> str:
        return self.title or self.label

    @property
    def is_in_progress(self) -> bool:
        return bool(self.pk) and self.ended_revision is None


SESSIONLESS_CHAPTER = Chapter("outside")


@dataclass(frozen=True)
class SessionFilter:
    # Keeps the sessions in which the viewer can view an event of this character.
    character_uid: str = ""
    # None means all sessions.
    session_uids: frozenset[str] | None = None


ALL_SESSIONS = SessionFilter()
# The maximum of the column.
MAX_SESSION_NUMBER = 2**31 - 1


def get_chapter(context: ViewContext, uid: str) -> Chapter:
    if uid == SESSIONLESS_CHAPTER.uid:
        return SESSIONLESS_CHAPTER
    return require_found(next(iter(build_chapters(context, _select_session(context, uid))), None))


@compile_viewer_query
def _select_session(context: ViewContext, uid: str) -> QuerySet[PlaySession]:
    return query_sessions(context).filter(uid=uid)


def list_latest_chapters(context: ViewContext, count: int, max_number: int = 0) -> list[Chapter]:
    """Return up to `count` chapters, newest first. A `max_number` of 0 sets no upper bound."""
    return list_chapters(context, max_number or MAX_SESSION_NUMBER, count, is_reversed=True)


def list_chapters(
    context: ViewContext,
    first_number: int,
    count: int,
    session_filter: SessionFilter = ALL_SESSIONS,
    *,
    is_reversed: bool = False,
) -> list[Chapter]:
    """Return up to `count` matching chapters, from `first_number` upwards or else downwards."""
    sessions = _select_sessions(
        context, first_number, count=count, session_filter=session_filter, is_reversed=is_reversed
    )
    return build_chapters(context, sessions)


@compile_viewer_query
def _select_sessions(
    context: ViewContext, number: int, count: int, session_filter: SessionFilter, is_reversed: bool
) -> QuerySet[PlaySession]:
    sessions = _query_matching_sessions(context, session_filter)
    if is_reversed:
        return sessions.filter(number__lte=number).reverse()[:count]
    return sessions.filter(number__gte=number)[:count]


def query_sessions(context: ViewContext) -> QuerySet[PlaySession]:
    return context.query_visible(PlaySession).order_by("number")


def _query_matching_sessions(
    context: ViewContext, session_filter: SessionFilter
) -> QuerySet[PlaySession]:
    sessions = query_sessions(context)
    if session_filter.session_uids is not None:
        sessions = sessions.filter(uid__in=session_filter.session_uids)
    if not session_filter.character_uid:
        return sessions
    # A session's events have consecutive pks, so the first and last bound one index seek.
    pks = Event.objects.filter(session=OuterRef("pk")).values("pk")
    event_bounds = {
        "first": Subquery(pks.order_by("pk")[:1]),
        "last": Subquery(pks.order_by("-pk")[:1]),
    }
    character_events = context.query_visible(Event).filter(character=session_filter.character_uid)
    session_events = character_events.filter(pk__gte=OuterRef("first"), pk__lte=OuterRef("last"))
    return sessions.alias(**event_bounds).filter(Exists(session_events))


def get_adjacent_chapters(
    context: ViewContext, session_filter: SessionFilter, chapter: Chapter
) -> tuple[Chapter | None, Chapter | None]:
    """Return the chapters before and after `chapter` that match `session_filter`."""
    number = chapter.number if chapter.pk else MAX_SESSION_NUMBER - 1
    earlier = list_chapters(context, number - 1, 1, session_filter, is_reversed=True)
    later = list_chapters(context, number + 1, 1, session_filter)
    return next(iter(earlier), None), next(iter(later), None)


def build_chapters(context: ViewContext, sessions: Sequence[PlaySession]) -> list[Chapter]:
    for session in sessions:
        redact_gm_fields(context.viewer, session)
    recaps = resolve_recaps(context.snapshot, context.viewer, sessions)
    return [
        Chapter(
            uid=session.uid,
            pk=session.pk,
            number=session.number,
            title=session.title,
            recap=recap,
            backstage=session.backstage,
            started_at=session.started_at,
            ended_revision=session.ended_revision,
            world_date=get_world_date(context, session.uid),
            is_secret=session.audience != TABLE,
        )
        for session, recap in zip(sessions, recaps, strict=True)
    ]
