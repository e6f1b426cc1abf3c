"""Minor panels of the table page: resolution tabs, the Fate Gauge and the game selector."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from campaigns.selectors import get_campaign
from resolution.selectors.resolutions import find_displayed_resolution, list_table_resolutions
from resolution.selectors.scenes import find_displayed_scene
from rulesets import engine
from rulesets.selectors.table_rules import get_table_rules


@dataclass(frozen=True)
class ResolutionTab:
    uid: str
    focus: str
    prepared: bool


@dataclass(frozen=True)
class ResolutionTabList(Component):
    template = "table/auxiliary_panels.html#tabs"
    tabs: tuple[ResolutionTab, ...]
    current_uid: str
    # If true, clearing the `resolution` parameter leaves no resolution on screen.
    can_return: bool


@dataclass(frozen=True)
class FateGaugePanel(Component):
    template = "table/auxiliary_panels.html#gauge"
    side: int
    dice_count: int
    is_gm: bool
    # The displayed resolution's uid and the text of its outcome on `side`, or empty strings.
    resolution: str
    outcome: str


@dataclass(frozen=True)
class GameSelectorPanel(Component):
    template = "table/auxiliary_panels.html#game"


@register_panel("table-balance", 10)
def build_resolution_tab_list(context: ViewContext) -> ResolutionTabList | None:
    """List the open resolutions. A prepared one has a tab only while it is displayed."""
    current_resolution = find_displayed_resolution(context)
    if not current_resolution:
        return None
    tabs = tuple(
        ResolutionTab(resolution.uid, resolution.frame.focus, resolution.state == "prepared")
        for resolution in list_table_resolutions(context)
        if resolution.state == "open" or resolution.uid == current_resolution.uid
    )
    if any(tab.uid != current_resolution.uid for tab in tabs):
        return ResolutionTabList("resolutions", tabs, current_resolution.uid, can_return=False)
    scene = find_displayed_scene(context)
    is_scene_prepared = scene and scene.state == "prepared"
    if current_resolution.state == "prepared" and not is_scene_prepared:
        return ResolutionTabList("resolutions", (), current_resolution.uid, can_return=True)
    return None


@register_panel("table-scene", 20)
def build_fate_gauge_panel(context: ViewContext) -> FateGaugePanel | None:
    table_rules = get_table_rules(context.snapshot)
    if not table_rules.fate_gauge:
        return None
    side = engine.RIGHT if table_rules.gauge < 0 else engine.LEFT
    dice_count = engine.count_fate_dice(table_rules.gauge, side)
    resolution = find_displayed_resolution(context)
    return FateGaugePanel(
        "gauge",
        side=side,
        dice_count=dice_count,
        is_gm=context.viewer.is_gm,
        resolution=resolution.uid if resolution else "",
        outcome=resolution.frame.outcomes[side] if resolution else "",
    )


@register_panel("table-scene", 30)
def build_game_selector_panel(context: ViewContext) -> GameSelectorPanel | None:
    """Choosing is optional: until a game is chosen, every Worldview is in play."""
    can_choose_game = context.viewer.is_gm and not get_campaign(context.snapshot).game
    if not can_choose_game or find_displayed_resolution(context):
        return None
    return GameSelectorPanel("game")
