"""Base classes of records. A record is one line of an exported table, mapped to a Django model."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple

from django.db.models import DateTimeField, Model
from pydantic import BaseModel, ConfigDict

from campaigns.value_types import Uid
from exports.format.field_types import REVISION_MARKER, UidReference
from exports.format.validation_state import ValidationState


class Reference(NamedTuple):
    """A field that references a record of `table`.

    `column` stores a primary key if `is_foreign_key`, otherwise the uid.
    """

    field: str
    table: str
    column: str
    is_foreign_key: bool
    required: bool


class Record(BaseModel):
    """Each field maps to the `orm_model` field of the same name.

    Override `serialize_row` and `build_column_values` for a different mapping.
    """

    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)

    table: ClassVar[str]
    orm_model: ClassVar[type[Model]]
    # Earlier formats have no file for this table.
    first_format_version: ClassVar[int] = 1
    # Model fields that are not exported, each with the reason.
    excluded_fields: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def serialize_row(cls, row: Any) -> dict[str, Any]:
        """Return the values of this record's fields for `row`, excluding references."""
        return _get_plain_values(cls, row)

    def build_column_values(self) -> dict[str, Any]:
        """Return the model's column values: the inverse of `serialize_row`."""
        return _get_plain_values(type(self), self)

    def validate_integrity(self, validation_state: ValidationState) -> None:
        """Reject a record that matches the schema but that the application could not produce."""


class RecordWithUid(Record):
    uid: Uid


@cache
def list_references(record_class: type[Record]) -> tuple[Reference, ...]:
    return tuple(
        _build_reference(record_class, name, metadata.table, required=field.annotation is str)
        for name, field in record_class.model_fields.items()
        for metadata in field.metadata
        if isinstance(metadata, UidReference)
    )


@cache
def list_plain_fields(record_class: type[Record]) -> tuple[str, ...]:
    reference_fields = {reference.field for reference in list_references(record_class)}
    orm_fields = {field.name for field in record_class.orm_model._meta.concrete_fields}
    return tuple(
        name for name in record_class.model_fields if name in orm_fields - reference_fields
    )


@cache
def list_revision_fields(record_class: type[Record]) -> tuple[str, ...]:
    return tuple(
        name
        for name, field in record_class.model_fields.items()
        if REVISION_MARKER in field.metadata
    )


def list_timestamp_fields(record_class: type[Record]) -> list[str]:
    get_field = record_class.orm_model._meta.get_field
    return [
        name
        for name in list_plain_fields(record_class)
        if isinstance(get_field(name), DateTimeField)
    ]


def _get_plain_values(record_class: type[Record], source: object) -> dict[str, Any]:
    values = vars(source)
    return {name: values[name] for name in list_plain_fields(record_class)}


def _build_reference(
    record_class: type[Record], name: str, table: str, required: bool
) -> Reference:
    is_foreign_key = record_class.orm_model._meta.get_field(name).is_relation
    column = f"{name}_id" if is_foreign_key else name
    return Reference(name, table, column, is_foreign_key, required)
