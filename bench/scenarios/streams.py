"""Measures delivery to the stream overlay and to the API's event stream, beside six seats."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial

from django.urls import reverse
from websockets.asyncio.client import connect

from bench.clients import BenchmarkClient
from bench.comparison import BET_TARGET, ConnectedCampaign, compare_sizes, connect_campaigns
from bench.feature_data import open_overlay
from bench.harness import Harness, generate_unique_word
from bench.interfaces import create_api_client
from bench.metrics import Metric
from bench.scenarios.table import time_and_withdraw_bet
from tooling.harness.factories import SeatSession
from tooling.harness.processes import TIMEOUT_SECONDS


class OverlayClient(BenchmarkClient):
    def __init__(self, url: str, token: str) -> None:
        super().__init__(SeatSession("", "", ""), url, "en")
        self.token = token

    def open_socket(self) -> connect:
        url = f"ws{self.url.removeprefix('http')}{reverse('overlay_live', args=[self.token])}"
        return connect(f"{url}?language=en", additional_headers={"Origin": self.url}, proxy=None)


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    async with connect_campaigns(harness) as tables, AsyncExitStack() as stack:
        for table in tables:
            token = table.deployment.site.run_in_django(open_overlay, table.campaign)
            overlay = OverlayClient(table.deployment.server.url, token)
            table.clients.clients.append(await stack.enter_async_context(overlay))
        timers = [partial(_time_bet, table) for table in tables]
        label = "A Bet reaches six seats and the overlay"
        yield await compare_sizes(harness, label, BET_TARGET, timers)

    async with connect_campaigns(harness) as tables, AsyncExitStack() as stack:
        timers = []
        for table in tables:
            api = await stack.enter_async_context(create_api_client(table.deployment))
            request = api.stream("GET", "events/stream", timeout=TIMEOUT_SECONDS)
            stream = (await stack.enter_async_context(request)).raise_for_status()
            timers.append(partial(_time_streamed_post, table, stream.aiter_lines()))
        label = "A post reaches the API's event stream"
        yield await compare_sizes(harness, label, BET_TARGET, timers)


async def _time_bet(table: ConnectedCampaign) -> float:
    return (await time_and_withdraw_bet(table.clients, table.campaign)).duration_ms


async def _time_streamed_post(table: ConnectedCampaign, lines: AsyncIterator[str]) -> float:
    word = generate_unique_word()
    start_time = time.perf_counter()
    command = asyncio.create_task(
        table.clients.player.require_command_success("post.write", text=word)
    )
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while word not in await anext(lines):
            pass
    duration_ms = (time.perf_counter() - start_time) * 1000
    await command
    return duration_ms
