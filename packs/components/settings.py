"""The game pack section of the GM's settings page, and its export dialog."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_panel
from packs.choices import TemplateKind
from packs.selectors.sources import find_last_import
from packs.selectors.templates import list_templates


@dataclass(frozen=True)
class PackSettingsPanel(Component):
    template = "packs/settings.html#panel"
    # Each is a pair of a uid and a name.
    last_import: tuple[str, str] | None
    character_templates: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class PackExportDialog(Component):
    template = "packs/settings.html#export"


@register_panel("settings", 33)
def build_pack_settings_panel(context: ViewContext) -> PackSettingsPanel:
    templates = list_templates(context, TemplateKind.READY_MADE, TemplateKind.ARCHETYPE)
    names = tuple((template.uid, template.sheet.name) for template in templates)
    return PackSettingsPanel("game-packs", find_last_import(context), names)


@register_dialog("pack-export")
def build_pack_export_dialog(context: ViewContext) -> PackExportDialog:
    require_gm(context)
    return PackExportDialog("pack-export")
