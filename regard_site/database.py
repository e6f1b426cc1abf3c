"""Database connection checks and schema migration."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations import Migration
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from accounts.models import User
from campaigns.models import Campaign
from search.rebuilding import rebuild_index_if_outdated

MigrationKey = tuple[str, str]
SERVED_DATABASE_FILENAME = "database"
CORRUPT_SQLITE_ERROR_NAMES = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def get_sqlite_path() -> Path:
    return Path(connection.settings_dict["NAME"])


def describe_database() -> str:
    name = connection.settings_dict["NAME"]
    return "SQLite" if is_sqlite() else f"the PostgreSQL database {name!r}"


def record_served_database() -> None:
    (settings.DATA_DIR / SERVED_DATABASE_FILENAME).write_text(describe_database())


def get_mismatched_database() -> str:
    """Describe the database last served with DATA_DIR, or return "" if it is the current one."""
    path = settings.DATA_DIR / SERVED_DATABASE_FILENAME
    served_database = path.read_text() if path.exists() else ""
    return "" if served_database == describe_database() else served_database


def open_unpooled_connection() -> psycopg.Connection[Any]:
    return psycopg.connect(**connection.get_connection_params(), autocommit=True)


def require_database() -> None:
    try:
        if not is_sqlite():
            # The pool would retry until its timeout, then raise an error that omits the cause.
            open_unpooled_connection().close()
        connection.ensure_connection()
    except (DatabaseError, psycopg.Error) as error:
        setting_name = "REGARD_DATA_DIR" if is_sqlite() else "DATABASE_URL"
        reason = str(error).partition("\n")[0]
        message = f"Cannot open the database of {setting_name}: {reason}"
        if getattr(error.__cause__, "sqlite_errorname", "") in CORRUPT_SQLITE_ERROR_NAMES:
            message += ". To replace it, `regard restore` a backup with --overwrite."
        raise CommandError(message) from error


def require_utf8_encoding() -> None:
    """`regard backup` does not call this, since a backup is how data leaves such a database."""
    if is_sqlite():
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        [encoding] = cursor.fetchone()
    if encoding != "UTF8":
        raise CommandError(
            f"The database of DATABASE_URL has the encoding {encoding}, and must have UTF8. "
            "Create one with `createdb --encoding UTF8 --locale C.UTF-8 --template template0`. "
            "If this one holds a site, move it with `regard backup` and `regard restore`."
        )


def has_site_data() -> bool:
    try:
        table_names = connection.introspection.table_names()
        return any(
            model._meta.db_table in table_names and model.objects.exists()
            for model in (User, Campaign)
        )
    except DatabaseError:
        # A corrupt database may still hold recoverable data.
        return True


def reject_unknown_migrations(migrations: Iterable[MigrationKey], source_label: str) -> None:
    disk_migrations = MigrationLoader(None).disk_migrations
    known_migrations = set(disk_migrations)
    for migration in disk_migrations.values():
        known_migrations.update(migration.replaces)
    if unknown_migrations := set(migrations) - known_migrations:
        app, name = min(unknown_migrations)
        raise CommandError(
            f"{source_label} comes from a newer version of Regard Online: it has the change "
            f"{app}.{name}, which this one does not know. Upgrade the program."
        )


def list_pending_migrations() -> list[Migration]:
    executor = MigrationExecutor(connection)
    reject_unknown_migrations(executor.recorder.applied_migrations(), "The database")
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return [migration for migration, _is_backwards in plan]


def apply_migrations() -> None:
    if list_pending_migrations():
        with translate_permission_error():
            call_command("migrate", interactive=False, verbosity=0)
    rebuild_index_if_outdated()


@contextlib.contextmanager
def translate_permission_error() -> Iterator[None]:
    try:
        yield
    except MigrationSchemaMissing as error:
        reason = str(error).partition("\n")[0]
        raise CommandError(f"The user of DATABASE_URL must own its database: {reason}") from error


def get_copies_dir() -> Path:
    path: Path = settings.DATA_DIR / "copies"
    path.mkdir(exist_ok=True)
    return path
