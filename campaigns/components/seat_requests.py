"""The notice in which a GM admits or declines each request for a seat."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from campaigns.seat_selectors import SeatRequestData, list_pending_seat_requests

# The notice is above every page. Later requests appear as these are answered.
MAX_SHOWN_REQUEST_COUNT = 3


@dataclass(frozen=True)
class SeatRequestsNotice(Component):
    template = "campaigns/people/seat_requests.html#notice"
    requests: tuple[SeatRequestData, ...]
    has_more_requests: bool


@register_panel("notices", 15)
def build_seat_requests_notice(context: ViewContext) -> SeatRequestsNotice | None:
    requests = list_pending_seat_requests(context)
    if not requests:
        return None
    return SeatRequestsNotice(
        "seat-requests",
        requests=tuple(requests[:MAX_SHOWN_REQUEST_COUNT]),
        has_more_requests=len(requests) > MAX_SHOWN_REQUEST_COUNT,
    )
