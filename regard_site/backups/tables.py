"""Dumps and loads rows through the historical models at a list of migrations.

An old backup is therefore restored into its original schema, then migrated like any database.
"""

import base64
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, JSONField, Model

from regard_site.database import MigrationKey, is_sqlite

ROW_BATCH_SIZE = 500


def get_historical_models(migrations: Sequence[MigrationKey]) -> dict[str, type[Model]]:
    loader = MigrationLoader(None)
    known_migrations = [migration for migration in migrations if migration in loader.graph.nodes]
    state = loader.project_state(known_migrations)
    models = state.apps.get_models(include_auto_created=True)
    return {
        model._meta.db_table: model
        for model in models
        if model._meta.managed and not model._meta.proxy
    }


def get_fields_by_column(model: type[Model]) -> dict[str, Field[Any, Any]]:
    stored_fields = (field for field in model._meta.local_concrete_fields if not field.generated)
    return {str(field.column): field for field in stored_fields}


def dump_rows(model: type[Model]) -> Iterator[bytes]:
    names = [field.attname for field in get_fields_by_column(model).values()]
    for row in model._base_manager.order_by("pk").values_list(*names).iterator(ROW_BATCH_SIZE):
        yield json.dumps(row, default=_serialize_value).encode() + b"\n"


def recreate_tables(migrations: Sequence[MigrationKey]) -> None:
    """Drop this project's tables and recreate them with `migrations`. Other tables are kept."""
    table_prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(table_prefixes):
                cascade = "" if is_sqlite() else "CASCADE"
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} {cascade}")
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    targets = [migration for migration in migrations if migration in graph.nodes]
    plan_keys = dict.fromkeys(
        node_key for migration in targets for node_key in graph.forwards_plan(migration)
    )
    executor.migrate(targets, plan=[(graph.nodes[node_key], False) for node_key in plan_keys])
    if not is_sqlite():
        # The migrations made some foreign key constraints immediate for this transaction.
        connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")


def load_rows(model: type[Model], columns: Sequence[str], lines: Iterable[bytes]) -> None:
    """Replace the rows of `model` with raw SQL, since the ORM would overwrite `auto_now` fields."""
    fields = [get_fields_by_column(model)[column] for column in columns]
    table, *quoted_columns = map(connection.ops.quote_name, [model._meta.db_table, *columns])
    placeholders = ", ".join(["%s"] * len(quoted_columns))
    insert_sql = f"INSERT INTO {table} ({', '.join(quoted_columns)}) VALUES ({placeholders})"
    rows = ([*map(_prepare_db_value, fields, json.loads(line), strict=True)] for line in lines)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table}")
        while batch := list(itertools.islice(rows, ROW_BATCH_SIZE)):
            cursor.executemany(insert_sql, batch)
        for reset_sql in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(reset_sql)


def _serialize_value(value: object) -> str:
    """Serialize `value` for `Field.to_python`. Django's JSON encoder would drop microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _prepare_db_value(field: Field[Any, Any], value: Any) -> Any:
    skip_conversion = value is None or isinstance(field, JSONField)
    return field.get_db_prep_save(value if skip_conversion else field.to_python(value), connection)
