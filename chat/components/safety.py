"""Components of the safety tools, shown to every seat on every campaign page."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.commands import compute_version_token
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_panel
from campaigns.selectors import get_campaign
from chat.selectors.safety import SafetyLimit, is_paused, list_safety_topics


@dataclass(frozen=True)
class SafetyMenu(Component):
    template = "chat/safety.html#menu"
    read_only: bool
    # A hash of the lines and veils, which lets the browser flag a change.
    limits_version: str


@dataclass(frozen=True)
class PauseNotice(Component):
    template = "chat/safety.html#paused"


@dataclass(frozen=True)
class SafetyLimitsDialog(Component):
    template = "chat/safety.html#limits"
    lines: tuple[str, ...]
    veils: tuple[str, ...]
    can_add: bool
    can_remove: bool
    removed: tuple[str, str] | None


@register_panel("bar", 50)
def build_safety_menu(context: ViewContext) -> SafetyMenu:
    return _build_cached_safety_menu(context.snapshot)


@cache_by_revision
def _build_cached_safety_menu(snapshot: Snapshot) -> SafetyMenu:
    campaign = get_campaign(snapshot)
    has_limits = campaign.lines or campaign.veils
    limits_version = compute_version_token(campaign.lines, campaign.veils) if has_limits else ""
    return SafetyMenu("safety", campaign.read_only, limits_version)


@register_panel("notices", 5)
def build_pause_notice(context: ViewContext) -> PauseNotice | None:
    return PauseNotice("paused") if is_paused(context.snapshot) else None


@register_dialog("limits")
def build_safety_limits_dialog(
    context: ViewContext, removed: tuple[str, str] | None = None
) -> SafetyLimitsDialog:
    is_writable = not get_campaign(context.snapshot).read_only
    return SafetyLimitsDialog(
        "limits",
        lines=list_safety_topics(context.snapshot, SafetyLimit.LINES),
        veils=list_safety_topics(context.snapshot, SafetyLimit.VEILS),
        can_add=is_writable,
        can_remove=is_writable and context.viewer.is_gm,
        removed=removed,
    )
