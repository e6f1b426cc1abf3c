"""Format 1 is released: its schema never changes, and its files always import."""

import hashlib
from pathlib import Path

from tests.exports.helpers import (
    FORMAT_1_SAMPLE_PATH,
    SCHEMA_PATH,
    export_files,
    import_files,
    read_table,
    read_zip_members,
)
from tests.support.format_1 import restore_released_fields

RELEASED_SCHEMA_SHA256 = "677e341dac1bccc9296b7b6ed1b43b7218226dded970b71d84fb9c2f3061e691"


def test_format_1_schema_has_released_bytes():
    schema_bytes = SCHEMA_PATH.with_name("format-1.schema.json").read_bytes()
    assert hashlib.sha256(schema_bytes).hexdigest() == RELEASED_SCHEMA_SHA256


def test_format_1_sample_imports_without_data_loss(db):
    sample_files = read_zip_members(FORMAT_1_SAMPLE_PATH.read_bytes())
    exported_files = export_files(import_files(sample_files))

    tables = [Path(name).stem for name in sample_files if name.startswith("tables/")]
    assert len(tables) == 23
    for table in tables:
        records = zip(
            read_table(sample_files, table), read_table(exported_files, table), strict=True
        )
        for original, exported in records:
            assert original.items() <= restore_released_fields(exported).items(), table
