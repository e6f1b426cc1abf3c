from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog


@dataclass(frozen=True)
class ShortcutsDialog(Component):
    template = "table/shortcuts.html"
    is_gm: bool


@register_dialog("shortcuts")
def build_shortcuts_dialog(context: ViewContext) -> ShortcutsDialog:
    return ShortcutsDialog("shortcuts", context.viewer.is_gm)
