"""WebSocket resource limits, tested against a real server process."""

import asyncio
import json

import pytest
from websockets.exceptions import ConnectionClosed

from tooling.harness import factories
from tooling.harness.live_client import LiveClient
from tooling.harness.temporary_site import TemporarySite

pytestmark = pytest.mark.xdist_group("sockets")


@pytest.fixture(scope="module")
def create_tab():
    with TemporarySite() as site:
        [table] = site.run_in_django(factories.create_campaigns, 1)
        url = site.start_server().url
        yield lambda: LiveClient(table.gm, [url])
        assert "Traceback" not in site.read_logs()


def test_socket_closes_on_oversized_frame_header(create_tab):
    async def send_frame_header():
        async with create_tab() as open_tab, open_tab.open_socket() as socket:
            oversized_frame_header = b"\x81\xff" + (2 * 2**20).to_bytes(8) + b"mask"
            socket.transport.write(oversized_frame_header)
            with pytest.raises(ConnectionClosed):
                await asyncio.wait_for(socket.recv(), 15)

    asyncio.run(send_frame_header())


def test_socket_answers_every_command_in_burst(create_tab):
    async def send_burst():
        async with create_tab() as gm:
            text = "word " * 2000
            posts = [gm.run_command("post.write", text=f"{number} {text}") for number in range(40)]
            assert all("uid" in response for response in await asyncio.gather(*posts))
            assert gm.connection_count == 1

    asyncio.run(send_burst())


def test_invalid_message_closes_only_its_socket(create_tab):
    async def send_invalid_messages():
        async with create_tab() as gm:
            for invalid_message in ["{", json.dumps({"say": "sing"}), b"\0"]:
                async with gm.open_socket() as socket:
                    await socket.send(invalid_message)
                    await asyncio.wait_for(socket.wait_closed(), 15)
            assert "uid" in await gm.run_command("post.write", text="Still here.")
            assert gm.connection_count == 1

    asyncio.run(send_invalid_messages())
