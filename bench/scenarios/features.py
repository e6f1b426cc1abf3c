"""Measures commands through each interface, and the pages of the features that they fill."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from bench.comparison import (
    BET_TARGET,
    ROLL_TARGET,
    ConnectedCampaign,
    compare_sizes,
    connect_campaigns,
)
from bench.feature_data import (
    RANDOM_TABLE_NAME,
    add_feature_data,
    build_feature_requests,
    get_player_name,
)
from bench.harness import Harness, generate_unique_word
from bench.interfaces import INTERFACE_NAMES, CommandSender, open_senders
from bench.metrics import Metric
from bench.scenarios.pages import measure_requests
from rulesets.packs.shipped import PACK_DIRECTORY


@dataclass(frozen=True)
class CommandTimer:
    """Sends the player's commands through one interface. Each method returns milliseconds."""

    table: ConnectedCampaign
    send_command: CommandSender
    page_uids: list[str]

    async def time_bet(self) -> float:
        word, clients = generate_unique_word(), self.table.clients
        fields = {"resolution": self.table.campaign.resolution_uid}
        command = self.send_command("bet.add", fields | {"side": 0, "wording": f"Knows {word}"})
        sample = await clients.time_delivery(command, word)
        await clients.player.require_command_success("bet.withdraw", bet=sample.uid, **fields)
        return sample.duration_ms

    async def time_post(self, prefix: str = "The wind rises.") -> float:
        word = generate_unique_word()
        return await self._time_composer_text(f"{prefix} {word}", word)

    async def time_dice_roll(self) -> float:
        return await self.time_post("/roll 2d8+1 for")

    async def time_oracle(self) -> float:
        return await self.time_post("/oracle Is it")

    async def time_table_roll(self) -> float:
        return await self._time_composer_text(f"/roll {RANDOM_TABLE_NAME}", RANDOM_TABLE_NAME)

    async def time_folder_move(self) -> float:
        folder = f"Places/{generate_unique_word()}"
        return await self._time_response("pages.move", pages=self.page_uids, folder=folder)

    async def time_page_date(self) -> float:
        fields = {"page": self.page_uids[0], "text": generate_unique_word(), "sort_key": "1"}
        return await self._time_response("page.set_date", **fields)

    async def _time_composer_text(self, text: str, expected_text: str) -> float:
        fields = {"text": text, "scene": self.table.campaign.scene_uid}
        command = self.send_command("post.write", fields)
        return (await self.table.clients.time_delivery(command, expected_text)).duration_ms

    async def _time_response(self, name: str, **fields: Any) -> float:
        """Time a command that changes nothing on the table page."""
        start_time = time.perf_counter()
        await self.send_command(name, fields)
        return (time.perf_counter() - start_time) * 1000


COMMAND_ROWS = {
    "A Bet": (CommandTimer.time_bet, BET_TARGET),
    "A post": (CommandTimer.time_post, BET_TARGET),
    "/roll of dice": (CommandTimer.time_dice_roll, ROLL_TARGET),
    "/roll of a random table": (CommandTimer.time_table_roll, ROLL_TARGET),
    "/oracle": (CommandTimer.time_oracle, ROLL_TARGET),
    "Moving 20 pages to a folder": (CommandTimer.time_folder_move, ROLL_TARGET),
    "Dating a page": (CommandTimer.time_page_date, ROLL_TARGET),
}


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    async with connect_campaigns(harness) as tables, AsyncExitStack() as stack:
        timers_by_interface: dict[str, list[CommandTimer]] = {name: [] for name in INTERFACE_NAMES}
        for table in tables:
            page_uids = await asyncio.to_thread(
                table.deployment.site.run_in_django, add_feature_data, table.campaign, harness.seed
            )
            senders = open_senders(table.deployment, table.clients.player)
            for interface, sender in (await stack.enter_async_context(senders)).items():
                timers_by_interface[interface].append(CommandTimer(table, sender, page_uids))
        for label, (method, target) in COMMAND_ROWS.items():
            for interface, timers in timers_by_interface.items():
                actions = [partial(method, timer) for timer in timers]
                yield await compare_sizes(harness, f"{label}, by {interface}", target, actions)
    async for metric in measure_requests(harness, build_feature_requests):
        yield metric

    for table, size in zip(tables, ("usual", "large"), strict=True):
        seat_name = table.deployment.site.run_in_django(get_player_name, table.campaign)
        yield _time_cli(table, f"{size} campaign", "create-token", table.campaign.uid, seat_name)
    packs = sorted(PACK_DIRECTORY.glob("*.toml"), key=lambda path: path.stat().st_size)
    for path in (packs[0], packs[-1]):
        yield _time_cli(tables[0], path.name, "check-pack", str(path))


def _time_cli(table: ConnectedCampaign, subject: str, command: str, *arguments: str) -> Metric:
    start_time = time.perf_counter()
    table.deployment.site.run_cli(command, *arguments).check_returncode()
    return Metric(f"regard {command}, {subject}", time.perf_counter() - start_time, "s")
