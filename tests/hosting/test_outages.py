"""A running site while PostgreSQL restarts, or Redis hangs or carries invalid messages."""

import asyncio
import signal
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import msgpack
import psycopg
import pytest
from limits import parse
from redis import Redis

from accounts.rate_limits import REDIS_TIMEOUT_SECONDS, RedisLimiter
from regard_site import instance_lock
from tooling.harness import factories, services
from tooling.harness.live_client import LiveClient
from tooling.harness.processes import wait_until
from tooling.harness.temporary_site import TemporarySite

MAX_RECOVERY_SECONDS = 2
CONCURRENT_REQUEST_COUNT = 12


@pytest.fixture(scope="module")
def own_postgresql():
    """A server that tests may restart, unlike the session's."""
    with services.run_postgresql(durable=False) as server:
        yield server


@pytest.fixture(scope="module")
def single_server(own_postgresql):
    with TemporarySite(DATABASE_URL=own_postgresql.get_url()) as site:
        yield site.start_server()


@pytest.fixture(scope="module")
def cluster(postgresql):
    with (
        services.run_redis() as redis,
        TemporarySite(DATABASE_URL=postgresql.create_database(), REDIS_URL=redis.url) as site,
    ):
        yield site, redis, [site.start_server().url, site.start_server().url]


@contextmanager
def suspend_process(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def count_rows(postgresql, table_and_condition):
    with psycopg.connect(postgresql.get_url()) as connection:
        return connection.execute(f"SELECT count(*) FROM {table_and_condition}").fetchone()[0]


def get_health_status(server):
    return httpx.get(f"{server.url}/healthz", trust_env=False, timeout=60).status_code


def fill_connection_pool(postgresql, server):
    """Block concurrent requests on a table lock, so that each takes its own connection."""
    with (
        ThreadPoolExecutor(CONCURRENT_REQUEST_COUNT) as executor,
        psycopg.connect(postgresql.get_url()) as connection,
    ):
        connection.execute("LOCK TABLE django_migrations")
        for _ in range(CONCURRENT_REQUEST_COUNT):
            executor.submit(get_health_status, server)
        blocked_locks = "pg_locks WHERE NOT granted"
        wait_until(
            lambda: count_rows(postgresql, blocked_locks) == CONCURRENT_REQUEST_COUNT,
            "the requests to block",
        )


def test_idle_site_recovers_and_retakes_lock_after_postgresql_restart(
    own_postgresql, single_server
):
    fill_connection_pool(own_postgresql, single_server)
    # Suspended, so that background threads discard no connection during the restart.
    with suspend_process(single_server):
        own_postgresql.crash()
        own_postgresql.start()
    started_at = time.monotonic()

    assert get_health_status(single_server) == 200
    wait_until(
        lambda: count_rows(own_postgresql, "pg_locks WHERE locktype = 'advisory'"), "the lock"
    )
    assert time.monotonic() - started_at < MAX_RECOVERY_SECONDS


def test_request_made_during_postgresql_outage_is_answered_after_restart(
    own_postgresql, single_server
):
    own_postgresql.crash()
    with ThreadPoolExecutor(1) as executor:
        status = executor.submit(get_health_status, single_server)
        # Long enough for the pool to give up reconnecting, and shorter than the request's timeout.
        time.sleep(6)
        own_postgresql.start()
        assert status.result(MAX_RECOVERY_SECONDS) == 200


def test_server_stops_when_its_lock_is_taken_during_postgresql_restart(
    own_postgresql, single_server
):
    with suspend_process(single_server):
        own_postgresql.crash()
        own_postgresql.start()
        other_holder = psycopg.connect(own_postgresql.get_url(), autocommit=True)
        other_holder.execute("SELECT pg_advisory_lock(%s)", [instance_lock.ADVISORY_LOCK_ID])

    with other_holder:
        assert single_server.process.wait(15) == 1
    assert "took the database's lock" in single_server.log_path.read_text()


def test_advisory_lock_is_retaken_from_own_stale_session(postgresql, monkeypatch):
    url = postgresql.create_database()
    monkeypatch.setattr(
        instance_lock.database,
        "open_unpooled_connection",
        lambda: psycopg.connect(url, autocommit=True),
    )
    with (
        instance_lock._acquire_advisory_lock("holder", shared=False) as stale_connection,
        instance_lock._acquire_advisory_lock("holder", shared=False),
    ):
        with pytest.raises(psycopg.OperationalError):
            stale_connection.execute("SELECT 1")
        with pytest.raises(psycopg.errors.LockNotAvailable):
            instance_lock._acquire_advisory_lock("another holder", shared=False)


async def assert_presence_crosses_processes(table, urls):
    """Presence has no polling fallback, so it shows that pub/sub works."""
    async with LiveClient(table.gm, urls[:1]) as gm, LiveClient(table.players[0], urls[1:]):
        await gm.wait_until(lambda: table.players[0].seat_uid in gm.online_seat_uids)


def test_invalid_pubsub_messages_are_skipped_without_new_subscriptions(cluster):
    site, redis, urls = cluster
    [table] = site.run_in_django(factories.create_campaigns, 1)
    unknown_message = msgpack.packb({"type": "from-newer-version", "process": "", "payload": {}})
    invalid_payload = msgpack.packb({"type": "revision", "process": "", "payload": {}})
    with Redis.from_url(redis.url) as client:
        [group] = client.pubsub_channels("*__group__*")
        # The process that created the campaign subscribes too.
        wait_until(lambda: client.pubsub_numsub(group) == [(group, 3)], "every subscription")
        channels = set(client.pubsub_channels())

        for message in (unknown_message, unknown_message, invalid_payload, b"not msgpack"):
            client.publish(group, message)
        asyncio.run(assert_presence_crosses_processes(table, urls))

        assert set(client.pubsub_channels()) == channels
    assert "Redis is unavailable" not in site.read_logs()
    assert site.read_logs().count("unknown topic 'from-newer-version'") == len(urls)


def test_hung_redis_does_not_delay_commands(cluster):
    site, redis, urls = cluster
    [table] = site.run_in_django(factories.create_campaigns, 1)

    async def measure_median_seconds(client):
        durations = []
        for _ in range(9):
            started_at = time.monotonic()
            await client.run_command("post.write", text="Onward.", scene=table.scene_uid)
            durations.append(time.monotonic() - started_at)
        return statistics.median(durations)

    async def measure_added_seconds():
        async with LiveClient(table.gm, urls[:1]) as gm:
            normal_seconds = await measure_median_seconds(gm)
            with suspend_process(redis):
                return await measure_median_seconds(gm) - normal_seconds

    assert asyncio.run(measure_added_seconds()) < REDIS_TIMEOUT_SECONDS / 2
    asyncio.run(assert_presence_crosses_processes(table, urls))


def test_rate_limiter_counts_in_redis_again_after_outage(cluster):
    _site, redis, _urls = cluster
    limiter, limit = RedisLimiter(redis.url), parse("1000 per minute")
    with suspend_process(redis):
        assert limiter.hit(limit, "during-outage")

    with Redis.from_url(redis.url) as client:
        wait_until(
            lambda: limiter.hit(limit, "after-outage") and client.keys("*after-outage*"),
            "a hit to be counted in Redis",
        )
