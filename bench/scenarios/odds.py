"""Measures the odds dialog, and its effect on the latency of other campaigns."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from statistics import median

import httpx

from bench.clients import BenchmarkClient, connect_clients
from bench.generator import campaign_factory
from bench.generator.campaign_factory import GeneratedCampaign
from bench.harness import Harness, start_deployment
from bench.interference import open_bet_probe
from bench.metrics import Metric, check_maximum, check_ratio
from rulesets import engine
from tooling.harness.processes import TIMEOUT_SECONDS

# No (Prism, dice count) pair repeats, because a worker caches each distribution.
EXACT_PRISM_PAIRS = [
    (("standard", "normal"), ("logic", "normal")),
    (("theism", "normal"), ("theism", "heroic")),
    (("animism", "normal"), ("draconic", "normal")),
    (("logic", "weakened"), ("logic", "heroic")),
]
SIMULATED_PRISM_PAIR = (("mysticism", "heroic"), ("animism", "heroic"))
FULLEST_PRISM_PAIR = (("mysticism", "heroic"), ("mysticism", "heroic"))
MAX_FIRST_ESTIMATE_MS = 200
# That of the dialog.
POLL_INTERVAL_SECONDS = 0.3

PrismPair = tuple[tuple[str, str], tuple[str, str]]


class OddsClient:
    """A GM client that sets up obstacles on each side and requests the odds."""

    def __init__(self, gm: BenchmarkClient, http_client: httpx.AsyncClient) -> None:
        self.gm = gm
        self.http_client = http_client

    async def start_resolution(self, campaign: GeneratedCampaign) -> None:
        uid = await self.gm.require_command_success("resolution.start", scene=campaign.scene_uid)
        self.resolution_params = {"resolution": uid}
        self.contribution_uids: tuple[list[str], list[str]] = ([], [])
        await self.add_obstacles(1)

    async def add_obstacles(self, count_per_side: int) -> None:
        for side, _ in itertools.product((0, 1), range(count_per_side)):
            uid = await self.gm.require_command_success(
                "contribution.add", side=side, name="Obstacle", **self.resolution_params
            )
            self.contribution_uids[side].append(uid)

    async def time_first_odds(
        self, prisms: PrismPair, dice_count: int, expected_text: str
    ) -> float:
        for uids, (prism, mode) in zip(self.contribution_uids, prisms, strict=True):
            fields = {"prism": prism, "mode": mode, "unnamed_dice": dice_count}
            for uid in uids:
                await self.gm.require_command_success(
                    "contribution.set_up", contribution=uid, **fields, **self.resolution_params
                )
        start_time = time.perf_counter()
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while 'class="chances"' not in (html := await self._fetch_dialog()):
                pass
        if expected_text not in html:
            raise RuntimeError(f"The odds of {prisms} do not contain {expected_text!r}.")
        return (time.perf_counter() - start_time) * 1000

    async def poll_odds(self) -> bool:
        """Poll once, as the dialog does, and return whether the odds are final."""
        await asyncio.sleep(POLL_INTERVAL_SECONDS)
        return "<progress" not in await self._fetch_dialog(refined="1")

    async def time_refinement(self) -> float:
        start_time = time.perf_counter()
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while not await self.poll_odds():
                pass
        return (time.perf_counter() - start_time) * 1000

    async def _fetch_dialog(self, **params: str) -> str:
        response = await self.http_client.get(
            f"{self.gm.path}dialog/odds", params=self.resolution_params | params
        )
        return response.raise_for_status().text


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    async with AsyncExitStack() as stack:
        deployment = await start_deployment(
            stack, campaign_factory.generate_new_campaigns, harness.seed, 2
        )
        odds_campaign, other_campaign = deployment.data
        url = deployment.server.url
        odds_clients = await stack.enter_async_context(
            connect_clients(odds_campaign.credentials, url)
        )
        probe = await stack.enter_async_context(open_bet_probe(other_campaign, url))
        http_client = await stack.enter_async_context(odds_clients.gm.create_http_client())
        odds_client = OddsClient(odds_clients.gm, http_client)
        await odds_client.start_resolution(odds_campaign)
        first_ms = await odds_client.time_first_odds(EXACT_PRISM_PAIRS[0], 1, "Exact")
        yield Metric("The first odds, which start their worker", first_ms, "ms")

        baseline_samples, durations = [], []
        for prisms, dice_count in itertools.product(EXACT_PRISM_PAIRS, (8, 9, 10)):
            baseline_samples += await harness.sample_baseline()
            durations.append(await odds_client.time_first_odds(prisms, dice_count, "Exact"))
        checks = [check_ratio(max(durations), median(baseline_samples), "floor", 300)]
        yield Metric("Exact odds, 8 to 10 dice a side: the slowest", max(durations), "ms", checks)

        first_ms = await odds_client.time_first_odds(SIMULATED_PRISM_PAIR, 10, "Simulated")
        checks = [check_maximum(first_ms, MAX_FIRST_ESTIMATE_MS)]
        yield Metric("Simulated odds, 10 dice a side: first estimate", first_ms, "ms", checks)
        yield Metric("Their refinement", await odds_client.time_refinement(), "ms")

        await odds_client.add_obstacles(engine.MAX_CONTRIBUTION_COUNT - 1)
        first_ms = await odds_client.time_first_odds(
            FULLEST_PRISM_PAIR, engine.MAX_DICE_COUNT, "Simulated"
        )
        checks = [check_maximum(first_ms, MAX_FIRST_ESTIMATE_MS)]
        yield Metric("The fullest balance: first estimate", first_ms, "ms", checks)
        bet_metric, is_final = await probe.measure_job("odds", odds_client.poll_odds)
        if is_final:
            raise RuntimeError("The refinement ended before the Bets did.")
        yield bet_metric
