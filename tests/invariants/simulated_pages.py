"""Simulates open pages without a browser by applying a subscription's frames to its HTML."""

from django.utils import translation

from realtime import subscriptions
from realtime.page_subscription import PageSubscription
from tests.commands import LIVE_PAGE_PROVIDERS
from tooling.harness.dom_patching import apply_changes, parse_html


class SimulatedPage:
    def __init__(self, seat_client, page, params):
        self.seat_client = seat_client
        self.frames = []
        self.subscription = PageSubscription(
            seat_client.campaign_uid,
            seat_client.seat_uid,
            page,
            params,
            seat_client.language,
            self.frames.append,
        )
        self.refresh_page()
        first_frame = self.frames.pop()
        self.initial_html = first_frame and "".join(
            f'<div id="{id}">{html}</div>' for _, id, html in first_frame["changes"]
        )

    def __repr__(self):
        return f"{self.seat_client.name} on {self.subscription.page} {self.subscription.params}"

    def refresh_page(self):
        with translation.override(self.seat_client.language):
            subscriptions.refresh_subscriptions(self.subscription.campaign_uid, [self.subscription])

    def open_fresh_copy(self):
        return SimulatedPage(self.seat_client, self.subscription.page, self.subscription.params)

    def get_patched_html(self):
        """Return the HTML as `static/js/live/patch.js` would patch it, or None if the socket
        closed.
        """
        if None in self.frames or self.initial_html is None:
            return None
        soup = parse_html(self.initial_html)
        for frame in self.frames:
            apply_changes(soup, frame["changes"])
        return str(soup)


def open_all_pages(campaign, seat_clients):
    pages = [page for pages in LIVE_PAGE_PROVIDERS for page in pages(campaign)]
    return [
        SimulatedPage(seat_client, name, params)
        for seat_client in seat_clients
        for name, params in pages
    ]
