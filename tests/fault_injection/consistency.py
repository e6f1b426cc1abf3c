"""Checks that acknowledged commands match the database and each client's page after a fault."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tests.fault_injection.simulation import Simulation
from tooling.harness.live_client import LiveClient, SentCommand
from tooling.harness.temporary_site import TemporarySite

PAGE_SYNC_TIMEOUT_SECONDS = 20

_MARKER_PATTERN = re.compile(r"mark[0-9a-f]{16}")
_SERVER_ERROR_PATTERN = re.compile(r"went wrong on the server|locked", re.IGNORECASE)


@dataclass(frozen=True)
class DatabaseState:
    command_ids: set[str]
    marker_counts: Counter[str]
    # Both are counted by resolution uid.
    roll_counts: Counter[str]
    event_counts: dict[str, Counter[str]]
    unsettled_count: int


def load_database_state() -> DatabaseState:
    """Run this through `TemporarySite.run_in_django`."""
    from campaigns.models import Event
    from resolution.models import Bet, Resolution, Roll
    from sheets.models import SheetVersion

    sheets = {
        version.character_id: version.document for version in SheetVersion.objects.order_by("pk")
    }
    texts = [
        *Bet.objects.values_list("wording", flat=True),
        *Resolution.objects.values_list("focus", flat=True),
        *Event.objects.filter(kind__startswith="post.").values_list("text", flat=True),
        *map(str, sheets.values()),
    ]
    events = Event.objects.values_list("resolution", flat=True)
    return DatabaseState(
        command_ids=set(map(str, Event.objects.values_list("command", flat=True))),
        marker_counts=Counter(_MARKER_PATTERN.findall(" ".join(texts))),
        roll_counts=Counter(Roll.objects.values_list("resolution__uid", flat=True)),
        event_counts={
            kind: Counter(events.filter(kind=kind)) for kind in ("roll.thrown", "roll.decided")
        },
        unsettled_count=Resolution.objects.filter(settled_at=None).count(),
    )


def is_accepted(command: SentCommand) -> bool:
    return "refused" not in command.response.result()


async def find_failures(simulation: Simulation, site: TemporarySite) -> list[str]:
    database_state = await asyncio.to_thread(site.run_in_django, load_database_state)
    failures = [
        *find_command_failures(simulation.sent_commands, database_state),
        *find_roll_failures(simulation.sent_commands, database_state),
    ]
    if "database is locked" in site.read_logs():
        failures.append("A server logged that the database is locked.")
    deadline = time.monotonic() + PAGE_SYNC_TIMEOUT_SECONDS
    for client in simulation.clients.values():
        if not await _wait_for_page_sync(client, deadline):
            seat_uid = client.seat_session.seat_uid
            failures.append(f"The page of seat {seat_uid} differs from a fresh load.")
    return failures


def find_command_failures(
    sent_commands: list[SentCommand], database_state: DatabaseState
) -> Iterator[str]:
    for command in sent_commands:
        expected_count = int(is_accepted(command))
        markers = _MARKER_PATTERN.findall(str(command.fields))
        stored_counts = [database_state.marker_counts[marker] for marker in markers]
        stored_counts.append(int(command.id in database_state.command_ids))
        if any(count != expected_count for count in stored_counts):
            yield f"{command.name} {command.id} is not stored {expected_count} time(s)."
        error_message = command.response.result().get("refused", "")
        if _SERVER_ERROR_PATTERN.search(error_message):
            yield f"{command.name} was answered: {error_message}"


def find_roll_failures(
    sent_commands: list[SentCommand], database_state: DatabaseState
) -> Iterator[str]:
    throws = [
        command
        for command in sent_commands
        if command.name == "roll.throw" and is_accepted(command)
    ]
    throw_counts = Counter(command.fields["resolution"] for command in throws)
    if set(throw_counts.values()) != {1}:
        yield "A resolution was rolled twice, or none was rolled."
    stored_counts = {"stored rolls": database_state.roll_counts, **database_state.event_counts}
    for name, counts in stored_counts.items():
        if counts != throw_counts:
            yield f"The acknowledged rolls differ from the {name}."
    if database_state.unsettled_count:
        yield f"{database_state.unsettled_count} resolution(s) could not be played to the end."


async def _wait_for_page_sync(client: LiveClient, deadline: float) -> bool:
    while await client.fetch_slots() != client.render_slots():
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(0.5)
    return True
