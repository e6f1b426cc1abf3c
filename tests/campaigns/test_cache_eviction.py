"""These snapshots have no campaign row: eviction depends only on revisions and keys."""

import pytest

from campaigns import cache, cache_store
from campaigns.models import Event, Seat

SWEEP_REVISION = cache.EVICTION_INTERVAL_REVISIONS

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def empty_cache():
    cache.clear_cache()


def load_entries(revision, *, campaign_uid="first", seat_revision=0, **models_by_key):
    """Cache one entry per key, which depends on its model's table."""
    snapshot = cache.Snapshot(campaign_uid, 1, revision, {Seat._meta.db_table: seat_revision})
    for key, model in models_by_key.items():
        snapshot.get_or_load(key, model.objects.count)
    snapshot.store_entries()


def get_cached_keys():
    return set(cache_store.get_entries("first"))


def test_periodic_sweep_evicts_invalid_entries_older_than_previous_revision():
    load_entries(1, invalid=Seat, valid=Event)
    load_entries(SWEEP_REVISION - 1, seat_revision=2, recently_invalid=Seat)
    assert get_cached_keys() == {"invalid", "valid", "recently_invalid"}

    load_entries(SWEEP_REVISION, seat_revision=SWEEP_REVISION, new=Seat)
    assert get_cached_keys() == {"valid", "recently_invalid", "new"}


def test_entry_limit_evicts_invalid_entries_then_all_entries(monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES_PER_CAMPAIGN", 3)
    load_entries(1, invalid=Seat, first=Event, second=Event)

    load_entries(3, seat_revision=2, third=Event)
    assert get_cached_keys() == {"first", "second", "third"}

    load_entries(3, seat_revision=2, fourth=Event)
    assert get_cached_keys() == {"fourth"}


def test_campaign_limit_evicts_least_recently_used_campaign(monkeypatch):
    monkeypatch.setattr(cache_store, "MAX_CAMPAIGN_COUNT", 2)
    for campaign_uid in ("first", "second", "first", "third"):
        load_entries(1, campaign_uid=campaign_uid, seats=Seat)

    assert list(cache_store._campaign_caches) == ["first", "third"]


def store_text(campaign_uid, character_count):
    snapshot = cache.Snapshot(campaign_uid, 1, 1, {})
    snapshot.get_or_load("page", lambda: {"lines": ("x" * character_count,)})
    snapshot.store_entries()


def test_byte_limit_evicts_least_recently_used_campaigns(monkeypatch):
    monkeypatch.setattr(cache_store, "MAX_CACHE_BYTES", 250_000)
    for campaign_uid in ("first", "second", "third", "first"):
        store_text(campaign_uid, 100_000)

    cache_store.enforce_byte_limits()

    assert list(cache_store._campaign_caches) == ["third", "first"]


def test_campaign_byte_limit_empties_only_that_campaign(monkeypatch):
    monkeypatch.setattr(cache_store, "MAX_CAMPAIGN_BYTES", 50_000)
    store_text("first", 40_000)
    store_text("second", 60_000)

    cache_store.enforce_byte_limits()

    assert cache_store.get_entries("first")
    assert not cache_store.get_entries("second")
