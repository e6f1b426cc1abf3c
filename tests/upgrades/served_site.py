"""A running site, and HTTP clients for it."""

import secrets
from urllib.parse import urlsplit

import httpx

from tests.upgrades.databases import read_site_tables
from tooling.harness.processes import TIMEOUT_SECONDS


class ServedSite:
    def __init__(self, site, campaign_uid):
        self.site = site
        self.campaign_uid = campaign_uid
        self.campaign_path = f"/c/{campaign_uid}/"
        self.url = site.start_server().url
        # Read before any test writes, so that the tests can run in any order.
        self.initial_tables = read_site_tables(site)

    def create_client(self, session_key=None):
        client = httpx.Client(
            base_url=self.url,
            cookies={"sessionid": session_key} if session_key else {},
            follow_redirects=True,
            # Without TLS it is unused, and the default would load all CA certificates.
            verify=False,
            trust_env=False,
            timeout=TIMEOUT_SECONDS,
        )
        return self.site.enter_context(client)

    def fetch_campaign_page(self, client, path=""):
        """Return the text of `path`, and fail on a redirect to the sign-in page."""
        response = client.get(self.campaign_path + path, follow_redirects=False)
        return response.raise_for_status().text

    def run_command(self, client, name, **fields):
        self.fetch_campaign_page(client)
        headers = {"Command-Id": secrets.token_hex(14), "X-CSRFToken": client.cookies["csrftoken"]}
        response = client.post(f"{self.campaign_path}do/{name}", data=fields, headers=headers)
        answer = response.raise_for_status().json()["answer"]
        assert answer.keys().isdisjoint({"refused", "retry"}), answer


class ImportedSite(ServedSite):
    def __init__(self, site, campaign_uid, gm_seat_url):
        # Exported before the GM claims the seat, which adds an event.
        self.export_path = site.directory / "export.zip"
        run_cli(site, "export", campaign_uid, self.export_path)
        super().__init__(site, campaign_uid)
        self.gm_client = self.create_client()
        submit_form(self.gm_client, urlsplit(gm_seat_url).path)


def run_cli(site, *arguments):
    result = site.run_cli(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def submit_form(client, path, **fields):
    client.get(path).raise_for_status()
    data = fields | {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
    return client.post(path, data=data).raise_for_status()
