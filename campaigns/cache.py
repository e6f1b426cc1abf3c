"""Per-process cache of campaign data, which recomputes only what a command changed.

An entry records the tables that its loader queried, and the entries that it used. After a write to
one of those tables it is loaded again, and keeps its previous object if the value is the same. An
entry whose dependencies all keep their objects is reused without calling its loader.

Reads and writes are detected from the executed SQL, so actions never invalidate explicitly.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, cast

from django.db import DatabaseError
from django.db.models import Model

from campaigns import cache_store, revisions, write_tracking
from campaigns.table_masks import (
    TableMask,
    WrittenTables,
    get_read_tables,
    get_table_mask,
    intern_mask,
)
from campaigns.value_comparison import is_same_value

MAX_ENTRIES_PER_CAMPAIGN = 2000
EVICTION_INTERVAL_REVISIONS = 16
MAX_READ_ATTEMPTS = 3


@dataclass(slots=True, eq=False)
class CacheEntry:
    """Shared between threads, so never mutated once it is complete."""

    key: Any
    # Set if `loader(snapshot, *key[1:])` loads the value, so that no caller is needed to reload it.
    loader: Callable[..., Any] | None
    # A revision at which `value` is known to be current.
    revision: int
    value: Any = None
    # The tables that the loader queried itself.
    queried_tables: TableMask = 0
    # Those, and the tables of all its dependencies.
    tables: TableMask = 0
    # The entries that the loader used, in order.
    dependencies: tuple[CacheEntry, ...] = ()


@dataclass(slots=True)
class _Reads:
    """What the running loader has read so far."""

    queried_tables: TableMask = 0
    dependencies: dict[CacheEntry, None] = field(default_factory=dict)


class Snapshot:
    """One campaign at one revision. Not thread-safe; `store_entries` shares its new entries."""

    def __init__(self, uid: str, pk: int, revision: int, table_revisions: dict[str, int]) -> None:
        self.uid = uid
        self.pk = pk
        self.revision = revision
        self.table_revisions = table_revisions
        # Whether a loader ran SQL, which outside a transaction can see a later revision.
        self.has_queried = False
        # The entries known to be current, and those of them that are not shared yet.
        self._current_entries: dict[Hashable, CacheEntry] = {}
        self._new_entries: dict[Hashable, CacheEntry] = {}
        self._shared_entries: Mapping[Hashable, CacheEntry] = cache_store.get_entries(uid)
        self._written_tables = WrittenTables(table_revisions)
        self._reads: _Reads | None = None

    def get_or_load[T](self, key: Hashable, load: Callable[..., T], *args: Any, **kwargs: Any) -> T:
        """Return the value of `key`. It is the same object for as long as it does not change."""
        entry = self._find_current_entry(key) or self._load_entry(key, None, load, args, kwargs)
        if self._reads:
            self._reads.dependencies[entry] = None
        return entry.value  # type: ignore[no-any-return]

    def get_or_call(self, key: tuple[Any, ...], loader: Callable[..., Any]) -> Any:
        """Like `get_or_load`, for the value of `loader(snapshot, *key[1:])`."""
        entry = (
            self._current_entries.get(key)
            or self._find_current_entry(key)
            or self._call_loader(key, loader)
        )
        if self._reads:
            self._reads.dependencies[entry] = None
        return entry.value

    def find_stale_entry(self, key: Hashable, *, changed_model: type[Model]) -> CacheEntry | None:
        """Return the entry for `key`, to be updated, if only `changed_model` has changed.

        Only the loader of `key` may call it.
        """
        reads = cast("_Reads", self._reads)
        changed_table = get_table_mask(changed_model._meta.db_table)
        # After a write, the loader runs instead of its dependencies, which it may not need again.
        reads.queried_tables |= changed_table
        entry = self._shared_entries.get(key)
        if not entry or entry.revision > self.revision:
            return None
        if entry.tables & ~changed_table & self._written_tables[entry.revision]:
            return None
        reads.queried_tables |= entry.tables
        return entry

    def track_read(self, sql: str) -> None:
        self.has_queried = True
        if self._reads:
            self._reads.queried_tables |= get_read_tables(sql)

    def track_write(self, table: str) -> None:
        """Mark `table` as written at this revision, which a command transaction is creating."""
        self.table_revisions[table] = self.revision
        table_mask = get_table_mask(table)
        for revision in self._written_tables:
            if revision < self.revision:
                self._written_tables[revision] |= table_mask
        for entry in [each for each in self._current_entries.values() if each.tables & table_mask]:
            del self._current_entries[entry.key]
            self._new_entries.pop(entry.key, None)

    def is_current(self) -> bool:
        return revisions.read_revision(self.uid).revision == self.revision

    def store_entries(self) -> None:
        """Share the new entries. Periodically drop those that no recent revision has used."""
        state = revisions.RevisionState(self.pk, self.revision, self.table_revisions)
        entries = cache_store.get_entries(self.uid)
        is_full = len(entries) >= MAX_ENTRIES_PER_CAMPAIGN
        if not self._new_entries or (self.revision % EVICTION_INTERVAL_REVISIONS and not is_full):
            cache_store.store_entries(self.uid, state, self._new_entries, replace=False)
            return
        retained_entries = {
            key: entry
            for key, entry in entries.items()
            if entry.revision >= self.revision - 1
            or not entry.tables & self._written_tables[entry.revision]
        }
        if len(retained_entries) >= MAX_ENTRIES_PER_CAMPAIGN:
            retained_entries = {}
        entries = retained_entries | self._new_entries
        cache_store.store_entries(self.uid, state, entries, replace=True)

    def _find_current_entry(self, key: Hashable) -> CacheEntry | None:
        if entry := self._current_entries.get(key):
            return entry
        entry = self._shared_entries.get(key)
        if entry is None or entry.revision > self.revision:
            return None
        written_tables = self._written_tables[entry.revision]
        if not entry.tables & written_tables:
            self._current_entries[key] = entry
            return entry
        if entry.queried_tables & written_tables:
            return None
        return self._revalidate_entry(entry, written_tables)

    def _revalidate_entry(self, entry: CacheEntry, written_tables: TableMask) -> CacheEntry | None:
        """Renew `entry` if all its dependencies keep their values.

        They are checked in order, so one is only reloaded if the loader would have asked for it.
        """
        dependencies = []
        for dependency in entry.dependencies:
            if dependency.tables & written_tables:
                current = self._find_current_entry(dependency.key) or self._try_reload(dependency)
                if current is None or current.value is not dependency.value:
                    return None
                dependencies.append(current)
            else:
                dependencies.append(dependency)
        return self._add_entry(
            entry.key, entry.loader, entry.value, entry.queried_tables, dependencies
        )

    def _try_reload(self, entry: CacheEntry) -> CacheEntry | None:
        if not entry.loader:
            return None
        # The running loader, if any, does not use `entry` itself.
        caller_reads, self._reads = self._reads, None
        try:
            return self._call_loader(entry.key, entry.loader)
        except DatabaseError:
            raise
        except Exception:
            # The loader that depends on `entry` runs next, and gets this exception.
            return None
        finally:
            self._reads = caller_reads

    def _call_loader(self, key: tuple[Any, ...], loader: Callable[..., Any]) -> CacheEntry:
        return self._load_entry(key, loader, loader, (self, *key[1:]), {})

    def _load_entry(
        self,
        key: Hashable,
        loader: Callable[..., Any] | None,
        load: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: Mapping[str, Any],
    ) -> CacheEntry:
        caller_reads = self._reads
        reads = self._reads = _Reads()
        caller_tracker = write_tracking.swap_read_tracker(self)
        try:
            value = load(*args, **kwargs)
        except Exception:
            # The caller may catch the exception and be cached.
            if caller_reads:
                caller_reads.queried_tables |= reads.queried_tables
                caller_reads.dependencies |= reads.dependencies
            raise
        finally:
            self._reads = caller_reads
            write_tracking.swap_read_tracker(caller_tracker)
        previous_entry = self._shared_entries.get(key)
        if previous_entry and is_same_value(previous_entry.value, value):
            value = previous_entry.value
        return self._add_entry(key, loader, value, reads.queried_tables, reads.dependencies)

    def _add_entry(
        self,
        key: Hashable,
        loader: Callable[..., Any] | None,
        value: Any,
        queried_tables: TableMask,
        dependencies: Iterable[CacheEntry],
    ) -> CacheEntry:
        tables = queried_tables
        for dependency in dependencies:
            tables |= dependency.tables
        tables = intern_mask(tables)
        entry = self._new_entries[key] = self._current_entries[key] = CacheEntry(
            key, loader, self.revision, value, queried_tables, tables, tuple(dependencies)
        )
        return entry


def cache_by_revision[**P, T](
    loader: Callable[Concatenate[Snapshot, P], T],
) -> Callable[Concatenate[Snapshot, P], T]:
    """Cache the result of `loader` across seats, languages and revisions.

    `loader` must return immutable values, translate nothing, and read only this campaign's rows.
    It raises if it writes, or reads a model in `settings.UNTRACKED_MODELS`.
    """

    @wraps(loader)
    def load_cached(snapshot: Snapshot, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if kwargs:
            key = (load_cached, *args, *kwargs.items())
            return snapshot.get_or_load(key, loader, snapshot, *args, **kwargs)
        return snapshot.get_or_call((load_cached, *args), loader)  # type: ignore[no-any-return]

    return load_cached


def get_latest_snapshot(campaign_uid: str) -> Snapshot:
    return Snapshot(campaign_uid, *revisions.read_revision(campaign_uid))


def run_with_snapshot[T](
    campaign_uid: str,
    callback: Callable[[Snapshot], T],
    max_attempts: int = MAX_READ_ATTEMPTS,
    *,
    min_revision: int | None = None,
) -> T:
    """Call `callback` with the latest snapshot; retry up to `max_attempts` after a write.

    With `min_revision`, any snapshot at least that recent will do, which usually saves a query.
    """
    state = cache_store.find_revision_state(campaign_uid)
    if min_revision is None or state is None or state.revision < min_revision:
        state = revisions.read_revision(campaign_uid)
    snapshot = Snapshot(campaign_uid, *state)
    try:
        result = callback(snapshot)
    except Exception:
        if max_attempts == 1 or snapshot.is_current():
            raise
    else:
        if not snapshot.has_queried or snapshot.is_current():
            snapshot.store_entries()
            return result
        if max_attempts == 1:
            return result
    return run_with_snapshot(campaign_uid, callback, max_attempts - 1)


def clear_cache() -> None:
    cache_store.clear_entries()
