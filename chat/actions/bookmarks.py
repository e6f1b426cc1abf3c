"""Stores how far a seat has read. This is not a command, so it increments no revision."""

from campaigns.access import ViewContext, require_found
from campaigns.models import Event
from chat.models import Bookmark
from chat.selectors.bookmarks import get_viewer_seat_id


def advance_bookmark(context: ViewContext, event_uid: str) -> None:
    """Move the bookmark to `event_uid`. It never moves back, whichever device reports last."""
    events = context.query_visible(Event).filter(uid=event_uid)
    position = require_found(events.values_list("pk", flat=True).first())
    seat_id = get_viewer_seat_id(context)
    if not Bookmark.objects.filter(seat=seat_id, position__lt=position).update(position=position):
        Bookmark.objects.get_or_create(seat_id=seat_id, defaults={"position": position})
