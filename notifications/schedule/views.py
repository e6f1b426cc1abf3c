"""The iCalendar file (RFC 5545) of the next session."""

from datetime import UTC, timedelta

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe
lazy import icalendar

from accounts.links import build_public_url
from campaigns.access import ViewContext, require_found, require_seat
from campaigns.selectors import get_campaign
from notifications.schedule.selectors import find_next_session

SESSION_DURATION = timedelta(hours=3)


@require_safe
@require_seat
def download_calendar_file(request: HttpRequest, context: ViewContext) -> HttpResponse:
    session = require_found(find_next_session(context.snapshot))
    campaign = get_campaign(context.snapshot)
    starts_at = session.starts_at.astimezone(UTC)
    table_url = build_public_url("table", campaign.uid)
    event = icalendar.Event.new(
        # The same UID with a greater SEQUENCE replaces the event that a calendar already has.
        uid=f"regard-{campaign.uid}-{session.uid}",
        sequence=session.sequence,
        stamp=timezone.now(),
        start=starts_at,
        end=starts_at + SESSION_DURATION,
        summary=campaign.name,
        description=table_url,
        url=table_url,
    )
    calendar = icalendar.Calendar(version="2.0", prodid="-//Regard//Next session//EN")
    calendar.add_component(event)
    return HttpResponse(
        calendar.to_ical(),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, "next-session.ics")},
    )
