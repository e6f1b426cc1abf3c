"""Sets of database tables, as the bit masks that cache entries record."""

from collections.abc import Mapping
from functools import cache, lru_cache

from campaigns import write_tracking
from campaigns.bounded_cache import cache_by_size
from campaigns.sql_classification import (
    STATEMENT_CACHE_BYTES,
    UnclassifiedStatementError,
    classify_statement,
)

# A set of tables, with one bit for each.
type TableMask = int


class UncacheableStatementError(RuntimeError):
    """A loader executed a statement that makes its result unsafe to cache."""


class WrittenTables(dict[int, TableMask]):
    """Maps a revision to the tables that were written after it."""

    def __init__(self, table_revisions: Mapping[str, int]) -> None:
        self._table_revisions = table_revisions

    def __missing__(self, revision: int) -> TableMask:
        items = self._table_revisions.items()
        tables = [table for table, last_revision in items if last_revision > revision]
        mask = self[revision] = sum(map(get_table_mask, tables))
        return mask


@lru_cache(maxsize=1024)
def intern_mask(mask: TableMask) -> TableMask:
    """Return a shared instance of `mask`: thousands of entries have the same tables."""
    return mask


@cache
def get_table_mask(table: str) -> TableMask:
    """Return 0 for a table that no loader can read, such as one that a migration removed."""
    tables = sorted(write_tracking.get_tracked_tables())
    return 1 << tables.index(table) if table in tables else 0


@cache_by_size(STATEMENT_CACHE_BYTES)
def get_read_tables(sql: str) -> TableMask:
    statement = classify_statement(sql)
    if not statement.is_classified:
        raise UnclassifiedStatementError(sql)
    if statement.is_write:
        raise UncacheableStatementError(f"A cached loader must not write: {sql}")
    if untracked_tables := statement.read_tables - write_tracking.get_tracked_tables():
        raise UncacheableStatementError(
            f"A cached loader must not read untracked tables {sorted(untracked_tables)}: {sql}"
        )
    return sum(map(get_table_mask, statement.read_tables))
