"""Chromium on a site whose REGARD_URL has a path, behind `deploy/nginx.conf`."""

import html
import re
import zipfile
from urllib.parse import urljoin, urlsplit

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.hosting.test_deploy import build_nginx_process, create_certificate
from tooling.harness.chromium import find_chromium
from tooling.harness.processes import TIMEOUT_SECONDS, find_free_port
from tooling.harness.temporary_site import TemporarySite

PREFIX = "/games/regard/"
# Any attribute whose value is a path of two segments or more, and any link to the root.
PATH_PATTERN = re.compile(r'\s([\w-]+)="(/[^"/]+/[^"]*|/)"')
UID_PATTERN = re.compile(r"\b[a-z2-9]{10}\b|\d+")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    directory, port = tmp_path_factory.mktemp("nginx"), find_free_port()
    url = f"https://127.0.0.1:{port}{PREFIX}"
    with TemporarySite(REGARD_URL=url) as site:
        site.tls = create_certificate(directory)
        site.url, site.server = url, site.start_server()
        nginx = build_nginx_process(directory, port, [site.server, site.server])
        config_path = directory / "nginx.conf"
        # nginx then answers 404 outside the prefix.
        config = config_path.read_text().replace("location / {", f"location {PREFIX} {{")
        config_path.write_text(config)
        site.enter_context(nginx)
        yield site
        assert "Traceback" not in site.read_logs()


@pytest.fixture(scope="module")
def page(site):
    """The table of the demo's GM, who came by a link from a command that has no REGARD_URL."""
    gm_link = re.search(r"GM: (\S+)", site.run_cli("demo", REGARD_URL="").stdout)[1]
    arguments = ["--ignore-certificate-errors", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=arguments)
        page = browser.new_page(ignore_https_errors=True, locale="en")
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        failures = []
        page.on("response", lambda response: response.status >= 400 and failures.append(response))
        page.on("pageerror", failures.append)
        # Another Django site at the root of the host name.
        page.context.add_cookies(
            [{"name": "sessionid", "value": "other", "domain": "127.0.0.1", "path": "/"}]
        )
        page.goto(gm_link)
        page.get_by_role("button", name="Sit down as").click()
        page.wait_for_selector("body[data-connection=socket]")
        site.table_url = page.url
        yield page
        assert not failures


def test_links_and_resources_stay_under_prefix(site, page):
    """Request one URL of each shape that the table links to, directly or not."""
    pending_urls, seen_shapes = [site.table_url], set()
    while pending_urls:
        response = page.request.get(pending_urls.pop(), timeout=TIMEOUT_SECONDS * 1000)
        assert response.ok, response.url
        if "text/html" not in response.headers["content-type"]:
            continue
        for attribute, value in PATH_PATTERN.findall(response.text()):
            assert value.startswith(PREFIX), (response.url, attribute, value)
            shape = UID_PATTERN.sub("*", urlsplit(value).path)
            is_download = re.search(r"/export/\w|/book", shape)
            if attribute in ("href", "src") and shape not in seen_shapes and not is_download:
                seen_shapes.add(shape)
                pending_urls.append(urljoin(site.url, html.unescape(value)))
    expected_paths = ("inbox/", "c/*/journal/", "c/*/images/*.webp", "c/*/export/")
    assert {PREFIX + path for path in expected_paths} <= seen_shapes


def test_cookies_manifest_and_service_worker_are_scoped_to_prefix(site, page):
    cookie_paths = {cookie["name"]: cookie["path"] for cookie in page.context.cookies()}
    assert cookie_paths.pop("sessionid") == "/"
    assert set(cookie_paths.values()) == {PREFIX}
    manifest_url = page.locator("link[rel=manifest]").evaluate("(link) => link.href")
    manifest = page.request.get(manifest_url).json()
    assert urljoin(manifest_url, manifest["start_url"]) == site.url
    assert page.request.get(urljoin(manifest_url, manifest["icons"][0]["src"])).ok
    worker_url = page.locator("[data-worker-url]").get_attribute("data-worker-url")
    register_script = "async (url) => (await navigator.serviceWorker.register(url)).scope"
    assert page.evaluate(register_script, worker_url) == site.url


def test_live_updates_invitations_and_view_as_use_prefix(site, page):
    page.goto(f"{site.table_url}people/")
    page.wait_for_selector("body[data-connection=socket]")
    page.get_by_role("button", name="Create an invitation link").click()
    invitation = page.get_by_label("Link", exact=True).input_value()
    assert invitation.startswith(f"{site.url}join/")

    page.goto(urljoin(site.url, page.locator('#seats a[href*="as="]').first.get_attribute("href")))
    page.wait_for_selector("body[data-connection=socket]")
    journal_href = re.compile(rf"^{PREFIX}c/\w+/journal/\?as=")
    expect(page.get_by_role("link", name="Journal").first).to_have_attribute("href", journal_href)


def test_overlay_connects_under_prefix(site, page):
    page.goto(f"{site.table_url}streaming/")
    overlay_url = page.get_by_label("Link", exact=True).input_value()
    assert overlay_url.startswith(f"{site.url}overlay/")
    with page.expect_websocket() as websocket:
        page.goto(overlay_url)
    assert websocket.value.url.startswith(site.url.replace("https", "wss"))
    page.wait_for_selector("body[data-connection=socket]", state="attached")


def test_export_downloads_and_holds_no_prefix(site, page):
    page.goto(f"{site.table_url}export/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the campaign").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        content = b"".join(archive.read(name) for name in archive.namelist())
    assert b"image:" in content
    assert PREFIX.encode() not in content


def test_server_accepts_stripped_prefix_and_ignores_root_path_header(site):
    headers = {"Daphne-Root-Path": "/intruder"}
    with httpx.Client(base_url=site.server.url, headers=headers, trust_env=False) as client:
        assert client.get("/healthz").status_code == 200
        assert client.get("/inbox/").headers["Location"].startswith(f"{PREFIX}sign-in/")
        assert client.get(PREFIX.rstrip("/")).headers["Location"] == PREFIX


def test_api_serves_document_and_problems_under_prefix(site):
    with httpx.Client(base_url=f"{site.url}api/v1/", verify=site.tls, trust_env=False) as client:
        document = client.get("openapi.json", timeout=TIMEOUT_SECONDS).raise_for_status().json()
        [server] = document["servers"]
        assert server["url"] == f"{PREFIX}api/v1"
        for path, status_code in (("campaigns/abcdefghij/", 401), ("unknown", 404)):
            response = client.get(path)
            assert response.status_code == status_code
            assert response.headers["Content-Type"] == "application/problem+json"
