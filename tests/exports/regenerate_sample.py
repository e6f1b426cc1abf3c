"""Run this file with pytest to regenerate an unreleased format's schema and
sample.
"""

import json

from exports.format import build_json_schema
from tests.exports.helpers import SAMPLE_PATH, SCHEMA_PATH, build_zip, export_files, import_files


def test_regenerate_sample_and_schema(full_campaign):
    files = export_files(full_campaign.uid)
    assert export_files(import_files(files)) == files
    SAMPLE_PATH.write_bytes(build_zip(files))
    SCHEMA_PATH.write_text(
        json.dumps(build_json_schema(), indent=1, ensure_ascii=False) + "\n", encoding="utf-8"
    )
