"""Each seat's last read position in the log."""

from django.db.models import Subquery
from django.db.models.functions import Coalesce

from campaigns.access import ViewContext
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet
from campaigns.selectors import get_seats
from campaigns.viewer_queries import compile_viewer_query
from chat.models import Bookmark

# The unread count is capped to bound the cost of the query.
MAX_UNREAD_COUNT = 99


def get_last_read_uid(context: ViewContext) -> str:
    """Return the uid of the last event that the viewer's seat has read, or an empty string."""
    read_events = context.query_visible(Event).filter(pk__lte=_build_position_subquery(context))
    return read_events.order_by("-pk").values_list("uid", flat=True).first() or ""


def count_unread_posts(context: ViewContext) -> int:
    return len(_select_unread_posts(context))


@compile_viewer_query
def _select_unread_posts(context: ViewContext) -> ValuesQuerySet:
    posts = context.query_visible(Event).filter(
        pk__gt=_build_position_subquery(context), kind__in=list_event_kinds(EventFlag.POST)
    )
    unread_posts = posts.exclude(seat=get_viewer_seat_id(context)).exclude(text="")
    return unread_posts.order_by("-pk").values_list("pk")[:MAX_UNREAD_COUNT]


def _build_position_subquery(context: ViewContext) -> Coalesce:
    bookmarks = Bookmark.objects.filter(seat=get_viewer_seat_id(context))
    return Coalesce(Subquery(bookmarks.values("position")), 0)


def get_viewer_seat_id(context: ViewContext) -> int:
    return get_seats(context.snapshot)[context.viewer.seat_uid].pk
