"""The table page: the scene, sheet, balance and log panels."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component, Slot
from campaigns.components.registry import get_panel_slot, register_page


@dataclass(frozen=True)
class TablePage(Component):
    template = "table/page.html#page"
    scene: Slot
    sheet: Slot
    balance: Slot
    log: Slot


@register_page("table")
def build_table_page(context: ViewContext) -> TablePage:
    regions = ("table-scene", "table-sheet", "table-balance", "table-log")
    return TablePage("table", *[get_panel_slot(context, region) for region in regions])
