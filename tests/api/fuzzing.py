"""Runs schemathesis against a temporary site. `make test-api` collects this file."""

import os
import subprocess
import sys

import httpx
import tomli_w
from django.test import override_settings

from tooling.harness.temporary_site import TemporarySite

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
EXAMPLE_COUNT = 12
TIMEOUT_SECONDS = 400
COLLECTIONS_BY_PARAMETER = {
    "character": "characters",
    "scene": "scenes",
    "resolution": "resolutions",
    "page": "pages",
}


def create_demo():
    from accounts.models import User
    from regard_site import demo

    # A low-priority image worker can time out on a busy machine.
    with override_settings(RUN_JOBS_INLINE=True):
        return demo.create_demo_campaign(User.objects.create_user("greta", name="Greta")).uid


def build_config(api_url, campaign_uid, headers):
    """Use the demo's uids, so that requests get past the lookups."""
    parameters = {"campaign": campaign_uid}
    for name, collection in COLLECTIONS_BY_PARAMETER.items():
        url = f"{api_url}/campaigns/{campaign_uid}/{collection}?order=newest"
        listing = httpx.get(url, headers=headers).raise_for_status().json()
        uid = listing["items"][0]["uid"]
        parameters |= {f"path.{name}": uid, f"body.{name}": uid}
    return {"headers": headers, "parameters": parameters, "warnings": False}


def test_schemathesis_finds_no_server_error_or_schema_violation(tmp_path):
    with TemporarySite(REGARD_RATE_SCALE="10000") as site:
        campaign_uid = site.run_in_django(create_demo)
        secret = site.run_cli("create-token", campaign_uid, "Greta").stdout.strip()
        api_url = f"{site.start_server().url}/api/v1"
        config = build_config(api_url, campaign_uid, {"Authorization": f"Bearer {secret}"})
        (tmp_path / "schemathesis.toml").write_text(tomli_w.dumps(config))
        options = {
            "--url": api_url,
            "--seed": os.environ.get("API_FUZZING_SEED", "1"),
            "--checks": ",".join(CHECKS),
            "--phases": "fuzzing",
            "--mode": "all",
            "--max-examples": EXAMPLE_COUNT,
            "--generation-database": "none",
            # The stream never ends, and a finished campaign would reject every later command.
            "--exclude-path-regex": r"/events/stream$|/campaign\.finish$",
        }
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api_url}/openapi.json"]
        command += [f"{name}={value}" for name, value in options.items()]

        result = subprocess.run(command, cwd=tmp_path, timeout=TIMEOUT_SECONDS)

        assert "Traceback" not in site.read_logs()
        assert result.returncode == 0
