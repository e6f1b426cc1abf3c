"""Measures Bets and posts with Discord on, and every seat notified of everything by push."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial

from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, generate_private_key
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from bench.clients import BenchmarkClient
from bench.comparison import BET_TARGET, compare_sizes, connect_campaigns
from bench.harness import Harness, generate_unique_word
from bench.interfaces import INTERFACE_NAMES, open_senders
from bench.metrics import Metric
from bench.scenarios.features import CommandTimer
from notifications.choices import NotificationLevel
from tooling.harness.processes import wait_until


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    server = harness.notification_server
    async with connect_campaigns(harness) as tables, AsyncExitStack() as stack:
        senders_by_size = []
        for table in tables:
            await table.clients.gm.require_command_success(
                "discord.save", address=f"{server.origin}/discord/1", results=1, scenes=1, waits=1
            )
            for client in table.clients.clients:
                await _enable_push(client, f"{server.origin}/push/{generate_unique_word()}")
            senders = open_senders(table.deployment, table.clients.player)
            senders_by_size.append(await stack.enter_async_context(senders))
        for label, method in (("Bet", CommandTimer.time_bet), ("post", CommandTimer.time_post)):
            for interface in INTERFACE_NAMES:
                timers = [
                    partial(method, CommandTimer(table, senders[interface], page_uids=[]))
                    for table, senders in zip(tables, senders_by_size, strict=True)
                ]
                row_label = f"A {label} with notifications on, by {interface}"
                yield await compare_sizes(harness, row_label, BET_TARGET, timers)

    # Otherwise the rows above would not have measured notifications.
    def is_each_channel_used() -> bool:
        return {path.split("/")[1] for path in server.request_paths} == {"discord", "push"}

    await asyncio.to_thread(wait_until, is_each_channel_used, "a push and a Discord message")


async def _enable_push(client: BenchmarkClient, endpoint: str) -> None:
    await client.require_command_success("notifications.choose", level=NotificationLevel.EVERYTHING)
    public_key = generate_private_key(SECP256R1()).public_key()
    point = public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    fields = {
        "endpoint": endpoint,
        "p256dh": urlsafe_base64_encode(point),
        "auth": urlsafe_base64_encode(secrets.token_bytes(16)),
    }
    async with client.create_http_client() as http:
        (await http.post(reverse("push_subscription"), data=fields)).raise_for_status()
