"""Components of the layout shared by all campaign pages."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_gm
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.base import Component, Slot
from campaigns.components.registry import get_panel_slot, register_page, register_panel
from campaigns.selectors import get_campaign, get_seats
from campaigns.visibility import Viewer
from campaigns.vocabulary import Vocabulary


@dataclass(frozen=True)
class SeatBadge:
    uid: str
    name: str
    role: str
    is_away: bool


@dataclass(frozen=True)
class CampaignBar(Component):
    template = "campaigns/bar.html"
    name: str
    vocabulary: Vocabulary
    is_gm: bool
    seats: tuple[SeatBadge, ...]


@dataclass(frozen=True)
class MenuNavigation(Component):
    template = "campaigns/menu.html"
    is_gm: bool


@dataclass(frozen=True)
class ReadOnlyNotice(Component):
    template = "campaigns/read_only_notice.html"
    impersonated_name: str
    read_only: bool


@dataclass(frozen=True)
class SettingsPage(Component):
    template = "campaigns/settings_page.html#page"
    sections: Slot


@register_panel("bar", 10)
def build_campaign_bar(context: ViewContext) -> CampaignBar:
    return _build_cached_campaign_bar(context.snapshot, context.viewer)


@cache_by_revision
def _build_cached_campaign_bar(snapshot: Snapshot, viewer: Viewer) -> CampaignBar:
    seat_badges = tuple(
        SeatBadge(seat.uid, seat.name, seat.role, seat.is_away)
        for seat in get_seats(snapshot).values()
    )
    campaign = get_campaign(snapshot)
    return CampaignBar(
        "campaign-bar", campaign.name, campaign.vocabulary, viewer.is_gm, seat_badges
    )


@register_panel("menu", 10)
def build_menu_navigation(context: ViewContext) -> MenuNavigation:
    """Build the navigation that replaces the bar's on a narrow screen."""
    return MenuNavigation("menu-navigation", context.viewer.is_gm)


@register_panel("notices", 10)
def build_read_only_notice(context: ViewContext) -> ReadOnlyNotice | None:
    """Build the notice shown during impersonation or when the campaign is read-only."""
    read_only = get_campaign(context.snapshot).read_only
    if context.viewer.impersonator_seat_uid:
        impersonated_name = get_seats(context.snapshot)[context.viewer.seat_uid].name
    else:
        impersonated_name = ""
    if not impersonated_name and not read_only:
        return None
    return ReadOnlyNotice("standing", impersonated_name, read_only)


@register_page("settings")
def build_settings_page(context: ViewContext) -> SettingsPage:
    require_gm(context)
    return SettingsPage("campaign-settings", get_panel_slot(context, "settings"))
