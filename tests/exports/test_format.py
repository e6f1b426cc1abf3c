"""Checks that the models, the JSON Schema and the documentation match the export format."""

import json

import pytest
from django.apps import apps
from pydantic import TypeAdapter

from exports.format import EXCLUDED_MODELS, RECORD_CLASSES, build_json_schema
from exports.format.record import list_references
from tests.exports.helpers import SCHEMA_PATH, export_files, import_files, read_table

parametrize_by_table = pytest.mark.parametrize(
    "record", RECORD_CLASSES, ids=lambda record: record.table
)


def test_every_model_is_exported_or_excluded():
    project_models = [
        model for model in apps.get_models() if not model.__module__.startswith("django.")
    ]
    listed_labels = [*EXCLUDED_MODELS, *(record.orm_model._meta.label for record in RECORD_CLASSES)]
    assert sorted(listed_labels) == sorted(model._meta.label for model in project_models)


@parametrize_by_table
def test_every_field_is_exported_or_excluded(record):
    meta = record.orm_model._meta
    orm_fields = {field.name for field in (*meta.fields, *meta.many_to_many)} - {"id", "campaign"}
    assert orm_fields - set(record.model_fields) == set(record.excluded_fields)


@parametrize_by_table
def test_record_constraints_match_model_columns(record):
    reference_fields = {reference.field for reference in list_references(record)}
    for column in record.orm_model._meta.fields:
        if (field := record.model_fields.get(column.name)) and column.name not in reference_fields:
            adapter = TypeAdapter(field.rebuild_annotation())
            for choice, _label in column.choices or ():
                adapter.validate_python(choice)
            if max_length := adapter.json_schema().get("maxLength"):
                assert max_length == (column.max_length or max_length), column


def test_records_reference_only_earlier_tables_or_uids_of_their_own():
    for index, record in enumerate(RECORD_CLASSES):
        earlier_tables = {earlier_record.table for earlier_record in RECORD_CLASSES[:index]}
        for reference in list_references(record):
            # A foreign key needs its target's primary key, which the same batch does not have yet.
            is_uid_of_same_table = reference.table == record.table and not reference.is_foreign_key
            assert reference.table in earlier_tables or is_uid_of_same_table, record


def test_published_schema_matches_record_models():
    published = json.loads(SCHEMA_PATH.read_text(encoding="utf-8"))
    assert published == build_json_schema(), "see docs/contributing/internals.md"


@parametrize_by_table
def test_format_documentation_lists_table(record):
    assert f"`{record.table}`" in SCHEMA_PATH.with_name("format.md").read_text(encoding="utf-8")


def test_current_sample_imports_without_data_loss(sample_files):
    exported_files = export_files(import_files(sample_files))
    for record in RECORD_CLASSES:
        assert (
            read_table(exported_files, record.table) == read_table(sample_files, record.table) != []
        )
