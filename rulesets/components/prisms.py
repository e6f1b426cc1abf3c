from dataclasses import dataclass

from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_page, register_panel
from rulesets import engine
from rulesets.selectors.prisms import CUSTOM_PRISM_PREFIX, get_custom_prisms


@dataclass(frozen=True)
class PrismList(Component):
    template = "rulesets/prisms/list.html"
    prisms: tuple[tuple[str, engine.OwnPrism], ...]


@dataclass(frozen=True)
class PrismSettingsPanel(Component):
    template = "rulesets/prisms/settings.html"
    names: tuple[str, ...]


@register_page("prisms")
def build_prism_list(context: ViewContext) -> PrismList:
    require_gm(context)
    prisms = get_custom_prisms(context.snapshot).items()
    return PrismList(
        "prisms", tuple((code.removeprefix(CUSTOM_PRISM_PREFIX), prism) for code, prism in prisms)
    )


@register_panel("settings", 25)
def build_prism_settings_panel(context: ViewContext) -> PrismSettingsPanel:
    return PrismSettingsPanel(
        "own-prisms", tuple(prism.name for prism in get_custom_prisms(context.snapshot).values())
    )
