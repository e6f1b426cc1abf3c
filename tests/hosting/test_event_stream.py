"""The API's event stream, on a real server behind `deploy/nginx.conf`."""

import json
from contextlib import ExitStack
from pathlib import Path

import httpx

from api.streaming import MAX_STREAMS_PER_SEAT
from campaigns.commands import execute_command
from tests.api.helpers import assert_problem
from tests.hosting.test_deploy import build_nginx_process, create_certificate
from tooling.harness import factories
from tooling.harness.processes import find_free_port
from tooling.harness.temporary_site import TemporarySite


def open_stream(stack, client, headers=None):
    """Return the stream's lines, and its initial id."""
    response = stack.enter_context(client.stream("GET", "events/stream", headers=headers))
    assert response.headers["Content-Type"].startswith("text/event-stream")
    lines = (line for line in response.iter_lines() if line and not line.startswith(":"))
    return lines, next(lines).removeprefix("id: ")


def read_event(lines):
    event_id, event = next(lines), json.loads(next(lines).removeprefix("data: "))
    assert event_id == f"id: {event['cursor']}"
    return event


def send_command(client, name, **fields):
    client.post(f"commands/{name}", json=fields).raise_for_status()


def count_threads(server):
    return len(list(Path(f"/proc/{server.process.pid}/task").iterdir()))


def test_stream_is_unbuffered_resumable_threadless_and_ends_with_access(tmp_path):
    port, tls = find_free_port(), create_certificate(tmp_path)
    url = f"https://127.0.0.1:{port}"
    with TemporarySite(REGARD_URL=url) as site, ExitStack() as stack:
        [table] = site.run_in_django(factories.create_campaigns, 1)
        server = site.start_server()
        stack.enter_context(build_nginx_process(tmp_path, port, [server, server]))

        def create_client(seat_name):
            secret = site.run_cli("create-token", table.gm.campaign_uid, seat_name).stdout.strip()
            client = httpx.Client(
                base_url=f"{url}/api/v1/campaigns/{table.gm.campaign_uid}/",
                headers={"Authorization": f"Bearer {secret}"},
                verify=tls,
                timeout=30,
            )
            return stack.enter_context(client)

        gm, player = create_client("GM"), create_client("Player 0")
        lines, initial_id = open_stream(stack, player)
        send_command(
            gm, "post.write", text="Psst.", voice="whisper", to=[table.players[1].seat_uid]
        )
        send_command(gm, "post.write", text="A horn.")
        event = read_event(lines)
        assert event["text"] == "A horn."
        send_command(gm, "post.write", text="A drum.")
        assert read_event(lines)["text"] == "A drum."
        assert "Psst." in gm.get("events").text

        for event_id, expected_text in ((initial_id, "A horn."), (event["cursor"], "A drum.")):
            resumed_lines, _id = open_stream(stack, player, {"Last-Event-ID": event_id})
            assert read_event(resumed_lines)["text"] == expected_text
        assert_problem(player.get("events/stream", headers={"Last-Event-ID": "7"}), 422)

        thread_count = count_threads(server)
        with ExitStack() as gm_stack:
            gm_streams = [open_stream(gm_stack, gm) for _ in range(MAX_STREAMS_PER_SEAT)]
            assert count_threads(server) < thread_count + len(gm_streams) // 2
            assert_problem(gm.get("events/stream"), 429)

        removal = {"seat": table.players[0].seat_uid}
        site.run_in_django(
            execute_command, table.gm.campaign_uid, table.gm.seat_uid, "seat.remove", removal
        )
        assert list(lines) == []
        assert_problem(player.get("events/stream"), 401)
        # The closed streams no longer count.
        assert open_stream(stack, gm)
        assert_problem(gm.post("commands/post.write", content=b" " * 5_000_000), 413)
        assert "Traceback" not in site.read_logs()
