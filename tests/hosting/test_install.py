"""Tests of the package installed in a new virtual environment, without access to the checkout."""

import asyncio
import re
import shlex
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tooling.harness.factories import SeatSession
from tooling.harness.live_client import LiveClient
from tooling.harness.temporary_site import TemporarySite

ROOT = Path(__file__).parents[2]


def run_process(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr


def install_from_wheel(directory):
    run_process(
        sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", directory, cwd=ROOT
    )
    run_process(sys.executable, "-m", "venv", directory / "venv")
    # Use the package's declared dependencies: the lock file would hide a missing one.
    run_process(directory / "venv/bin/pip", "install", "--no-compile", *directory.glob("*.whl"))


def install_from_git(directory):
    """Run the Dockerfile's build steps, with this repository's latest commit as the source."""
    build_stage = (ROOT / "Dockerfile").read_text().split("\nFROM")[0]
    for step in re.findall(
        r"^RUN (.+)", build_stage.replace("/opt/regard", f"{directory}/venv"), re.M
    ):
        replacements = {"python": sys.executable, ".": f"git+{ROOT.as_uri()}"}
        run_process(*(replacements.get(word, word) for word in shlex.split(step)), cwd=ROOT)


@pytest.fixture(scope="module", params=[install_from_wheel, install_from_git])
def installed_site(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("install")
    request.param(directory)
    with TemporarySite([str(directory / "venv/bin/regard")]) as site:
        url = site.start_server().url
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
            yield site, url, http


def test_installed_site_serves_static_assets(installed_site):
    _site, _url, http = installed_site
    assets = re.findall(r'"(/static/[^"#]+)', http.get("/").text)
    assert {".css", ".js"} <= {Path(asset).suffix for asset in assets}
    for asset in assets:
        assert http.get(asset).status_code == 200, asset


def test_installed_site_serves_french_translation(installed_site):
    _site, _url, http = installed_site
    page = http.get("/sign-in/", headers={"Accept-Language": "fr"}).text
    assert '<html lang="fr"' in page
    assert ">Se connecter</h1>" in page


def test_installed_demo_accepts_websocket_commands(installed_site):
    site, url, http = installed_site
    result = site.run_cli("demo")
    assert result.returncode == 0, result.stderr
    campaign_uid = re.search(r"Campaign: (\w+)", result.stdout)[1]
    link = re.search(r"GM: (\S+)", result.stdout)[1]
    http.get(link)
    http.post(link, headers={"X-CSRFToken": http.cookies["csrftoken"]})

    async def write_post():
        async with LiveClient(
            SeatSession(campaign_uid, "", http.cookies["sessionid"]), [url]
        ) as gm:
            assert "refused" not in await gm.run_command(
                "post.write", text="Installed.", voice="aside"
            )
            assert gm.render_slots() == await gm.fetch_slots()

    asyncio.run(write_post())
    assert "Traceback" not in site.read_logs()
