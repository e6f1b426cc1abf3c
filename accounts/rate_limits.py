"""Rate limits defined in `settings.RATE_LIMITS`, counted in Redis if it is configured."""

import ipaddress
import math
import re
import time
from collections.abc import Callable
from functools import cache
from threading import Lock, Thread, Timer

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _
from limits import RateLimitItem, WindowStats, parse
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter
from redis.backoff import NoBackoff
from redis.retry import Retry

CLEANUP_INTERVAL_SECONDS = 10
REDIS_TIMEOUT_SECONDS = 0.2
REDIS_PROBE_INTERVAL_SECONDS = 1
# One subscriber usually has a whole /64, and can send from any address in it.
IPV6_PREFIX_LENGTH = 64
# Some proxies forward `192.0.2.9:5123` or `[2001:db8::9]:5123`.
ADDRESS_WITH_PORT_PATTERN = re.compile(r"\[(?P<ipv6>.+)\](:\d+)?|(?P<ipv4>[\d.]+):\d+")


class LazyCleanupStorage(MemoryStorage):
    """Delays the cleanup thread that the base class starts after a hit. Keys expire without it."""

    def __setattr__(self, name: str, value: object) -> None:
        if isinstance(value, Timer):
            value.interval = CLEANUP_INTERVAL_SECONDS
            value.daemon = True
        super().__setattr__(name, value)


memory_limiter = FixedWindowRateLimiter(LazyCleanupStorage())


class RedisLimiter:
    """Counts in Redis, or in this process's memory while Redis is unavailable.

    It is a circuit breaker: after one failure, only a background thread waits for Redis.
    """

    def __init__(self, url: str) -> None:
        self._storage = RedisStorage(
            url,
            wrap_exceptions=True,
            socket_timeout=REDIS_TIMEOUT_SECONDS,
            socket_connect_timeout=REDIS_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),  # type: ignore[arg-type]
        )
        self._limiter = FixedWindowRateLimiter(self._storage)
        # Held from a failure until Redis answers again.
        self._outage_lock = Lock()

    def hit(self, limit: RateLimitItem, *identifiers: str) -> bool:
        return self._call_limiter(lambda limiter: limiter.hit(limit, *identifiers))

    def get_window_stats(self, limit: RateLimitItem, *identifiers: str) -> WindowStats:
        return self._call_limiter(lambda limiter: limiter.get_window_stats(limit, *identifiers))

    def _call_limiter[T](self, operation: Callable[[FixedWindowRateLimiter], T]) -> T:
        if not self._outage_lock.locked():
            try:
                return operation(self._limiter)
            except StorageError:
                if self._outage_lock.acquire(blocking=False):
                    Thread(target=self._wait_for_redis, name="redis-probe", daemon=True).start()
        return operation(memory_limiter)

    def _wait_for_redis(self) -> None:
        time.sleep(REDIS_PROBE_INTERVAL_SECONDS)
        while not self._storage.check():
            time.sleep(REDIS_PROBE_INTERVAL_SECONDS)
        self._outage_lock.release()


def hit_rate_limit(limit_name: str, key: object) -> bool:
    """Count one hit of `limit_name` for `key`, and return True if the limit is exceeded."""
    return not _get_limiter().hit(_get_limit(limit_name), limit_name, str(key))


def get_retry_delay_seconds(limit_name: str, key: object) -> int:
    """Return the time until the current window of `limit_name` ends for `key`."""
    window = _get_limiter().get_window_stats(_get_limit(limit_name), limit_name, str(key))
    return max(1, math.ceil(window.reset_time - time.time()))


def _get_limit(limit_name: str) -> RateLimitItem:
    return parse_scaled_limit(settings.RATE_LIMITS[limit_name], settings.RATE_SCALE)


def _get_limiter() -> RedisLimiter | FixedWindowRateLimiter:
    return get_redis_limiter(settings.REDIS_URL) if settings.REDIS_URL else memory_limiter


def get_rate_limit_message() -> str:
    return _("That is a lot at once. Wait a few seconds, then try again.")


def get_client_ip(request: HttpRequest) -> str:
    """Return the client's IPv4 address or IPv6 network, as a rate limit key.

    Only the last `settings.PROXY_COUNT` proxies are trusted.
    """
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [hop.strip() for hop in [*forwarded, request.META.get("REMOTE_ADDR", "")] if hop]
    trusted_hops = hops[-(_count_trusted_proxies(request) + 1) :]
    return _normalize_address(trusted_hops[0]) if trusted_hops else ""


def _count_trusted_proxies(request: HttpRequest) -> int:
    """The tunnel runs on this machine, so a peer on the local network has not passed through it."""
    local_addresses = ("127.0.0.1", request.META.get("SERVER_NAME"))
    if settings.TUNNEL_HOST and request.META.get("REMOTE_ADDR") not in local_addresses:
        return 0
    return int(settings.PROXY_COUNT)


def _normalize_address(hop: str) -> str:
    """Return "" if `hop` is not an IP address, so that all such values share one allowance."""
    if match := ADDRESS_WITH_PORT_PATTERN.fullmatch(hop):
        hop = match["ipv6"] or match["ipv4"]
    try:
        address = ipaddress.ip_address(hop)
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    if address.ipv4_mapped:
        return str(address.ipv4_mapped)
    return str(ipaddress.IPv6Network((int(address), IPV6_PREFIX_LENGTH), strict=False))


@cache
def parse_scaled_limit(rate: str, scale: int) -> RateLimitItem:
    limit = parse(rate)
    return type(limit)(limit.amount * scale, limit.multiples)


@cache
def get_redis_limiter(url: str) -> RedisLimiter:
    return RedisLimiter(url)
