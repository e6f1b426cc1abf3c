"""Sends a command through each interface: the socket, a POST from the page, and the HTTP API."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

import httpx
from django.urls import reverse

from bench.api_requests import create_player_token
from bench.clients import BenchmarkClient, require_acceptance
from bench.generator.campaign_factory import GeneratedCampaign
from bench.harness import Deployment, generate_unique_word

# Takes a command's name and fields, and returns the uid that it created.
type CommandSender = Callable[[str, Mapping[str, Any]], Awaitable[str]]

INTERFACE_NAMES = ("socket", "POST", "API")


def create_api_client(deployment: Deployment[GeneratedCampaign]) -> httpx.AsyncClient:
    """Return a client with the player's token. Its paths start at the campaign's."""
    token = deployment.site.run_in_django(create_player_token, deployment.data)
    return httpx.AsyncClient(
        base_url=deployment.server.url + reverse("api_get_campaign", args=[deployment.data.uid]),
        headers={"Authorization": f"Bearer {token}"},
        trust_env=False,
    )


@asynccontextmanager
async def open_senders(
    deployment: Deployment[GeneratedCampaign], player: BenchmarkClient
) -> AsyncIterator[dict[str, CommandSender]]:
    """Return a sender for each of `INTERFACE_NAMES`."""
    async with player.create_http_client() as form_client, create_api_client(deployment) as api:

        async def send_by_socket(name: str, fields: Mapping[str, Any]) -> str:
            return await player.require_command_success(name, **fields)

        async def send_by_post(name: str, fields: Mapping[str, Any]) -> str:
            headers = {"Command-Id": generate_unique_word() + generate_unique_word()}
            url = f"{player.path}do/{name}"
            response = await form_client.post(url, data=fields, headers=headers)
            return require_acceptance(name, response.raise_for_status().json()["answer"])

        async def send_by_api(name: str, fields: Mapping[str, Any]) -> str:
            headers = {"Idempotency-Key": generate_unique_word()}
            response = await api.post(f"commands/{name}", json=fields, headers=headers)
            return str(response.raise_for_status().json()["uid"])

        yield dict(zip(INTERFACE_NAMES, (send_by_socket, send_by_post, send_by_api), strict=True))
