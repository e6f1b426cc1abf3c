"""Writes the settings that `get_settings` reads."""

from collections.abc import Mapping
from typing import Any

from campaigns.transactions import CommandContext
from rulesets.actions.table_rules import set_table_rules
from rulesets.packs.pack import PackRules


def write_settings(context: CommandContext, values: Mapping[str, Any]) -> None:
    rules = {name: value for name, value in values.items() if name in PackRules.model_fields}
    campaign_fields = {name: value for name, value in values.items() if name not in rules}
    if rules:
        set_table_rules(context, **rules)
    if campaign_fields:
        context.update_campaign(**campaign_fields)
