"""Reads the fixtures of release 0.1.0."""

import json
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from tests.upgrades.databases import read_sqlite_tables

FIXTURE_DIRECTORY = Path(__file__).parent / "fixtures" / "0.1.0"
DATA_PATH = FIXTURE_DIRECTORY / "data.zip"
BACKUP_PATH = FIXTURE_DIRECTORY / "backup.zip"
EXPORT_PATH = FIXTURE_DIRECTORY / "export.zip"
POSTGRESQL_DUMP_PATH = FIXTURE_DIRECTORY / "postgresql.sql.gz"
MANIFEST = json.loads((FIXTURE_DIRECTORY / "manifest.json").read_bytes())


def read_data_file(name):
    with ZipFile(DATA_PATH) as archive:
        return archive.read(name)


@cache
def read_tables():
    """Return the rows that the release stored, by table name."""
    # Bytes 18 and 19 of the header select WAL mode, which an in-memory database does not support.
    content = bytearray(read_data_file("regard.sqlite3"))
    content[18:20] = b"\x01\x01"
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(content)
        return read_sqlite_tables(connection)


def list_main_campaign_rows(table):
    tables = read_tables()
    (campaign_id,) = (
        row["id"] for row in tables["campaigns_campaign"] if row["uid"] == MANIFEST["campaign_uid"]
    )
    return [row for row in tables[table] if row["campaign_id"] == campaign_id]
