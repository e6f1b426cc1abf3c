"""Selector for a campaign's rule settings."""

from dataclasses import dataclass, fields
from typing import Any

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import select_first_row
from campaigns.selectors import get_campaign
from campaigns.vocabulary import Vocabulary
from rulesets import engine
from rulesets.models import TableRules


@dataclass(frozen=True)
class TableRulesData:
    vocabulary: Vocabulary
    worldviews: tuple[str, ...]
    influences: bool
    ties: engine.TieRule
    dominance: bool
    embodied_bets: bool
    reveal_at_once: bool
    real_dice: bool
    players_see_odds: bool
    gm_writes_directly: bool
    fate_gauge: bool
    gauge: int


@cache_by_revision
def get_table_rules(snapshot: Snapshot) -> TableRulesData:
    stored_row = select_first_row(lambda pk: TableRules.objects.filter(campaign=pk), snapshot.pk)
    row = stored_row or TableRules()
    field_values: dict[str, Any] = {
        field.name: getattr(row, field.name) for field in fields(TableRulesData)[1:]
    }
    field_values["worldviews"] = tuple(row.worldviews)
    # The default is a `Ties` member, which an odds worker process cannot unpickle.
    field_values["ties"] = str(row.ties)
    return TableRulesData(get_campaign(snapshot).vocabulary, **field_values)
