import asyncio
from types import SimpleNamespace

import httpx
import pytest

from tests.hosting import worker_jobs
from tests.notifications.mock_discord import MockDiscordServer
from tests.notifications.mock_push import MockPushService
from tooling.harness import factories
from tooling.harness.live_client import LiveClient
from tooling.harness.processes import find_free_port, wait_until
from tooling.harness.services import RedisServer
from tooling.harness.temporary_site import TemporarySite


@pytest.fixture(scope="module")
def cluster(postgresql, redis):
    discord = MockDiscordServer()
    settings = {"DATABASE_URL": postgresql.create_database(), "REDIS_URL": redis.url}
    with (
        MockPushService() as push_service,
        TemporarySite(
            **settings,
            REGARD_WEBHOOK_ORIGINS=discord.origin,
            REGARD_PUSH_ORIGINS=push_service.origin,
        ) as site,
    ):
        site.callback(discord.stop_server)
        urls = [site.start_server().url, site.start_server().url]
        yield SimpleNamespace(site=site, urls=urls, discord=discord, push_service=push_service)


@pytest.fixture
def run_scenario(cluster):
    """Return a decorator that runs `run_steps(table, gm, player)`, with `gm` and `player` on
    different processes.
    """

    async def connect_and_run(run_steps, table):
        async with (
            LiveClient(table.gm, cluster.urls[:1]) as gm,
            LiveClient(table.players[0], cluster.urls[1:]) as player,
        ):
            await run_steps(table, gm, player)

    return lambda run_steps: asyncio.run(
        connect_and_run(run_steps, *cluster.site.run_in_django(factories.create_campaigns, 1))
    )


def test_post_is_delivered_across_processes(run_scenario):
    @run_scenario
    async def run_steps(table, gm, player):
        await gm.run_command("post.write", text="A horn sounds.", scene=table.scene_uid)
        await player.wait_until(lambda: player.has_text("A horn sounds."))
        assert player.render_slots() == await player.fetch_slots()


def test_presence_is_shared_across_processes(run_scenario, cluster):
    @run_scenario
    async def run_steps(table, gm, player):
        second_player = table.players[1]
        async with LiveClient(second_player, cluster.urls[1:]):
            await gm.wait_until(lambda: len(gm.online_seat_uids) == 3)
        await gm.wait_until(lambda: len(gm.online_seat_uids) == 2)
        assert set(gm.online_seat_uids) == {table.gm.seat_uid, player.seat_session.seat_uid}


def test_remove_seat_closes_socket_in_other_process(run_scenario):
    @run_scenario
    async def run_steps(table, gm, player):
        await gm.run_command("seat.remove", seat=player.seat_session.seat_uid)
        await player.wait_until(lambda: not player.socket)
        async with player.create_http_client() as http:
            assert (await http.get(player.path)).status_code == 404


def test_sign_out_closes_socket_in_other_process(run_scenario, cluster):
    @run_scenario
    async def run_steps(table, gm, player):
        token = "a" * 32
        headers = {"Cookie": f"{player.headers['Cookie']}; csrftoken={token}", "X-CSRFToken": token}
        async with gm.create_http_client() as http:
            assert (await http.post("/sign-out/", headers=headers)).status_code == 302
        await player.wait_until(lambda: not player.socket)
        assert gm.socket


def test_suspension_closes_socket_when_message_is_lost(run_scenario, cluster):
    @run_scenario
    async def run_steps(table, gm, player):
        cluster.site.run_in_django(
            worker_jobs.suspend_without_notification, player.seat_session.seat_uid
        )
        await player.wait_until(lambda: not player.socket)
        assert gm.connection_count == 1


def test_rate_limit_is_shared_across_processes(cluster):
    token = "a" * 32
    headers = {"Cookie": f"csrftoken={token}", "X-CSRFToken": token}
    with httpx.Client(headers=headers, trust_env=False, timeout=60) as http:
        statuses = [http.post(f"{url}/sign-in/").status_code for url in cluster.urls * 11]
    assert statuses == [200] * 20 + [429] * 2


def test_webhook_message_is_sent_once_with_two_processes(run_scenario, cluster):
    titles = [f"Scene {number:02}" for number in range(20)]

    @run_scenario
    async def run_steps(table, gm, player):
        await gm.run_command("discord.save", address=cluster.discord.webhook_url, scenes="on")
        async with LiveClient(table.gm, cluster.urls[1:]) as second_tab:
            for tab, title in zip([gm, second_tab] * 10, titles, strict=True):
                await tab.run_command("scene.create", title=title, live="on")

    wait_until(
        lambda: cluster.site.run_in_django(worker_jobs.is_outbox_empty), "the outbox to empty"
    )
    _greeting, *posts = cluster.discord.contents
    assert [title in post for title, post in zip(titles, posts, strict=True)] == [True] * 20


def test_push_is_sent_once_with_two_processes(run_scenario, cluster):
    @run_scenario
    async def run_steps(table, gm, player):
        token = "a" * 32
        headers = {"Cookie": f"{player.headers['Cookie']}; csrftoken={token}", "X-CSRFToken": token}
        async with gm.create_http_client() as first, player.create_http_client() as second:
            server_key = (await first.get("/push/subscription/")).json()["key"]
            fields = cluster.push_service.create_subscription(server_key).build_form_fields()
            response = await second.post("/push/subscription/", data=fields, headers=headers)
            response.raise_for_status()
        frames = []
        player.on_frame = frames.append
        await gm.run_command("post.write", text="@[Player 0]", scene=table.scene_uid)
        await player.wait_until(lambda: any(frame.get("gesture") == "inbox" for frame in frames))

    wait_until(
        lambda: cluster.site.run_in_django(worker_jobs.is_outbox_empty), "the outbox to empty"
    )
    [subscription] = cluster.push_service.subscriptions_by_path.values()
    assert subscription.pop_titles() == ["GM mentions you"]


def test_serve_rejects_server_without_redis_while_cluster_runs(cluster):
    result = cluster.site.run_cli("serve", "--port", find_free_port(), REDIS_URL="")
    assert result.returncode == 1
    assert "set REDIS_URL" in result.stderr


def test_serve_rejects_second_server_on_same_database_without_redis(postgresql):
    url = postgresql.create_database()
    with TemporarySite(DATABASE_URL=url) as first, TemporarySite(DATABASE_URL=url) as second:
        server = first.start_server()
        assert "set REDIS_URL" in second.run_cli("serve", "--port", find_free_port()).stderr
        server.kill()
        assert second.start_server().is_ready()


def test_serve_reports_wrong_database_password_without_printing_it(postgresql):
    with TemporarySite(
        DATABASE_URL=postgresql.get_url().replace(postgresql.password, "hunter2")
    ) as site:
        stderr = site.run_cli("serve", "--port", find_free_port()).stderr
    assert "DATABASE_URL" in stderr
    assert "password authentication failed" in stderr
    assert "hunter2" not in stderr


def test_serve_reports_unavailable_redis(tmp_path):
    with RedisServer(tmp_path) as stopped_redis:
        pass
    with TemporarySite(REDIS_URL=stopped_redis.url) as site:
        assert (
            "REDIS_URL does not answer" in site.run_cli("serve", "--port", find_free_port()).stderr
        )
