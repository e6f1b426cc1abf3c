from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

_BEGIN_READ_SQL = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


@contextmanager
def open_read_transaction() -> Iterator[None]:
    """Read a consistent snapshot without `atomic`, which would take SQLite's write lock."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN_READ_SQL[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("COMMIT")
