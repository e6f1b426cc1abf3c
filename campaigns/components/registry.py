"""Registries of the component builders for pages, panels and dialogs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from django.http import Http404

from campaigns.access import ContextKey, ViewContext, build_context_from_key, require_found
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.base import Component, Slot, build_slot
from campaigns.registry import Registry

ComponentBuilder = Callable[[ViewContext], Component | None]

# A page whose content an ordinary view renders; only its layout regions are in its subscription.
STATIC_PAGE = "still"
LAYOUT_REGIONS = ("bar", "menu", "notices")

PAGES = Registry[str, ComponentBuilder]("Page")
PAGES.add_entry(STATIC_PAGE, lambda context: None)
DIALOGS = Registry[str, ComponentBuilder]("Dialog")
# Keyed by region and order.
PANELS = Registry[tuple[str, int], ComponentBuilder]("Panel")


@dataclass(frozen=True)
class NotFoundNotice(Component):
    template = "campaigns/not_found_notice.html"


def register_page[BuilderT: ComponentBuilder](name: str) -> Callable[[BuilderT], BuilderT]:
    """Register the builder of the live page `name`, which raises `Http404` to deny access."""
    return PAGES.build_decorator(name)


def register_dialog[BuilderT: ComponentBuilder](name: str) -> Callable[[BuilderT], BuilderT]:
    """Register the builder for `{% dialog "name" %}`. An open dialog closes on `Http404`."""
    return DIALOGS.build_decorator(name)


def register_panel[BuilderT: ComponentBuilder](
    region: str, order: int
) -> Callable[[BuilderT], BuilderT]:
    """Register the builder of a panel, at position `order` in the layout region `region`."""
    return PANELS.build_decorator((region, order))


def build_dialog(context: ViewContext, name: str) -> Component:
    """Return the dialog `name`, or raise `Http404` if the viewer cannot open it."""
    builder = require_found(DIALOGS.get(name))
    return require_found(builder(context))


def get_panel_slot(context: ViewContext, region: str) -> Slot:
    """Return the panels of `region`. The slot is cached, as is each panel outside the layout."""
    return _build_panel_slot(context.snapshot, region, context.cache_key)


@cache_by_revision
def _build_panel_slot(snapshot: Snapshot, region: str, key: ContextKey) -> Slot:
    builders = _list_panel_builders(region)
    if region in LAYOUT_REGIONS:
        # These are quick to build, and an entry for each would add 5 KB to every open page.
        context = build_context_from_key(snapshot, key)
        return build_slot(region, [builder(context) for builder in builders])
    return build_slot(region, [_build_panel(snapshot, builder, key) for builder in builders])


@cache_by_revision
def _build_panel(
    snapshot: Snapshot, builder: ComponentBuilder, key: ContextKey
) -> Component | None:
    return builder(build_context_from_key(snapshot, key))


@cache
def _list_panel_builders(region: str) -> list[ComponentBuilder]:
    """Every panel is registered at start, before the first page is built."""
    return [PANELS[key] for key in sorted(PANELS) if key[0] == region]


def build_page_slots(context: ViewContext, name: str) -> tuple[Slot, ...]:
    """Return the live slots of the page `name`, as used by `campaigns/layout.html`."""
    layout_slots = tuple([get_panel_slot(context, region) for region in LAYOUT_REGIONS])
    if name == STATIC_PAGE:
        return layout_slots
    build_page = require_found(PAGES.get(name))
    return (*layout_slots, build_slot("page", build_page(context)))


def build_page_slots_or_not_found(context: ViewContext, name: str) -> tuple[Slot, ...]:
    """Like `build_page_slots`, but show a notice if the open page has been hidden or deleted."""
    try:
        return build_page_slots(context, name)
    except Http404:
        return (*build_page_slots(context, STATIC_PAGE), build_slot("page", NotFoundNotice("gone")))
