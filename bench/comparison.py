"""Times one action on a typical campaign and on a large one, in turn."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from bench.clients import ClientGroup, connect_clients
from bench.generator.campaign_factory import (
    LARGE_SEASON_COUNT,
    TYPICAL_SEASON_COUNT,
    GeneratedCampaign,
)
from bench.harness import Deployment, Harness
from bench.metrics import Metric, check_ratio

SAMPLE_COUNT, WARM_UP_COUNT = 15, 2


class RatioTarget(NamedTuple):
    """Ratios to the baseline."""

    maximum: float
    goal: float


BET_TARGET = RatioTarget(3.2, 1.7)
ROLL_TARGET = RatioTarget(8, 4)


@dataclass(frozen=True)
class ConnectedCampaign:
    deployment: Deployment[GeneratedCampaign]
    clients: ClientGroup

    @property
    def campaign(self) -> GeneratedCampaign:
        return self.deployment.data


@asynccontextmanager
async def connect_campaigns(harness: Harness) -> AsyncIterator[list[ConnectedCampaign]]:
    """Connect the six seats of the typical campaign, then those of the large one."""
    async with AsyncExitStack() as stack:
        campaigns = []
        for deployment in await harness.get_deployments(TYPICAL_SEASON_COUNT, LARGE_SEASON_COUNT):
            connection = connect_clients(deployment.data.credentials, deployment.server.url)
            clients = await stack.enter_async_context(connection)
            campaigns.append(ConnectedCampaign(deployment, clients))
        yield campaigns


async def compare_sizes(
    harness: Harness,
    label: str,
    target: RatioTarget,
    timers: Sequence[Callable[[], Awaitable[float]]],
) -> Metric:
    """`timers` return milliseconds: the typical campaign's, then the large one's."""
    baseline_samples: list[float] = []
    durations_by_size: list[list[float]] = [[] for _ in timers]
    for _ in range(WARM_UP_COUNT + SAMPLE_COUNT):
        for time_action, durations in zip(timers, durations_by_size, strict=True):
            baseline_samples += await harness.sample_baseline()
            durations.append(await time_action())
    typical_ms, large_ms = (median(durations[WARM_UP_COUNT:]) for durations in durations_by_size)
    baseline_ms = median(baseline_samples)
    checks = [
        check_ratio(typical_ms, baseline_ms, "floor", *target),
        check_ratio(large_ms, baseline_ms, "floor when large", *target),
    ]
    return Metric(label, typical_ms, "ms", checks)
