import sys
import tracemalloc
from dataclasses import dataclass

import pytest

from campaigns.bounded_cache import MEGABYTE, BoundedCache, cache_by_size, estimate_size

LONG_TEXT = "x" * 100_000


@dataclass(frozen=True)
class Document:
    text: str


@pytest.mark.parametrize(
    "value",
    [LONG_TEXT, (LONG_TEXT, LONG_TEXT), {LONG_TEXT: 1}, {1: [Document(LONG_TEXT)]}],
    ids=["string", "shared", "dictionary key", "nested"],
)
def test_estimate_size_counts_each_referenced_object_once(value):
    assert 100_000 < estimate_size(value) < 101_000


def test_estimate_size_tolerates_dictionary_that_grows_between_bytecodes():
    attributes = {"text": LONG_TEXT}

    def add_attribute(_frame, _event, _argument):
        # It runs on each line and loop iteration, where another thread could.
        if len(attributes) < 1000:
            attributes[f"name_{len(attributes)}"] = None
        return add_attribute

    previous_tracer = sys.gettrace()
    sys.settrace(add_attribute)
    try:
        byte_count = estimate_size(attributes)
    finally:
        sys.settrace(previous_tracer)

    assert byte_count > 100_000


def test_cache_by_size_retains_at_most_max_bytes_of_arguments_and_results():
    convert_to_upper = cache_by_size(MEGABYTE)(lambda document: document.text.upper())

    tracemalloc.start()
    for index in range(100):
        convert_to_upper(Document(f"{index}{LONG_TEXT}"))
    retained_bytes, _peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert MEGABYTE / 3 < retained_bytes < MEGABYTE


def test_cache_by_size_calls_function_once_per_distinct_arguments():
    calls = []
    record_call = cache_by_size(MEGABYTE)(lambda *args, **kwargs: calls.append((args, kwargs)))

    for _ in range(2):
        record_call(("key", 1))
        record_call(key=1)

    assert calls == [((("key", 1),), {}), ((), {"key": 1})]


def test_bounded_cache_evicts_unused_entries_and_keeps_used_ones():
    cache = BoundedCache(max_bytes=10_000)
    cache.put("used", 1, 1000)
    cache.put("unused", 2, 1000)

    for index in range(20):
        cache.put(index, index, 1000)
        assert cache.get("used") == 1

    assert cache.get("unused") is None


def test_bounded_cache_put_counts_only_latest_value_of_key():
    cache = BoundedCache(max_bytes=10_000)
    cache.put("other", 1, 1000)

    for index in range(20):
        cache.put("replaced", index, 1000)

    assert (cache.get("other"), cache.get("replaced")) == (1, 19)


def test_bounded_cache_put_drops_key_if_value_is_oversized():
    cache = BoundedCache(max_bytes=10_000)
    cache.put("other", 1)
    cache.put("key", "short")

    cache.put("key", LONG_TEXT)

    assert (cache.get("other"), cache.get("key")) == (1, None)
