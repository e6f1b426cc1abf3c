"""The fault that each scenario injects.

Each function returns a one-line summary of its measurement.
"""

import asyncio
import random
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass

from tests.fault_injection.simulation import Simulation, generate_marker
from tooling.harness import factories
from tooling.harness.live_client import LiveClient
from tooling.harness.processes import TIMEOUT_SECONDS
from tooling.harness.services import PostgreSQLServer, RedisServer
from tooling.harness.temporary_site import TemporarySite, WebServer

KILL_COUNT = 50
OUTAGE_SECONDS = 3
LOAD_DURATION_SECONDS = 15
MAX_UNREAD_POST_COUNT = 1500


@dataclass
class ScenarioEnvironment:
    site: TemporarySite
    servers: list[WebServer]
    simulation: Simulation
    postgresql: PostgreSQLServer | None = None
    redis: RedisServer | None = None


async def kill_server_repeatedly(environment: ScenarioEnvironment) -> str:
    [server] = environment.servers
    clients = environment.simulation.clients.values()
    for _ in range(KILL_COUNT):
        await _wait_until(lambda: all(client.socket for client in clients))
        await asyncio.sleep(random.uniform(0.05, 0.8))
        server.kill()
        await asyncio.to_thread(server.start)
    return f"{KILL_COUNT} kills"


async def kill_first_server(environment: ScenarioEnvironment) -> str:
    environment.servers[0].kill()
    return await _measure_recovery(environment.simulation)


async def restart_redis(environment: ScenarioEnvironment) -> str:
    assert environment.redis
    environment.redis.kill()
    await environment.simulation.wait_for_responses(5)
    await asyncio.to_thread(environment.redis.start)
    await _wait_for_pubsub(environment)
    return "play went on without it"


async def _wait_for_pubsub(environment: ScenarioEnvironment) -> None:
    """Wait until presence, which has no polling fallback, reaches the other process again."""
    campaign = environment.simulation.campaigns[0]
    seat_session = await asyncio.to_thread(
        environment.site.run_in_django,
        factories.create_seat_session,
        campaign.gm.campaign_uid,
        "Latecomer",
        "spectator",
    )
    async with LiveClient(seat_session, [environment.servers[0].url]):
        clients = [environment.simulation.clients[session] for session in campaign.seat_sessions]
        await _wait_until(
            lambda: all(seat_session.seat_uid in client.online_seat_uids for client in clients)
        )


async def restart_postgresql(environment: ScenarioEnvironment) -> str:
    assert environment.postgresql
    await asyncio.to_thread(environment.postgresql.crash)
    await asyncio.sleep(OUTAGE_SECONDS)
    await asyncio.to_thread(environment.postgresql.start)
    return await _measure_recovery(environment.simulation)


async def simulate_full_disk(environment: ScenarioEnvironment) -> str:
    """Set `RLIMIT_FSIZE` on the server, so that its writes fail as they do on a full disk."""
    pid = environment.servers[0].process.pid
    clients = environment.simulation.clients.values()
    original_limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    wal_size = (environment.site.data_dir / "regard.sqlite3-wal").stat().st_size
    # Make the limit fall in the middle of a commit.
    size_limit = min(wal_size + random.randrange(50_000), 1_000_000)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size_limit, original_limits[1]))
    await _wait_until(
        lambda: sum(len(client.retry_messages) for client in clients) > 5 * len(clients)
    )
    for client in clients:
        await client.fetch_slots()
    resource.prlimit(pid, resource.RLIMIT_FSIZE, original_limits)
    return f"pages still loaded; {await _measure_recovery(environment.simulation)}"


async def stall_client(environment: ScenarioEnvironment) -> str:
    """Stop one client reading its socket.

    It keeps pinging, so only the buffer limit can disconnect it.
    """
    campaign = environment.simulation.campaigns[0]
    stalled_client = environment.simulation.clients[campaign.players[0]]
    posting_client = environment.simulation.clients[campaign.players[1]]
    assert stalled_client.socket
    stalled_client.socket.transport.pause_reading()
    filler = "word " * 3900
    for post_count in range(MAX_UNREAD_POST_COUNT):
        if stalled_client.connection_count > 1:
            posted_mb = post_count * len(filler) / 2**20
            return f"cut off after {posted_mb:.0f} MB of posts, and caught up"
        await posting_client.run_command(
            "post.write", scene=campaign.scene_uid, text=f"{generate_marker()} {filler}"
        )
        await stalled_client.send_text("ping")
    raise RuntimeError("The server went on buffering for a client that does not read.")


async def measure_throughput(environment: ScenarioEnvironment) -> str:
    initial_count = len(environment.simulation.sent_commands)
    await asyncio.sleep(LOAD_DURATION_SECONDS)
    command_count = len(environment.simulation.sent_commands) - initial_count
    return f"{command_count / LOAD_DURATION_SECONDS:.0f} commands a second"


async def _measure_recovery(simulation: Simulation) -> str:
    """Wait until every client receives a response, and return a summary of the delay."""
    started_at = time.monotonic()
    await simulation.wait_for_responses()
    return f"all playing again after {time.monotonic() - started_at:.1f} s"


async def _wait_until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while not condition():
            await asyncio.sleep(0.1)
