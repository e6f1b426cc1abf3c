"""The page of random tables, and its dialogs."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_dialog, register_page, register_panel
from campaigns.normalization import compute_name_key
from campaigns.selectors import get_campaign
from rulesets.oracles.table_parser import TableEntry
from rulesets.selectors.random_tables import RandomTableData, get_random_table, list_random_tables

PREVIEW_ENTRY_COUNT = 6


@dataclass(frozen=True)
class RandomTablePage(Component):
    template = "rulesets/random_tables/page.html#page"
    cards: Slot
    is_empty: bool
    can_edit: bool


@dataclass(frozen=True)
class RandomTableCard(Component):
    template = "rulesets/random_tables/page.html#card"
    uid: str
    name: str
    hidden: bool
    dice: str
    entries: tuple[TableEntry, ...]
    # The number of entries that follow `entries`.
    omitted_count: int
    # The names in braces that match no table; listed for a viewer who can correct them.
    unknown_references: tuple[str, ...]
    can_edit: bool
    can_roll: bool


@dataclass(frozen=True)
class RandomTableDialog(Component):
    template = "rulesets/random_tables/dialogs.html#entries"
    name: str
    entries: tuple[TableEntry, ...]


@dataclass(frozen=True)
class RandomTableEditor(Component):
    template = "rulesets/random_tables/dialogs.html#editor"
    # Empty for a new table.
    uid: str = ""
    name: str = ""
    text: str = ""


@dataclass(frozen=True)
class RandomTableSettingsPanel(Component):
    template = "rulesets/random_tables/settings.html"


@register_page("random_tables")
def build_random_table_page(context: ViewContext) -> RandomTablePage:
    is_writable = not get_campaign(context.snapshot).read_only
    can_edit = is_writable and context.viewer.is_gm
    can_roll = is_writable and context.viewer.can_play
    tables = list_random_tables(context)
    name_keys = {compute_name_key(table.name) for table in tables}
    cards = [_build_card(table, name_keys, can_edit, can_roll) for table in tables]
    return RandomTablePage(
        "random-tables", build_slot("random-table-cards", cards), not cards, can_edit
    )


@register_dialog("random_table")
def build_random_table_dialog(context: ViewContext) -> RandomTableDialog:
    table = get_random_table(context, context.get_param("table"))
    return RandomTableDialog("random-table-entries", table.name, table.parsed.entries)


@register_dialog("random_table_edit")
def build_random_table_editor(context: ViewContext) -> RandomTableEditor:
    require_gm(context)
    if not (uid := context.get_param("table")):
        return RandomTableEditor("random-table-editor")
    table = get_random_table(context, uid)
    return RandomTableEditor("random-table-editor", table.uid, table.name, table.text)


@register_panel("settings", 26)
def build_random_table_settings_panel(context: ViewContext) -> RandomTableSettingsPanel:
    return RandomTableSettingsPanel("random-table-settings")


def _build_card(
    table: RandomTableData, name_keys: set[str], can_edit: bool, can_roll: bool
) -> RandomTableCard:
    references = table.parsed.references if can_edit else ()
    return RandomTableCard(
        f"random-table-{table.uid}",
        uid=table.uid,
        name=table.name,
        hidden=table.hidden,
        dice=table.parsed.format_dice(),
        entries=table.parsed.entries[:PREVIEW_ENTRY_COUNT],
        omitted_count=len(table.parsed.entries[PREVIEW_ENTRY_COUNT:]),
        unknown_references=tuple(
            name for name in references if compute_name_key(name) not in name_keys
        ),
        can_edit=can_edit,
        can_roll=can_roll,
    )
