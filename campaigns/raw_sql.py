"""Runs the hot path's SQL."""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from campaigns.bounded_cache import cache_by_size
from campaigns.sql_classification import STATEMENT_CACHE_BYTES
from campaigns.write_tracking import track_statement

# A row as the driver returns it. It is hashable, because JSON is still text.
type RawRow = tuple[Any, ...]


def execute_sql(sql: str, params: Sequence[Any]) -> list[RawRow]:
    """Run `sql`, whose placeholders are `%s`, and return its rows."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.wrap_database_errors:
        cursor = _start_statement(connection, sql, params)
        return cursor.fetchall() if cursor.description else []


def execute_insert(sql: str, params: Sequence[Any]) -> int:
    """Run `sql`, which inserts one row, and return that row's `id`."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "sqlite":
        return int(execute_sql(f"{sql} RETURNING id", params)[0][0])
    with connection.wrap_database_errors:
        return int(_start_statement(connection, sql, params).lastrowid)


def _start_statement(connection: BaseDatabaseWrapper, sql: str, params: Sequence[Any]) -> Any:
    """Return the cursor. Django's takes as long as SQLite does, so it is skipped unless observed.

    The only permanent execute wrapper is the one that calls `track_statement`.
    """
    is_observed = connection.queries_logged or len(connection.execute_wrappers) > 1
    if is_observed or connection.vendor != "sqlite" or connection.connection is None:
        cursor = connection.cursor()
        cursor.execute(sql, params)
        return cursor
    track_statement(sql)
    connection.validate_no_broken_transaction()
    return connection.connection.execute(_convert_placeholders(sql, len(params)), params)


@cache_by_size(STATEMENT_CACHE_BYTES)
def _convert_placeholders(sql: str, param_count: int) -> str:
    return sql % (("?",) * param_count)
