"""Resources that the scenarios share: the baseline server, and one site per campaign size."""

import asyncio
import re
import secrets
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from bench import baseline_server
from bench.clients import BenchmarkClient, ClientGroup, connect_clients
from bench.generator import campaign_factory
from bench.generator.campaign_factory import LANGUAGES, GeneratedCampaign
from bench.notification_server import NotificationServer, run_notification_server
from tooling.harness.factories import SeatSession
from tooling.harness.processes import ServerProcess, find_free_port
from tooling.harness.temporary_site import TemporarySite, WebServer

# A benchmark would exceed the normal rate limits.
RATE_LIMIT_OVERRIDES = {"REGARD_RATE_SCALE": "10000"}
BASELINE_SAMPLE_COUNT = 3


@dataclass(frozen=True)
class Deployment[T]:
    site: TemporarySite
    server: WebServer
    data: T


@dataclass(frozen=True)
class Harness:
    seed: int
    # The sizes that the selected scenarios will request.
    campaign_sizes: Collection[int]
    stack: AsyncExitStack
    baseline_clients: ClientGroup
    deployments: dict[int, Deployment[GeneratedCampaign]]
    compares_with_release: bool
    notification_server: NotificationServer
    soak_minutes: float

    async def sample_baseline(self) -> list[float]:
        """Call between samples of the product, so that both run under the same machine load."""
        clients = self.baseline_clients
        durations = []
        for _ in range(BASELINE_SAMPLE_COUNT):
            word = generate_unique_word()
            sample = await clients.time_command(clients.player, "act", word, text=word)
            durations.append(sample.duration_ms)
        return durations

    async def get_deployments(self, *sizes: int) -> list[Deployment[GeneratedCampaign]]:
        """Return one deployment per size, generating the missing ones concurrently."""
        missing = [size for size in sizes if size not in self.deployments]
        generate = campaign_factory.generate_indexed_campaign
        settings = self.notification_server.site_settings
        startups = (
            start_deployment(self.stack, generate, self.seed, size, **settings) for size in missing
        )
        self.deployments.update(zip(missing, await asyncio.gather(*startups), strict=True))
        return [self.deployments[size] for size in sizes]


@asynccontextmanager
async def open_harness(
    seed: int,
    sizes: Collection[int] = (),
    compares_with_release: bool = False,
    soak_minutes: float = 0,
) -> AsyncIterator[Harness]:
    async with AsyncExitStack() as stack:
        directory = stack.enter_context(tempfile.TemporaryDirectory(prefix="regard-baseline-"))
        port = find_free_port()
        database_path = Path(directory, "baseline.sqlite3")
        command = [sys.executable, "-P", baseline_server.__file__, port, database_path]
        stack.enter_context(ServerProcess(command, port, Path(directory, "baseline.log")))
        credentials = [SeatSession("", "", "")] * len(LANGUAGES)
        baseline_clients = await stack.enter_async_context(
            connect_clients(credentials, f"http://127.0.0.1:{port}")
        )
        notification_server = stack.enter_context(run_notification_server())
        yield Harness(
            seed,
            sizes,
            stack,
            baseline_clients,
            {},
            compares_with_release,
            notification_server,
            soak_minutes,
        )


async def start_deployment[T](
    stack: AsyncExitStack, generate: Callable[[int, int], T], seed: int, size: int, **settings: str
) -> Deployment[T]:
    site = stack.enter_context(TemporarySite(**RATE_LIMIT_OVERRIDES, **settings))
    data = await asyncio.to_thread(site.run_in_django, generate, seed, size)
    return Deployment(site, await asyncio.to_thread(site.start_server), data)


def build_http_client(
    deployment: Deployment[GeneratedCampaign], seat_index: int = 0
) -> httpx.AsyncClient:
    credentials = deployment.data.credentials[seat_index]
    client = BenchmarkClient(credentials, deployment.server.url, LANGUAGES[seat_index])
    return client.create_http_client()


def generate_unique_word() -> str:
    """Return a random word, so that no cache contains its rendering."""
    return secrets.token_hex(6)


def get_memory_bytes(server: WebServer, field: str = "VmRSS") -> int:
    """Return the sum of `field` in the /proc status of the server and its workers, in bytes."""
    task_directory = Path(f"/proc/{server.process.pid}/task")
    child_lists = [path.read_text() for path in task_directory.glob("*/children")]
    process_ids = [server.process.pid, *" ".join(child_lists).split()]
    statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in process_ids)
    return sum(map(int, re.findall(rf"{field}:\s*(\d+)", statuses))) * 1024
