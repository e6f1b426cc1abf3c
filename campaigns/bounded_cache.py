"""In-memory caches that are bounded in bytes, for keys or values whose size depends on user input.

    @cache_by_size(max_bytes=8 * MEGABYTE)
    def render_text(text: str) -> str: ...

`functools.lru_cache` bounds only the entry count, so use it only for entries of a small fixed size.
"""

import gc
import sys
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any

MEGABYTE = 1024 * 1024

# The dictionary slot, the entry tuple and its size.
_ENTRY_OVERHEAD_BYTES = 150
# These outlive every cache entry, and reference most of the process.
_STATIC_TYPES = (type, ModuleType, FunctionType)
_MISSING: Any = object()


def estimate_size(*roots: object) -> int:
    """Return the bytes of `roots` and of all that they reference, at about 0.3 µs per object."""
    objects_by_id: dict[int, object] = {}
    pending = list(roots)
    while pending:
        unvisited = {
            id(item): item
            for item in pending
            if id(item) not in objects_by_id and not issubclass(type(item), _STATIC_TYPES)
        }
        objects_by_id |= unvisited
        pending = gc.get_referents(*unvisited.values())
        # `get_referents` omits the keys of a dictionary if they are all strings. `+=` is atomic,
        # unlike a loop over the keys, and another thread may be setting a `cached_property`.
        for item in unvisited.values():
            if type(item) is dict:
                pending += item
    return sum(map(sys.getsizeof, objects_by_id.values()))


class BoundedCache[K: Hashable, V]:
    """A thread-safe mapping that holds at most `max_bytes`, and evicts what was not used recently.

    It has two generations, of half that size each. When the young one is full, it replaces the
    old one. Unlike an exact LRU, a hit then takes no lock and hashes its key only once.
    """

    def __init__(self, max_bytes: int) -> None:
        self._generation_bytes = max_bytes // 2
        self._young_entries: dict[K, tuple[V, int]] = {}
        self._old_entries: dict[K, tuple[V, int]] = {}
        self._young_bytes = 0
        self._lock = threading.Lock()
        _caches.append(self)

    def get[D = None](self, key: K, default: D = None) -> V | D:  # type: ignore[assignment]
        if entry := self._young_entries.get(key):
            return entry[0]
        if entry := self._old_entries.get(key):
            with self._lock:
                # A concurrent `put` may have stored a newer value.
                if key not in self._young_entries:
                    self._insert_entry(key, entry)
            return entry[0]
        return default

    def put(self, key: K, value: V, size_bytes: int | None = None) -> None:
        """Store `value`, unless it exceeds half of `max_bytes`.

        `size_bytes` counts the key and the value. It defaults to their `estimate_size`.
        """
        if size_bytes is None:
            size_bytes = estimate_size(key, value)
        with self._lock:
            if replaced_entry := self._young_entries.pop(key, None):
                self._young_bytes -= replaced_entry[1]
            self._insert_entry(key, (value, size_bytes + _ENTRY_OVERHEAD_BYTES))

    def clear(self) -> None:
        with self._lock:
            self._young_entries, self._old_entries, self._young_bytes = {}, {}, 0

    def _insert_entry(self, key: K, entry: tuple[V, int]) -> None:
        self._old_entries.pop(key, None)
        size_bytes = entry[1]
        if size_bytes > self._generation_bytes:
            return
        if self._young_bytes + size_bytes > self._generation_bytes:
            self._old_entries, self._young_entries, self._young_bytes = self._young_entries, {}, 0
        self._young_entries[key] = entry
        self._young_bytes += size_bytes


_caches: list[BoundedCache[Any, Any]] = []


def cache_by_size[**P, T](max_bytes: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Memoize a function of hashable arguments in a `BoundedCache`."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        results = BoundedCache[Hashable, T](max_bytes)

        @wraps(function)
        def call_cached(*args: P.args, **kwargs: P.kwargs) -> T:
            key = (*args, _MISSING, *kwargs.items()) if kwargs else args
            result: T = results.get(key, _MISSING)
            if result is _MISSING:
                result = function(*args, **kwargs)
                results.put(key, result)
            return result

        return call_cached

    return decorate


def clear_bounded_caches() -> None:
    for bounded_cache in _caches:
        bounded_cache.clear()
