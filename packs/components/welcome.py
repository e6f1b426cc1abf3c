"""The panel that a GM's table shows until its first scene opens."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from campaigns.selectors import get_campaign, get_seats
from packs.selectors.welcome import has_opened_scene
from resolution.selectors.desk import get_scene_list_page
from resolution.selectors.resolutions import find_displayed_resolution
from resolution.selectors.scenes import find_displayed_scene
from sheets.selectors.characters import list_player_characters


@dataclass(frozen=True)
class WelcomePanel(Component):
    template = "packs/welcome.html"
    guest_names: tuple[str, ...]
    # Both are empty if no scene is prepared.
    scene_uid: str
    scene_title: str
    # If true, the starter scenario's rules would replace chosen ones, so it opens its preview.
    has_game: bool


@register_panel("table-log", 2)
def build_welcome_panel(context: ViewContext) -> WelcomePanel | None:
    if not context.viewer.is_gm or find_displayed_scene(context):
        return None
    if find_displayed_resolution(context) or has_opened_scene(context.snapshot):
        return None
    scene = next(iter(get_scene_list_page(context, "prepared")), None)
    # A table can play without scenes.
    if not scene and list_player_characters(context):
        return None
    seats = get_seats(context.snapshot).values()
    return WelcomePanel(
        "welcome",
        guest_names=tuple(seat.name for seat in seats if seat.uid != context.viewer.seat_uid),
        scene_uid=scene.uid if scene else "",
        scene_title=scene.title if scene else "",
        has_game=bool(get_campaign(context.snapshot).game),
    )
