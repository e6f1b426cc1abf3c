"""Compares cached values with what their loaders return from the database alone."""

from contextlib import suppress

from django.conf import settings
from django.http import Http404
from django.utils import translation

from campaigns import cache_store
from campaigns.bounded_cache import clear_bounded_caches
from campaigns.cache import clear_cache, get_latest_snapshot
from campaigns.value_comparison import is_same_value
from campaigns.visibility import Viewer


def assert_cache_matches_fresh_load(campaign_uid):
    """Check every entry of a `cache_by_revision` loader, including those that no page still uses.

    It empties the cache.
    """
    entries = [entry for entry in cache_store.get_entries(campaign_uid).values() if entry.loader]
    assert entries
    cached_values = _load_values(campaign_uid, entries)
    clear_cache()
    clear_bounded_caches()
    for key, fresh_value in _load_values(campaign_uid, entries).items():
        # The key of a compiled query is a new `object()` each time.
        if type(fresh_value) is not object and not is_same_value(cached_values[key], fresh_value):
            # `is_same_value` compares lazy strings by identity.
            assert repr(cached_values[key]) == repr(fresh_value), key


def _load_values(campaign_uid, entries):
    snapshot = get_latest_snapshot(campaign_uid)
    values = dict.fromkeys(entry.key for entry in entries)
    for entry in entries:
        language = _find_language(entry.key) or settings.LANGUAGE_CODE
        # The subject of an entry may have been deleted.
        with suppress(Http404, LookupError, ValueError), translation.override(language):
            values[entry.key] = snapshot.get_or_call(entry.key, entry.loader)
    return values


def _find_language(key):
    """Return the language of the `ContextKey` among a loader's arguments, if it has one."""
    for argument in key:
        match argument:
            case (Viewer(), frozenset(), str(language)):
                return language
    return None
