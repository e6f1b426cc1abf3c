"""The page that shows one map at full width, where its pins are edited."""

from dataclasses import dataclass

from django.http import Http404

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_page
from journal.maps.selectors import Pin, list_map_pins
from journal.selectors.pages import can_edit_journal, get_journal_page


@dataclass(frozen=True)
class MapPage(Component):
    template = "journal/maps/page.html#page"
    page_uid: str
    title: str
    image_uid: str
    pins: tuple[Pin, ...]
    can_edit: bool


@dataclass(frozen=True)
class NewPinDialog(Component):
    template = "journal/maps/new_pin.html"


@register_page("journal-map")
def build_map_page(context: ViewContext) -> MapPage:
    page = get_journal_page(context, context.get_param("page"))
    image_uid = context.get_param("image")
    pins = list_map_pins(context, page.uid, image_uid)
    return MapPage("map-page", page.uid, page.title, image_uid, pins, can_edit_journal(context))


@register_dialog("new-pin")
def build_new_pin_dialog(context: ViewContext) -> NewPinDialog:
    if not can_edit_journal(context):
        raise Http404
    return NewPinDialog("new-pin")
