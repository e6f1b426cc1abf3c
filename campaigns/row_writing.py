"""Cached SQL for hot-path writes. None of them sends a model signal."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from django.db.models.base import ModelState

from campaigns.labels import AudienceField
from campaigns.models import CampaignScopedModel
from campaigns.raw_sql import execute_insert, execute_sql

# By `Field.get_internal_type`: the type of the values that such a field stores unchanged.
_NATIVE_TYPES: dict[str, type] = {
    "BooleanField": bool,
    "CharField": str,
    "ForeignKey": int,
    "PositiveBigIntegerField": int,
    "PositiveIntegerField": int,
    "PositiveSmallIntegerField": int,
    "SmallIntegerField": int,
    "TextField": str,
}


def build_row[M: Model](model: type[M], values: Mapping[str, Any]) -> M:
    """Return `model(**values)`, several times faster if the keys are column attributes."""
    defaults, default_factories = _get_defaults(model._meta)
    if not values.keys() <= defaults.keys():
        return model(**values)
    row = object.__new__(model)
    attributes = vars(row)
    attributes.update(defaults, _state=ModelState(), **values)
    for name, get_default in default_factories:
        if name not in values:
            attributes[name] = get_default()
    return row


def insert_row[M: Model](row: M) -> M:
    """Insert `row` as `save` would. Call it inside a transaction."""
    connection = connections[DEFAULT_DB_ALIAS]
    sql, columns = build_insert_sql(row._meta)
    values: list[Any] = [
        value
        if type(value := getattr(row, name)) is native_type or value is None
        else field.get_db_prep_save(field.pre_save(row, True), connection)
        for name, native_type, field in columns
    ]
    row.pk = execute_insert(sql, values)
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update_row(
    model: type[CampaignScopedModel], campaign_id: int, uid: str, values: Mapping[str, Any]
) -> None:
    """Write `values` to the row `uid` of the default manager, as `QuerySet.update` would."""
    statement = _build_update_sql(model._meta, tuple(values))
    needs_orm = any(
        isinstance(value, Model) or hasattr(value, "resolve_expression")
        for value in values.values()
    )
    if needs_orm or not statement:
        model._default_manager.filter(campaign=campaign_id, uid=uid).update(**values)
        return
    sql, fields = statement
    connection = connections[DEFAULT_DB_ALIAS]
    params = [
        field.get_db_prep_save(value, connection)
        for field, value in zip(fields, values.values(), strict=True)
    ]
    execute_sql(sql, [*params, campaign_id, uid])


@cache
def _get_defaults(meta: Any) -> tuple[dict[str, Any], list[tuple[str, Callable[[], Any]]]]:
    """Return each attribute's constant default or None, and the factories of the other defaults."""
    defaults: dict[str, Any] = {}
    default_factories = []
    for field in meta.concrete_fields:
        if callable(field.default) or isinstance(field, AudienceField):
            defaults[field.attname] = None
            default_factories.append((field.attname, field.get_default))
        else:
            defaults[field.attname] = field.get_default()
    return defaults, default_factories


@cache
def build_insert_sql(meta: Any) -> tuple[str, list[tuple[str, type | None, Any]]]:
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    names = ", ".join(f'"{field.column}"' for field in fields)
    placeholders = ", ".join(["%s"] * len(fields))
    columns = [
        (field.attname, _NATIVE_TYPES.get(field.get_internal_type()), field) for field in fields
    ]
    return f'INSERT INTO "{meta.db_table}" ({names}) VALUES ({placeholders})', columns


@cache
def _build_update_sql(meta: Any, field_names: tuple[str, ...]) -> tuple[str, list[Any]] | None:
    """Return None if there is nothing to assign, or the default manager filters its rows."""
    if not field_names or meta.default_manager.all().query.has_filters():
        return None
    fields = [meta.get_field(name) for name in field_names]
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    condition = '"campaign_id" = %s AND "uid" = %s'
    return f'UPDATE "{meta.db_table}" SET {assignments} WHERE {condition}', fields
