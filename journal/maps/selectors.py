"""A viewer gets a pin only with its page, its image in that page's text, and its target."""

from dataclasses import dataclass

from django.http import Http404

from campaigns.access import ViewContext
from campaigns.markdown import extract_image_uids
from campaigns.text_jobs import run_text_job
from journal.limits import MAX_PIN_COORDINATE
from journal.maps.loaders import get_pins_by_page
from journal.selectors.link_targets import find_link_target
from journal.selectors.pages import get_journal_page
from journal.selectors.target_index import LinkTarget


@dataclass(frozen=True)
class Pin:
    uid: str
    image_uid: str
    target: LinkTarget
    x: int
    y: int

    @property
    def percent_position(self) -> tuple[str, str]:
        x, y = (f"{100 * value / MAX_PIN_COORDINATE:g}%" for value in (self.x, self.y))
        return x, y


def list_page_pins(context: ViewContext, page_uid: str) -> tuple[Pin, ...]:
    """Return the visible pins of all the page's images, oldest first."""
    stored_pins = get_pins_by_page(context.snapshot).get(page_uid)
    if not stored_pins or not find_link_target(context, page_uid):
        return ()
    image_uids = _get_page_image_uids(context, page_uid)
    return tuple(
        Pin(pin.uid, pin.image_uid, target, pin.x, pin.y)
        for pin in stored_pins
        if pin.image_uid in image_uids and (target := find_link_target(context, pin.target_uid))
    )


def list_map_pins(context: ViewContext, page_uid: str, image_uid: str) -> tuple[Pin, ...]:
    """Raise `Http404` unless the viewer can read the image's reference in the page."""
    if image_uid not in _get_page_image_uids(context, page_uid):
        raise Http404
    return tuple(pin for pin in list_page_pins(context, page_uid) if pin.image_uid == image_uid)


def get_visible_pin_uids(context: ViewContext) -> set[str]:
    page_uids = get_pins_by_page(context.snapshot)
    return {pin.uid for page_uid in page_uids for pin in list_page_pins(context, page_uid)}


def _get_page_image_uids(context: ViewContext, page_uid: str) -> set[str]:
    page = get_journal_page(context, page_uid)
    return set(run_text_job(extract_image_uids, page.gm_text or page.text))
