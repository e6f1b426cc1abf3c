"""Simulated play: the GM runs resolutions, while players bet, post and edit sheets."""

import asyncio
import random
import secrets
from collections import deque
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import Self

from tooling.harness.factories import SeatSession, SeededCampaign
from tooling.harness.live_client import LiveClient, SentCommand


def generate_marker() -> str:
    """Return a unique string, so that the consistency check can count its stored copies."""
    return f"mark{secrets.token_hex(8)}"


def _get_resolution_uid(client: LiveClient, command: str) -> str | None:
    """Return the resolution that the most recently rendered button for `command` targets."""
    return client.get_button_fields(command).get("resolution")


class Simulation(AsyncExitStack):
    """Simulates play in `campaigns` until `stop` is called.

    Clients are distributed across `urls`.
    """

    def __init__(
        self,
        campaigns: Sequence[SeededCampaign],
        urls: Sequence[str],
        mean_delay_seconds: float = 0.1,
    ) -> None:
        super().__init__()
        self.campaigns = campaigns
        self.mean_delay_seconds = mean_delay_seconds
        self.clients: dict[SeatSession, LiveClient] = {}
        rotated_urls = deque(urls)
        for campaign in campaigns:
            for seat_session in campaign.seat_sessions:
                self.clients[seat_session] = LiveClient(seat_session, list(rotated_urls))
                rotated_urls.rotate(-1)
        self.is_running = True

    async def __aenter__(self) -> Self:
        for client in self.clients.values():
            await self.enter_async_context(client)
        coroutines = [self._run_gm(campaign) for campaign in self.campaigns]
        for campaign in self.campaigns:
            players = zip(campaign.players, campaign.character_uids, strict=True)
            coroutines += [
                self._run_player(self.clients[seat_session], campaign.scene_uid, character_uid)
                for seat_session, character_uid in players
            ]
        self._tasks = asyncio.gather(*coroutines)
        self.callback(self._tasks.cancel)
        return self

    @property
    def sent_commands(self) -> list[SentCommand]:
        return [command for client in self.clients.values() for command in client.sent_commands]

    async def wait_for_responses(self, response_count: int = 1) -> None:
        """Wait until every client has received `response_count` more responses."""
        expected_counts = {
            client: len(client.sent_commands) + response_count + 1
            for client in self.clients.values()
        }
        for client, count in expected_counts.items():
            while len(client.sent_commands) < count:
                await asyncio.wait([self._tasks], timeout=0.05)
                if self._tasks.done():
                    self._tasks.result()

    async def stop(self) -> None:
        self.is_running = False
        await self._tasks

    async def _sleep_randomly(self) -> None:
        await asyncio.sleep(random.uniform(0, 2 * self.mean_delay_seconds))

    async def _run_player(self, client: LiveClient, scene_uid: str, character_uid: str) -> None:
        while self.is_running:
            await self._sleep_randomly()
            resolution_uid = _get_resolution_uid(client, "bet.add")
            if resolution_uid and random.random() < 0.5:
                await client.run_command(
                    "bet.add", resolution=resolution_uid, side=0, wording=generate_marker()
                )
            elif random.random() < 0.8:
                await client.run_command("post.write", scene=scene_uid, text=generate_marker())
            else:
                await client.run_command(
                    "truth.add", character=character_uid, wording=generate_marker()
                )

    async def _run_gm(self, campaign: SeededCampaign) -> None:
        while self.is_running:
            await self._run_resolution(self.clients[campaign.gm], campaign.scene_uid)

    async def _run_resolution(self, gm: LiveClient, scene_uid: str) -> None:
        previous_uid = _get_resolution_uid(gm, "bet.add")
        await gm.run_command("resolution.start", scene=scene_uid, focus=generate_marker())
        # Read the uid from the page, because the response to a resent command does not include it.
        await gm.wait_until(lambda: _get_resolution_uid(gm, "bet.add") != previous_uid)
        uid = _get_resolution_uid(gm, "bet.add")
        for side in (0, 1, 1):
            await self._sleep_randomly()
            await gm.run_command("bet.add", resolution=uid, side=side, wording=generate_marker())
        await gm.wait_until(lambda: _get_resolution_uid(gm, "roll.throw") == uid)
        while "refused" in await gm.run_command("roll.throw", **gm.get_button_fields("roll.throw")):
            await self._sleep_randomly()
        await gm.wait_until(lambda: _get_resolution_uid(gm, "roll.reveal") == uid)
        await self._sleep_randomly()
        roll_uid = gm.get_button_fields("roll.reveal")["roll"]
        await gm.run_command("roll.reveal", resolution=uid, roll=roll_uid)
        if "refused" in await gm.run_command("resolution.settle", resolution=uid):
            await gm.run_command("roll.stand_down", resolution=uid)
            await gm.run_command("resolution.settle", resolution=uid)
