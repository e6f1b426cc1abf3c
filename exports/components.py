from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel


@dataclass(frozen=True)
class ExportSettingsPanel(Component):
    template = "exports/settings.html"


@register_panel("settings", 90)
def build_export_settings_panel(context: ViewContext) -> ExportSettingsPanel:
    return ExportSettingsPanel("keeping")
