"""The table rules section of the GM's settings page."""

from dataclasses import asdict, dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from campaigns.selectors import get_campaign
from rulesets.forms.table_rules import TableRulesForm
from rulesets.selectors.table_rules import TableRulesData, get_table_rules


@dataclass(frozen=True)
class RulesSettingsPanel(Component):
    template = "rulesets/table_rules.html"
    game: str
    rules: TableRulesData

    @property
    def form(self) -> TableRulesForm:
        return TableRulesForm(initial=asdict(self.rules), auto_id="rules-%s")


@register_panel("settings", 20)
def build_rules_settings_panel(context: ViewContext) -> RulesSettingsPanel:
    return RulesSettingsPanel(
        "rules", get_campaign(context.snapshot).game, get_table_rules(context.snapshot)
    )
