"""Validates and expands the references between random tables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from campaigns.normalization import compute_name_key
from rulesets.engine import DiceRoller, RulesError
from rulesets.oracles.notation import parse_expression, roll_expression
from rulesets.oracles.table_parser import PLACEHOLDER_PATTERN, ParsedTable

# The number of tables that one roll may draw from, counting each draw.
MAX_DRAW_COUNT = 50
# A result must fit in a truth.
MAX_RESULT_LENGTH = 500

TablesByName = Mapping[str, ParsedTable]


@dataclass(frozen=True, slots=True)
class TableResult:
    text: str
    # The name of each table that was drawn from, in order.
    table_names: tuple[str, ...]


def validate_table_references(tables: TablesByName) -> None:
    """Reject a cycle, or a roll of over `MAX_DRAW_COUNT` draws. Unknown names are allowed."""
    names_by_key = {compute_name_key(name): name for name in tables}
    references_by_entry = {
        name: [_resolve_references(entry.text, names_by_key) for entry in table.entries]
        for name, table in tables.items()
    }
    graph = {name: set().union(*entries) for name, entries in references_by_entry.items()}
    try:
        sorted_names = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        raise RulesError("table_cycle", names=" → ".join(reversed(error.args[1]))) from error
    draw_counts: dict[str, int] = {}
    for name in sorted_names:
        draw_counts[name] = 1 + max(
            sum(draw_counts[reference] for reference in references)
            for references in references_by_entry[name]
        )
        if draw_counts[name] > MAX_DRAW_COUNT:
            raise RulesError("table_too_many_draws", name=name, most=MAX_DRAW_COUNT)


def roll_table(name: str, tables: TablesByName, dice: DiceRoller) -> TableResult:
    """Draw from `tables[name]`. A reference that is not in `tables` becomes its plain text."""
    names_by_key = {compute_name_key(table_name): table_name for table_name in tables}
    drawn_names: list[str] = []

    def draw_text(table_name: str) -> str:
        drawn_names.append(table_name)
        if len(drawn_names) > MAX_DRAW_COUNT:
            raise RulesError("table_too_many_draws", name=name, most=MAX_DRAW_COUNT)
        return PLACEHOLDER_PATTERN.sub(expand_placeholder, tables[table_name].draw_entry(dice).text)

    def expand_placeholder(match: re.Match[str]) -> str:
        content = match[1].strip()
        if expression := parse_expression(content):
            return str(roll_expression(expression, dice).total)
        table_name = names_by_key.get(compute_name_key(content))
        return draw_text(table_name) if table_name else content

    text = draw_text(name)
    if len(text) > MAX_RESULT_LENGTH:
        text = text[: MAX_RESULT_LENGTH - 1] + "…"
    return TableResult(text, tuple(drawn_names))


def _resolve_references(text: str, names_by_key: Mapping[str, str]) -> list[str]:
    keys = map(compute_name_key, PLACEHOLDER_PATTERN.findall(text))
    return [names_by_key[key] for key in keys if key in names_by_key]
