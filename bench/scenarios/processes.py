"""Measures one campaign whose clients are split across two processes, on PostgreSQL and Redis."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from statistics import median

from bench.clients import connect_clients
from bench.generator import campaign_factory
from bench.harness import Harness, start_deployment
from bench.metrics import Metric, check_ratio
from bench.scenarios.table import SAMPLE_COUNT, WARM_UP_COUNT, time_and_withdraw_bet
from tooling.harness import services


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    [embedded] = await harness.get_deployments(campaign_factory.TYPICAL_SEASON_COUNT)
    async with AsyncExitStack() as stack:
        settings = {
            "DATABASE_URL": stack.enter_context(services.run_postgresql()).create_database(),
            "REDIS_URL": stack.enter_context(services.run_redis()).url,
        }
        distributed = await start_deployment(
            stack, campaign_factory.generate_new_campaigns, harness.seed, 1, **settings
        )
        [campaign] = distributed.data
        second_server = distributed.site.start_server()
        urls = [distributed.server.url, second_server.url]
        distributed_clients = await stack.enter_async_context(
            connect_clients(campaign.credentials, *urls)
        )
        embedded_clients = await stack.enter_async_context(
            connect_clients(embedded.data.credentials, embedded.server.url)
        )
        baseline_samples, embedded_durations, distributed_durations = [], [], []
        for _ in range(WARM_UP_COUNT + SAMPLE_COUNT):
            baseline_samples += await harness.sample_baseline()
            sample = await time_and_withdraw_bet(embedded_clients, embedded.data)
            embedded_durations.append(sample.duration_ms)
            baseline_samples += await harness.sample_baseline()
            sample = await time_and_withdraw_bet(distributed_clients, campaign)
            distributed_durations.append(sample.duration_ms)
    median_ms = median(distributed_durations[WARM_UP_COUNT:])
    checks = [
        check_ratio(median_ms, median(baseline_samples), "floor"),
        check_ratio(median_ms, median(embedded_durations[WARM_UP_COUNT:]), "embedded", 2),
    ]
    yield Metric("A Bet, on PostgreSQL and Redis with two processes", median_ms, "ms", checks)
