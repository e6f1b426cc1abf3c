"""Options for psycopg's connection pool that recover quickly from a PostgreSQL restart."""

from typing import Any

import psycopg
from django.db import connection
from psycopg_pool import ConnectionPool

RECONNECT_INTERVAL_SECONDS = 0.5


def build_pool_options(max_size: int) -> dict[str, Any]:
    return {
        "min_size": 2,
        "max_size": max_size,
        "timeout": 10,
        "check": _check_connection,
        # The pool doubles its delay until `reconnect_timeout`, then abandons the waiting clients.
        # `ConnectionPool.check` starts another attempt, which makes the interval constant.
        "reconnect_timeout": RECONNECT_INTERVAL_SECONDS,
        "reconnect_failed": ConnectionPool.check,
    }


def _check_connection(pooled_connection: psycopg.Connection[Any]) -> None:
    """Replace every connection when one is broken.

    A restart breaks them all, and the pool would try each in turn, with an exponential backoff.
    """
    try:
        ConnectionPool.check_connection(pooled_connection)
    except psycopg.OperationalError:
        connection.pool.drain()  # type: ignore[attr-defined]
        raise
