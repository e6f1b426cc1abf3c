"""`compose.yaml` and the Dockerfile, as far as they can be checked without a Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys

from regard_site.settings import environment
from tests.hosting.test_deploy import ROOT
from tooling.harness.services import find_executable
from tooling.harness.temporary_site import TemporarySite

DOCKERFILE = (ROOT / "Dockerfile").read_text()
REQUIRED_SETTINGS = {"REGARD_URL": "https://regard.example.org", "POSTGRES_PASSWORD": "abc123"}


def resolve_regard_service(directory, **settings):
    shutil.copy(ROOT / "compose.yaml", directory)
    lines = [f"{name}={value}\n" for name, value in (settings | REQUIRED_SETTINGS).items()]
    (directory / ".env").write_text("".join(lines))
    command = [find_executable("docker-compose"), "config", "--format", "json"]
    output = subprocess.check_output(command, cwd=directory, env={"HOME": str(directory)})
    return json.loads(output)["services"]["regard"]


def test_compose_defaults_match_dockerfile(tmp_path):
    service = resolve_regard_service(tmp_path)
    names = {*service["environment"], *re.findall(r"REGARD_\w+", DOCKERFILE)}
    assert names - environment.known_variable_names == {"POSTGRES_PASSWORD"}
    [port], [volume] = service["ports"], service["volumes"]
    assert f"EXPOSE {port['target']}" in DOCKERFILE
    assert f"REGARD_DATA_DIR={volume['target']} " in DOCKERFILE


def test_compose_passes_every_setting_except_those_of_its_own_services(tmp_path):
    settings = dict.fromkeys(environment.known_variable_names - {"REGARD_URL"}, "8123")

    service = resolve_regard_service(tmp_path, **settings)

    overridden_names = {name for name in settings if service["environment"].get(name) != "8123"}
    assert overridden_names == {"DATABASE_URL", "REDIS_URL", "REGARD_DATA_DIR", "REGARD_HOST"}
    [port] = service["ports"]
    assert (port["published"], port["target"]) == ("8123", 8123)


def test_dockerfile_health_check_follows_configured_port():
    _python, *arguments = json.loads(re.search(r"^HEALTHCHECK .* CMD (.+)", DOCKERFILE, re.M)[1])
    with TemporarySite(REGARD_URL="https://regard.example.org") as site:
        server = site.start_server()
        variables = site.environment | {"REGARD_PORT": str(server.port)}

        def run_health_check():
            command = [sys.executable, *arguments]
            return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True).returncode

        assert run_health_check() == os.EX_OK
        server.stop()
        assert run_health_check() == 1
