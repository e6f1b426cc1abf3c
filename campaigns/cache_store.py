"""The cache entries that a process shares between its threads, bounded in bytes.

Measuring entries takes longer than a command, so a background thread does it, and evicts the least
recently used campaigns.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from campaigns.bounded_cache import MEGABYTE, estimate_size
from campaigns.revisions import RevisionState

MAX_CACHE_BYTES = 192 * MEGABYTE
MAX_CAMPAIGN_BYTES = 32 * MEGABYTE
MAX_CAMPAIGN_COUNT = 1000
MEASUREMENT_INTERVAL_SECONDS = 2
# The CPU time after which the remaining campaigns wait for the next interval.
MEASUREMENT_BUDGET_SECONDS = 0.04


@dataclass(slots=True)
class CampaignCache:
    # Replaced and never mutated, so readers need no lock.
    entries: Mapping[Hashable, Any] = field(default_factory=dict)
    byte_count: int = 0
    # The newest revision that this process has seen.
    revision_state: RevisionState | None = None


_campaign_caches: OrderedDict[str, CampaignCache] = OrderedDict()
# The uids of the campaigns that changed since their last measurement, as an ordered set.
_unmeasured_uids: dict[str, None] = {}
_lock = threading.Lock()


def get_entries(campaign_uid: str) -> Mapping[Hashable, Any]:
    campaign_cache = _campaign_caches.get(campaign_uid)
    return campaign_cache.entries if campaign_cache else {}


def find_revision_state(campaign_uid: str) -> RevisionState | None:
    campaign_cache = _campaign_caches.get(campaign_uid)
    return campaign_cache.revision_state if campaign_cache else None


def store_entries(
    campaign_uid: str, state: RevisionState, entries: Mapping[Hashable, Any], *, replace: bool
) -> None:
    """Add `entries` to those of the campaign, or replace them. Mark it as recently used."""
    with _lock:
        campaign_cache = _campaign_caches.get(campaign_uid) or CampaignCache()
        _campaign_caches[campaign_uid] = campaign_cache
        _campaign_caches.move_to_end(campaign_uid)
        known_state = campaign_cache.revision_state
        if not known_state or known_state.revision < state.revision:
            campaign_cache.revision_state = state
        if entries or replace:
            campaign_cache.entries = entries if replace else {**campaign_cache.entries, **entries}
            _unmeasured_uids[campaign_uid] = None
            _start_measurement_thread()
        if len(_campaign_caches) > MAX_CAMPAIGN_COUNT:
            _campaign_caches.popitem(last=False)


def clear_entries() -> None:
    with _lock:
        _campaign_caches.clear()
        _unmeasured_uids.clear()


def enforce_byte_limits() -> None:
    """Measure the campaigns that changed, and evict until both limits hold."""
    deadline = time.thread_time() + MEASUREMENT_BUDGET_SECONDS
    while time.thread_time() < deadline and (campaign_cache := _pop_unmeasured_cache()):
        byte_count = estimate_size(campaign_cache.entries)
        with _lock:
            campaign_cache.byte_count = byte_count
            if byte_count > MAX_CAMPAIGN_BYTES:
                campaign_cache.entries, campaign_cache.byte_count = {}, 0
    with _lock:
        total_bytes = sum(each.byte_count for each in _campaign_caches.values())
        while total_bytes > MAX_CACHE_BYTES:
            total_bytes -= _campaign_caches.popitem(last=False)[1].byte_count


def _pop_unmeasured_cache() -> CampaignCache | None:
    with _lock:
        while _unmeasured_uids:
            campaign_uid = next(iter(_unmeasured_uids))
            del _unmeasured_uids[campaign_uid]
            if campaign_cache := _campaign_caches.get(campaign_uid):
                return campaign_cache
    return None


@cache
def _start_measurement_thread() -> None:
    threading.Thread(target=_run_measurements, name="cache-measurement", daemon=True).start()


def _run_measurements() -> None:
    cpu_seconds = 0.0
    while True:
        # One large campaign can exceed the budget, and the next interval is then longer.
        time.sleep(MEASUREMENT_INTERVAL_SECONDS * max(1, cpu_seconds / MEASUREMENT_BUDGET_SECONDS))
        start_time = time.thread_time()
        enforce_byte_limits()
        cpu_seconds = time.thread_time() - start_time
