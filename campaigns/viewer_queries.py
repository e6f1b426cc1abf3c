"""Queries that are compiled once for each viewer: a label's filter is slow to build."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from django.db.models import QuerySet

from campaigns.access import ViewContext
from campaigns.bounded_cache import MEGABYTE, BoundedCache
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import CompiledQuery
from campaigns.visibility.viewer import Viewer

type _Options = tuple[tuple[str, Hashable], ...]

# One query can take 200 KB, and a request's filters and page number are among its options.
_queries = BoundedCache[object, CompiledQuery[Any]](64 * MEGABYTE)


def compile_viewer_query[T](
    build_queryset: Callable[..., QuerySet[Any, T]],
) -> Callable[..., list[T]]:
    """Return a function equivalent to `list(build_queryset(context, *arguments, **options))`.

    The SQL is cached, and never the rows. As in `compile_query`, `arguments` are placeholders for
    filter values. Each set of `options` has its own SQL. `context` has no parameters.
    """

    def compile_for_viewer(
        snapshot: Snapshot, viewer: Viewer, argument_count: int, options: _Options
    ) -> CompiledQuery[T]:
        context = ViewContext(snapshot, viewer)
        return CompiledQuery(partial(build_queryset, context, **dict(options)), argument_count)

    @cache_by_revision
    def get_query_key(
        snapshot: Snapshot, viewer: Viewer, argument_count: int, options: _Options
    ) -> object:
        """The query is built in this loader, so the key changes with any loader that it calls."""
        key, query = object(), compile_for_viewer(snapshot, viewer, argument_count, options)
        _queries.put(key, query, query.size_bytes)
        return key

    def select_rows(context: ViewContext, *arguments: int | str, **options: Hashable) -> list[T]:
        variant = (context.snapshot, context.viewer, len(arguments), tuple(options.items()))
        key = get_query_key(*variant)
        query: CompiledQuery[T] | None = _queries.get(key)
        if query is None:
            query = compile_for_viewer(*variant)
            _queries.put(key, query, query.size_bytes)
        return query.fetch_results(arguments)

    return select_rows
