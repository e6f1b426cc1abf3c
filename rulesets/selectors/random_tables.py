"""Random tables, as one viewer can read them."""

from dataclasses import dataclass, field

from campaigns.access import ViewContext, require_found
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.normalization import compute_name_key
from campaigns.query_cache import select_rows
from campaigns.sorting import compute_sort_key
from campaigns.visibility import TABLE
from rulesets.models import RandomTable
from rulesets.oracles.table_parser import ParsedTable, parse_table


@dataclass(frozen=True)
class RandomTableData:
    uid: str
    name: str
    text: str
    audience: str
    parsed: ParsedTable = field(compare=False)

    @property
    def hidden(self) -> bool:
        return self.audience != TABLE


def list_random_tables(context: ViewContext) -> tuple[RandomTableData, ...]:
    return context.viewer.filter_visible(_load_random_tables(context.snapshot))


def get_random_table(context: ViewContext, uid: str) -> RandomTableData:
    matches = (table for table in list_random_tables(context) if table.uid == uid)
    return require_found(next(matches, None))


def find_random_table(context: ViewContext, name: str) -> RandomTableData | None:
    """Match `name` whatever its case and accents."""
    key = compute_name_key(name)
    matches = (
        table for table in list_random_tables(context) if compute_name_key(table.name) == key
    )
    return next(matches, None)


@cache_by_revision
def _load_random_tables(snapshot: Snapshot) -> tuple[RandomTableData, ...]:
    rows = select_rows(
        lambda pk: RandomTable.objects.filter(campaign=pk, removed=False), snapshot.pk
    )
    return tuple(
        RandomTableData(row.uid, row.name, row.text, row.audience, parse_table(row.text))
        for row in sorted(rows, key=lambda row: compute_sort_key(row.name))
    )
