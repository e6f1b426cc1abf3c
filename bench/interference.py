"""Measures how much a heavy job delays the Bets of another table."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bench.clients import ClientGroup, connect_clients
from bench.generator.campaign_factory import GeneratedCampaign
from bench.metrics import Metric, check_ratio, compute_p95
from bench.scenarios.table import time_and_withdraw_bet

MIN_BET_COUNT = 100
# Without a pause, the Bets would take a whole core from the job.
BET_INTERVAL_SECONDS = 0.03


@dataclass
class BetProbe:
    clients: ClientGroup
    campaign: GeneratedCampaign
    idle_durations: list[float] = field(default_factory=list)

    async def time_bet(self) -> float:
        await asyncio.sleep(BET_INTERVAL_SECONDS)
        return (await time_and_withdraw_bet(self.clients, self.campaign)).duration_ms

    async def measure_job[T](
        self, job_name: str, run_job: Callable[[], Awaitable[T]]
    ) -> tuple[Metric, T]:
        """Repeat `run_job` until `MIN_BET_COUNT` Bets are timed. Also return its last result."""
        durations: list[float] = []
        while len(durations) < MIN_BET_COUNT:
            job = asyncio.ensure_future(run_job())
            while not job.done():
                durations.append(await self.time_bet())
            result = job.result()
        p95_ms = compute_p95(durations)
        idle_ms = compute_p95(self.idle_durations)
        checks = [check_ratio(p95_ms, idle_ms, "its p95 without", 2, goal=1.2)]
        return Metric(f"Another table's Bets during {job_name}: p95", p95_ms, "ms", checks), result


@asynccontextmanager
async def open_bet_probe(campaign: GeneratedCampaign, url: str) -> AsyncIterator[BetProbe]:
    async with connect_clients(campaign.credentials, url) as clients:
        probe = BetProbe(clients, campaign)
        probe.idle_durations = [await probe.time_bet() for _ in range(MIN_BET_COUNT)]
        yield probe
