"""Checks that memory levels off during play, saves of long pages, searches and reconnections."""

import asyncio
import gc
import re
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from itertools import batched
from statistics import median

from bench.clients import ClientGroup
from bench.generator import campaign_factory
from bench.generator.campaign_factory import GeneratedCampaign
from bench.generator.text import TextGenerator
from bench.harness import Harness, generate_unique_word, get_memory_bytes, start_deployment
from bench.metrics import Metric, check_maximum
from bench.scenarios.table import time_and_withdraw_bet, time_post
from journal.limits import MAX_PAGE_LENGTH

CAMPAIGN_COUNT = 50
MEMORY_SAMPLE_COUNT = 240
# From the median of the third quarter of the run to that of the last.
MAX_GROWTH_PERCENT = 2


class SoakTable:
    """One campaign's six seats. Its methods run under `lock`."""

    def __init__(self, campaign: GeneratedCampaign, url: str, generator: TextGenerator) -> None:
        self.campaign, self.url, self.generator = campaign, url, generator
        self.lock = asyncio.Lock()
        self.connections = AsyncExitStack()
        self.page_uid = ""

    async def reconnect_seats(self) -> None:
        """New clients also drop the frames that the previous ones accumulated."""
        await self.connections.aclose()
        self.group = ClientGroup(self.campaign.credentials, [self.url])
        for client in self.group.clients:
            await self.connections.enter_async_context(client)

    async def play_turn(self) -> None:
        await time_and_withdraw_bet(self.group, self.campaign)
        await time_post(self.group, self.campaign)
        text = f"/roll 2d6 for {generate_unique_word()}"
        await self.group.player.require_command_success("post.write", text=text)

    async def save_long_page(self) -> None:
        """Save new text at the size limit, which a player then reads."""
        gm, text = self.group.gm, ""
        while len(text) < MAX_PAGE_LENGTH:
            text += f"## {self.generator.generate_line(3)}\n\n{self.generator.generate_post()}\n\n"
        fields = {"title": "A long page", "text": text[:MAX_PAGE_LENGTH]}
        if self.page_uid:
            editor_html = await self._fetch_page(f"journal/{self.page_uid}/edit/")
            [base] = re.findall(r'data-version="(\w+)"', editor_html)
            await gm.require_command_success("page.edit", page=self.page_uid, base=base, **fields)
        else:
            self.page_uid = await gm.require_command_success(
                "page.create", readers="table", **fields
            )
        await self._fetch_page(f"journal/{self.page_uid}/")

    async def search_text(self) -> None:
        await self._fetch_page(f"search/?q={self.generator.generate_line(2)}")
        await self._fetch_page("")

    async def _fetch_page(self, path: str) -> str:
        async with self.group.player.create_http_client() as http:
            return (await http.get(self.group.player.path + path)).raise_for_status().text


type Activity = Callable[[SoakTable], Awaitable[None]]

# Each activity's label, and the pause in seconds between its runs.
ACTIVITIES: dict[Activity, tuple[str, float]] = {
    SoakTable.play_turn: ("Turns of a Bet, a post and a roll", 0.1),
    SoakTable.save_long_page: ("Saves of a long page", 1.5),
    SoakTable.search_text: ("Searches, with a load of the table", 0.5),
    SoakTable.reconnect_seats: ("Reconnections of six seats", 1),
}


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    # This scenario times nothing, and its own garbage would otherwise fill the machine's memory.
    gc.enable()
    async with AsyncExitStack() as stack:
        stack.callback(gc.disable)
        deployment = await start_deployment(
            stack, campaign_factory.generate_new_campaigns, harness.seed, CAMPAIGN_COUNT
        )
        server, generator = deployment.server, TextGenerator(harness.seed)
        tables = [SoakTable(campaign, server.url, generator) for campaign in deployment.data]
        for table in tables:
            stack.push_async_callback(table.connections.aclose)
            await table.reconnect_seats()

        run_counts: Counter[Activity] = Counter()
        samples_mb = []
        async with asyncio.TaskGroup() as task_group:
            for activity in ACTIVITIES:
                task_group.create_task(_repeat_activity(activity, tables, generator, run_counts))
            for _ in range(MEMORY_SAMPLE_COUNT):
                await asyncio.sleep(harness.soak_minutes * 60 / MEMORY_SAMPLE_COUNT)
                # Unlike `VmRSS`, it excludes mapped files, which the kernel can evict.
                samples_mb.append(get_memory_bytes(server, "RssAnon") / 1e6)
            task_group.cancel()
        error_count = deployment.site.read_logs().count("Traceback")

    for activity, (label, _pause_seconds) in ACTIVITIES.items():
        yield Metric(label, run_counts[activity], "")
    yield Metric("Errors in the server's log", error_count, "", [check_maximum(error_count, 0)])
    for metric in build_memory_metrics(samples_mb):
        yield metric


def build_memory_metrics(samples_mb: Sequence[float]) -> list[Metric]:
    medians = [
        median(quarter) for quarter in batched(samples_mb, len(samples_mb) // 4, strict=True)
    ]
    metrics = [
        Metric(f"Memory of the server and its workers, quarter {number}", value, "MB")
        for number, value in enumerate(medians, 1)
    ]
    growth_percent = (medians[3] / medians[2] - 1) * 100
    checks = [check_maximum(growth_percent, MAX_GROWTH_PERCENT)]
    return [*metrics, Metric("Its growth in the last quarter", growth_percent, "%", checks)]


async def _repeat_activity(
    activity: Activity,
    tables: list[SoakTable],
    generator: TextGenerator,
    run_counts: Counter[Activity],
) -> None:
    _label, pause_seconds = ACTIVITIES[activity]
    while True:
        table = generator.random.choice(tables)
        async with table.lock:
            await activity(table)
        run_counts[activity] += 1
        await asyncio.sleep(pause_seconds)
