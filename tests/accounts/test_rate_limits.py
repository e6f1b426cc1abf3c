import socket
import time
from uuid import uuid4

import pytest

from accounts import rate_limits


@pytest.fixture(autouse=True)
def low_rate_limits(settings):
    settings.RATE_LIMITS = {"post": "2 per minute", "odds": "2 per minute"}
    settings.RATE_SCALE = 1


def record_hits(hit_count, name="post", key=None):
    key = key or uuid4()
    return [rate_limits.hit_rate_limit(name, key) for _ in range(hit_count)]


def test_rate_limit_counts_each_name_and_key_separately():
    key = uuid4()
    assert record_hits(3, "post", key) == [False, False, True]
    assert record_hits(1, "odds", key) == record_hits(1, "post") == [False]


def test_rate_scale_multiplies_limits(settings):
    settings.RATE_SCALE = 2
    assert record_hits(5) == [False, False, False, False, True]


def test_rate_limit_expires_without_cleanup(monkeypatch):
    key, future_time = uuid4(), time.time() + 61
    record_hits(3, key=key)
    monkeypatch.setattr(time, "time", lambda: future_time)
    assert record_hits(1, key=key) == [False]


def test_storage_reuses_cleanup_timer_after_hit():
    storage = rate_limits.LazyCleanupStorage()
    timer = storage.timer
    timer.join(0.05)
    storage.incr("key", 60)
    assert storage.timer is timer


def test_rate_limit_falls_back_to_memory_when_redis_is_unavailable(settings):
    with socket.socket() as non_listening_socket:
        non_listening_socket.bind(("127.0.0.1", 0))
        settings.REDIS_URL = f"redis://127.0.0.1:{non_listening_socket.getsockname()[1]}"
        assert record_hits(3) == [False, False, True]


@pytest.mark.parametrize(
    ("proxy_count", "forwarded", "expected"),
    [
        (0, "192.0.2.9", "127.0.0.1"),
        (1, "192.0.2.9", "192.0.2.9"),
        (1, "192.0.2.66, 192.0.2.9", "192.0.2.9"),
        (1, "", "127.0.0.1"),
        (1, "192.0.2.9:5123", "192.0.2.9"),
        (1, "::ffff:192.0.2.9", "192.0.2.9"),
        (1, "[::ffff:192.0.2.9]:5123", "192.0.2.9"),
        (1, "2001:db8:0:7::9", "2001:db8:0:7::/64"),
        (1, "2001:DB8:0:7:a:b:c:d", "2001:db8:0:7::/64"),
        (1, "[2001:db8:0:8::9]", "2001:db8:0:8::/64"),
        (1, "[2001:db8:0:8::9]:5123", "2001:db8:0:8::/64"),
        (1, "fe80::9%eth0", "fe80::/64"),
        (1, "unknown", ""),
        (1, "192.0.2.999:5123", ""),
    ],
)
def test_get_client_ip_normalizes_last_trusted_hop(rf, settings, proxy_count, forwarded, expected):
    settings.PROXY_COUNT = proxy_count
    assert (
        rate_limits.get_client_ip(rf.get("/", headers={"X-Forwarded-For": forwarded})) == expected
    )


@pytest.mark.parametrize(
    ("peer_address", "expected"),
    [("127.0.0.1", "192.0.2.9"), ("198.51.100.1", "192.0.2.9"), ("198.51.100.2", "198.51.100.2")],
)
def test_client_ip_trusts_only_local_peer_when_shared(rf, settings, peer_address, expected):
    settings.TUNNEL_HOST, settings.PROXY_COUNT = "shared.test", 1
    request = rf.get(
        "/", REMOTE_ADDR=peer_address, SERVER_NAME="198.51.100.1", HTTP_X_FORWARDED_FOR="192.0.2.9"
    )
    assert rate_limits.get_client_ip(request) == expected
