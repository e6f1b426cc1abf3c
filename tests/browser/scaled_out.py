"""Chromium against the full deployment: nginx with TLS, two processes, PostgreSQL and Redis.

`make test-hosting` runs it.
"""

import os
import re
import zipfile
from contextlib import ExitStack

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP_OPTIONS
from tests.browser.locators import get_bets, get_button, start_resolution, type_bet
from tests.hosting.test_deploy import build_nginx_process, create_certificate
from tooling.harness import factories, services
from tooling.harness.processes import find_free_port
from tooling.harness.temporary_site import TemporarySite


@pytest.fixture
def deployment(tmp_path):
    port = find_free_port()
    url = f"https://127.0.0.1:{port}"
    create_certificate(tmp_path)
    with (
        services.run_postgresql(durable=False) as postgresql,
        services.run_redis() as redis,
        TemporarySite(
            DATABASE_URL=postgresql.get_url(), REDIS_URL=redis.url, REGARD_URL=url
        ) as site,
    ):
        with build_nginx_process(tmp_path, port, [site.start_server(), site.start_server()]):
            yield site, url
        assert "Traceback" not in site.read_logs()


@pytest.fixture
def open_table(browser, deployment):
    _site, url = deployment
    errors = []

    def open_table(seat_session):
        context = browser.new_context(base_url=url, ignore_https_errors=True, **DESKTOP_OPTIONS)
        exit_stack.enter_context(context)
        cookie = {"name": settings.SESSION_COOKIE_NAME, "value": seat_session.session_key}
        context.add_cookies([cookie | {"url": url}])
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"/c/{seat_session.campaign_uid}/")
        expect(page.locator("body")).to_have_attribute("data-connection", "socket")
        return page

    with ExitStack() as exit_stack:
        yield open_table
    assert not errors


def test_resolution_export_and_import_behind_tls_proxy(deployment, open_table, tmp_path):
    site, _url = deployment
    [table] = site.run_in_django(factories.create_campaigns, 1)
    gm, player = open_table(table.gm), open_table(table.players[0])

    start_resolution(gm, "We are over by nightfall", "They catch us")
    type_bet(player, "Good boots")
    expect(get_bets(gm)).to_have_count(1)
    type_bet(gm, "Driving rain", side=1)
    get_button(gm, "Roll 1 against 1").click()
    get_button(gm, "Reveal all").click()
    expect(player.locator(".verdict")).to_be_visible()
    # The dice are random, and a tie has its own label.
    get_button(gm, re.compile("^Settle|Accept the Status quo")).click()
    expect(player.locator("#sides")).to_be_hidden()

    gm.goto(f"/c/{table.gm.campaign_uid}/export/")
    with gm.expect_download() as download:
        gm.get_by_role("link", name="Download the campaign").click()
    download.value.save_as(path := tmp_path / "campaign.zip")
    # Exceed nginx's body size limit, so that the chunks of one upload reach both processes.
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("Thumbs.db", os.urandom(28 * 1024 * 1024))

    gm.goto("/")
    gm.get_by_role("link", name="Import a campaign").click()
    gm.get_by_label("Choose files or a ZIP").set_input_files(path)
    gm.wait_for_url("**/people/", timeout=120_000)
    assert table.gm.campaign_uid not in gm.url
    gm.goto(gm.url.removesuffix("people/"))
    expect(gm.locator("#table-log")).to_contain_text("2 Bets")
