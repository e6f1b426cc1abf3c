"""Reads a site's rows and schema with plain SQL, independently of the current models."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import psycopg
from psycopg.rows import dict_row

POSTGRESQL_SCHEMA_QUERY = """
    SELECT concat_ws(' ', table_name, column_name, udt_name, character_maximum_length, is_nullable,
                     column_default, is_identity, generation_expression)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE connamespace = 'public'::regnamespace
    UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
"""


def read_site_tables(site):
    """Return `{table name: [row as a dict]}`, with values that compare equal across engines."""
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            return _read_postgresql_tables(connection)
    with _connect_sqlite(site) as connection:
        return read_sqlite_tables(connection)


def read_site_schema(site):
    """Return the definitions of the tables, columns, indexes, constraints and triggers."""
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            return {definition for (definition,) in connection.execute(POSTGRESQL_SCHEMA_QUERY)}
    with _connect_sqlite(site) as connection:
        rows = connection.execute("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL")
        return {definition for (definition,) in rows}


def read_sqlite_tables(connection):
    connection.row_factory = sqlite3.Row
    tables = {}
    query = "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    for table, definition in connection.execute(query).fetchall():
        rows = [dict(row) for row in connection.execute(f'SELECT * FROM "{table}"')]
        for column in re.findall(r'JSON_VALID\("(\w+)"\)', definition):
            for row in rows:
                row[column] = json.loads(row[column] or "null")
        tables[table] = rows
    return tables


def _connect_sqlite(site):
    return closing(sqlite3.connect(site.data_dir / "regard.sqlite3"))


def _read_postgresql_tables(connection):
    tables = {}
    query = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    for (table,) in connection.execute(query).fetchall():
        rows = connection.cursor(row_factory=dict_row).execute(f'SELECT * FROM "{table}"')
        tables[table] = [
            {column: _convert_to_sqlite_value(value) for column, value in row.items()}
            for row in rows
        ]
    return tables


def _convert_to_sqlite_value(value):
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None))
    return value
