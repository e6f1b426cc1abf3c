"""Measures 500 campaigns on one process: reconnection after a restart, then steady load."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial
from random import Random
from statistics import median

from bench.clients import BenchmarkClient, ClientGroup, connect_clients
from bench.generator import campaign_factory
from bench.generator.campaign_factory import GeneratedCampaign
from bench.harness import Harness, generate_unique_word, get_memory_bytes, start_deployment
from bench.metrics import Metric, check_maximum, check_ratio, compute_p95
from bench.scenarios.table import sample_with_baseline, time_and_withdraw_bet, time_bet, time_post
from campaigns.commands import execute_command

CAMPAIGN_COUNT = 500
ACTIONS_PER_SECOND, DURATION_SECONDS = 50, 20


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    async with AsyncExitStack() as stack:
        # The other scenarios' campaigns are generated meanwhile, before anything is timed.
        generation_task = asyncio.create_task(harness.get_deployments(*harness.campaign_sizes))
        deployment = await start_deployment(
            stack, campaign_factory.generate_new_campaigns, harness.seed, CAMPAIGN_COUNT + 1
        )
        server = deployment.server
        idle_campaign, *campaigns = deployment.data
        marker = generate_unique_word()
        await asyncio.to_thread(server.stop)
        await asyncio.to_thread(
            deployment.site.run_in_django, _post_to_campaigns, deployment.data, marker
        )
        await generation_task
        await asyncio.to_thread(server.start)
        async with connect_clients(idle_campaign.credentials, server.url) as idle_clients:
            baseline_ms, samples = await sample_with_baseline(
                harness, partial(time_and_withdraw_bet, idle_clients, idle_campaign)
            )
        idle_ms = median(sample.duration_ms for sample in samples)
        idle_memory_bytes = get_memory_bytes(server)

        client_groups = {
            campaign: ClientGroup(campaign.credentials, [server.url]) for campaign in campaigns
        }
        clients = [client for group in client_groups.values() for client in group.clients]
        async for metric in _measure_reconnection(stack, clients, marker):
            yield metric

        durations = await _run_load(client_groups, Random(harness.seed))
        median_ms, p95_ms = median(durations), compute_p95(durations)
        label = f"{CAMPAIGN_COUNT} tables, {ACTIONS_PER_SECOND} actions a second"
        checks = [check_ratio(median_ms, baseline_ms, "floor")]
        yield Metric(f"{label}: median", median_ms, "ms", checks)
        checks = [check_ratio(p95_ms, idle_ms, "idle median", 8)]
        yield Metric(f"{label}: p95", p95_ms, "ms", checks)
        kb_per_socket = (get_memory_bytes(server) - idle_memory_bytes) / len(clients) / 1000
        checks = [check_maximum(kb_per_socket, 100)]
        yield Metric("Memory for each of their sockets", kb_per_socket, "KB", checks)


async def _measure_reconnection(
    stack: AsyncExitStack, clients: list[BenchmarkClient], marker: str
) -> AsyncIterator[Metric]:
    """The clients send no digests, like a page that has been updated, so they get full state."""
    start_time = time.perf_counter()
    attempts = (stack.enter_async_context(client) for client in clients)
    results = await asyncio.gather(*attempts, return_exceptions=True)
    duration_seconds = time.perf_counter() - start_time
    checks = [check_maximum(duration_seconds, 15, goal=5)]
    yield Metric(
        f"{len(clients)} sockets reach a restarted server in", duration_seconds, "s", checks
    )
    failure_count = sum(isinstance(result, Exception) for result in results)
    yield Metric("Refused, or given up on", failure_count, "", [check_maximum(failure_count, 0)])
    stale_count = sum(not (client.socket and client.has_text(marker)) for client in clients)
    checks = [check_maximum(stale_count, 0)]
    yield Metric("Without what was posted while it was down", stale_count, "", checks)


async def _run_load(
    client_groups: dict[GeneratedCampaign, ClientGroup], random: Random
) -> list[float]:
    """Send actions at Poisson-distributed times (open loop). Queueing delay counts as latency."""
    campaigns = list(client_groups)
    locks = {campaign: asyncio.Lock() for campaign in client_groups}

    async def run_action(campaign: GeneratedCampaign, scheduled_time: float, is_bet: bool) -> float:
        await asyncio.sleep(scheduled_time - time.perf_counter())
        async with locks[campaign]:
            delay_ms = (time.perf_counter() - scheduled_time) * 1000
            time_action = time_bet if is_bet else time_post
            sample = await time_action(client_groups[campaign], campaign)
            return delay_ms + sample.duration_ms

    scheduled_time = time.perf_counter() + 0.2
    actions = []
    for _ in range(ACTIONS_PER_SECOND * DURATION_SECONDS):
        scheduled_time += random.expovariate(ACTIONS_PER_SECOND)
        campaign = random.choice(campaigns)
        actions.append(run_action(campaign, scheduled_time, is_bet=random.random() < 0.5))
    return await asyncio.gather(*actions)


def _post_to_campaigns(campaigns: list[GeneratedCampaign], text: str) -> None:
    for campaign in campaigns:
        gm_seat_uid = campaign.credentials[0].seat_uid
        execute_command(campaign.uid, gm_seat_uid, "post.write", {"text": text})
