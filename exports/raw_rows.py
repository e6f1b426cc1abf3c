"""Reads and inserts a whole campaign's rows, in a third of the time that the ORM takes."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import UTC
from typing import Any

import msgspec
from django.db import connection
from django.db.models import BooleanField, DateTimeField, Field, JSONField, Model, QuerySet
from django.db.models.base import ModelState
from pydantic_core import to_json

from campaigns.row_writing import build_insert_sql

FETCH_ROW_COUNT = 50


def iterate_rows[M: Model](
    queryset: QuerySet[M], omitted_fields: Collection[str] = ()
) -> Iterator[M]:
    """Like `queryset.defer(*omitted_fields).iterator()`, for rows that are never saved."""
    model = queryset.model
    fields = [field for field in model._meta.concrete_fields if field.name not in omitted_fields]
    names = [field.attname for field in fields]
    decoders = [(field.attname, decode) for field in fields if (decode := _get_decoder(field))]
    with connection.chunked_cursor() as cursor:
        cursor.execute(*queryset.values_list(*names).query.sql_with_params())
        while batch := cursor.fetchmany(FETCH_ROW_COUNT):
            for values in batch:
                columns = dict(zip(names, values, strict=True), _state=ModelState())
                for name, decode in decoders:
                    if columns[name] is not None:
                        columns[name] = decode(columns[name])
                row = object.__new__(model)
                row.__dict__ = columns
                yield row


def _get_decoder(field: Field[Any, Any]) -> Callable[[Any], Any] | None:
    match field:
        case JSONField():
            return msgspec.json.decode
        case BooleanField():
            return bool
        case DateTimeField():
            # SQLite returns a naive value, and both connections are in UTC.
            return lambda value: value.replace(tzinfo=UTC)
    return None


class RowInserter:
    """Inserts rows of `model`, given by column. It sends no signals."""

    def __init__(self, model: type[Model]) -> None:
        self._sql, columns = build_insert_sql(model._meta)
        self._fields = [
            (name, field.get_default, _get_encoder(field)) for name, _, field in columns
        ]

    def encode_row(self, columns: Mapping[str, Any]) -> list[Any]:
        """Return the parameters for `insert_rows`. Call it before taking the write lock."""
        values = []
        for name, get_default, encode in self._fields:
            value = columns[name] if name in columns else get_default()
            values.append(encode(value) if encode and value is not None else value)
        return values

    def insert_rows(self, encoded_rows: Sequence[list[Any]]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany(self._sql, encoded_rows)


def _get_encoder(field: Field[Any, Any]) -> Callable[[Any], Any] | None:
    match field:
        case JSONField():
            return lambda value: to_json(value).decode()
        case DateTimeField():
            return connection.ops.adapt_datetimefield_value
    return None
