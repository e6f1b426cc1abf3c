"""Cached SQL for hot-path queries.

The ORM takes ten times longer to compile them than to run them.
"""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from types import CodeType
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Expression, QuerySet
from django.db.models.query import FlatValuesListIterable, ValuesListIterable

from campaigns.bounded_cache import MEGABYTE, BoundedCache
from campaigns.raw_sql import RawRow, execute_sql

ValuesQuerySet = QuerySet[Any, tuple[Any, ...]]

# The size of a raw row with its parsed value, relative to the size of its columns.
PARSED_ROW_SIZE_FACTOR = 6
# The size of a compiled query with its queryset, relative to the length of its SQL.
COMPILED_QUERY_SIZE_FACTOR = 50

_parsed_rows = BoundedCache[tuple[object, RawRow], Any](24 * MEGABYTE)


class Placeholder(Expression):
    """Stands for the argument at `index` in the parameters of a compiled query."""

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class CompiledQuery[T]:
    def __init__(
        self, build_queryset: Callable[..., QuerySet[Any, T]], argument_count: int
    ) -> None:
        self._queryset: Any = build_queryset(*map(Placeholder, range(argument_count)))
        # Without `elide_empty`, a filter that matches nothing compiles instead of raising.
        self._compiler = compiler = self._queryset.query.get_compiler(
            DEFAULT_DB_ALIAS, elide_empty=False
        )
        self._sql, self._param_templates = compiler.as_sql()
        columns = [column for column, _sql, _alias in compiler.select[: compiler.col_count]]
        self._converters = compiler.get_converters(columns)
        # `estimate_size` would follow the compiler to the connection, and to every model.
        self.size_bytes = COMPILED_QUERY_SIZE_FACTOR * len(self._sql)

    def fetch_results(self, arguments: Sequence[int | str]) -> list[T]:
        return self.build_results(self.fetch_rows(arguments))

    def fetch_rows(self, arguments: Sequence[int | str]) -> list[RawRow]:
        params = [
            arguments[param.index] if type(param) is Placeholder else param
            for param in self._param_templates
        ]
        rows = execute_sql(self._sql, params)
        # DISTINCT also selects the columns that it is ordered by.
        if self._compiler.has_extra_select:
            return [row[: self._compiler.col_count] for row in rows]
        return rows

    def build_results(self, rows: list[Any]) -> list[T]:
        """Return what iterating over the queryset would, had it fetched `rows`."""
        if rows and self._converters:
            rows = list(map(tuple, self._compiler.apply_converters(rows, self._converters)))
        iterable_class = self._queryset._iterable_class
        if not rows or iterable_class is ValuesListIterable:
            return rows
        if iterable_class is FlatValuesListIterable:
            return [row[0] for row in rows]
        # Django's iterables build the other kinds of result, from a compiler that returns `rows`.
        queryset, query, compiler = map(
            _copy_shallow, (self._queryset, self._queryset.query, self._compiler)
        )
        compiler.execute_sql = compiler.results_iter = lambda *_args, **_options: rows
        query.get_compiler = lambda *_args, **_options: compiler
        queryset._query = query
        return list(queryset)


def compile_query[T](build_queryset: Callable[..., QuerySet[Any, T]]) -> Callable[..., list[T]]:
    """Return a function equivalent to `list(build_queryset(*arguments))` that reuses its SQL.

    `build_queryset` is called once, with placeholders, so it must use its arguments (integers or
    strings) only as filter values.
    """

    @cache
    def get_query(argument_count: int) -> CompiledQuery[T]:
        return CompiledQuery(build_queryset, argument_count)

    return lambda *arguments: get_query(len(arguments)).fetch_results(arguments)


def select_rows[T](
    build_queryset: Callable[..., QuerySet[Any, T]], /, *arguments: int | str
) -> list[T]:
    """Like `compile_query`, but cached by code object so that lambdas work."""
    return _get_compiled_query(build_queryset, len(arguments)).fetch_results(arguments)


def select_first_row[T](
    build_queryset: Callable[..., QuerySet[Any, T]], /, *arguments: int | str
) -> T | None:
    return next(iter(select_rows(build_queryset, *arguments)), None)


def select_parsed_rows[T, V](
    build_queryset: Callable[..., QuerySet[Any, T]],
    parse_row: Callable[[T], V],
    /,
    *arguments: int | str,
) -> tuple[V, ...]:
    """Return `parse_row` of each of `select_rows`. An unchanged row keeps its parsed object.

    `parse_row` must return an immutable value that depends only on the selected columns. Values are
    cached by the content of their row, so none can be stale.
    """
    query = _get_compiled_query(build_queryset, len(arguments))
    parser = (query, parse_row)
    values = []
    for row in query.fetch_rows(arguments):
        value = _parsed_rows.get((parser, row))
        if value is None:
            value = parse_row(query.build_results([row])[0])
            size_bytes = PARSED_ROW_SIZE_FACTOR * sum(map(sys.getsizeof, row))
            _parsed_rows.put((parser, row), value, size_bytes)
        values.append(value)
    return tuple(values)


_compiled_queries: dict[tuple[str, CodeType, int], CompiledQuery[Any]] = {}


def _get_compiled_query[T](
    build_queryset: Callable[..., QuerySet[Any, T]], argument_count: int
) -> CompiledQuery[T]:
    # Identical lambdas on the same line of two modules have equal code objects.
    cache_key = (build_queryset.__module__, build_queryset.__code__, argument_count)
    if query := _compiled_queries.get(cache_key):
        return query
    if build_queryset.__closure__:
        raise TypeError(f"Pass {build_queryset.__code__.co_freevars[0]} as an argument.")
    return _compiled_queries.setdefault(cache_key, CompiledQuery(build_queryset, argument_count))


def _copy_shallow(original: object) -> Any:
    """Copy `original` without `copy.copy`, which would evaluate a queryset to pickle it."""
    clone = object.__new__(type(original))
    vars(clone).update(vars(original))
    return clone
