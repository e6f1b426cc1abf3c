"""`make faults`: injects faults while simulated users play, and checks that no data is lost."""

import argparse
import asyncio
import sys
import traceback
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass

from tests.fault_injection import consistency, injectors
from tests.fault_injection.injectors import ScenarioEnvironment
from tests.fault_injection.simulation import Simulation
from tooling.harness import factories, services
from tooling.harness.temporary_site import TemporarySite

SCENARIO_TIMEOUT_SECONDS = 15 * 60


@dataclass(frozen=True)
class Scenario:
    inject_fault: Callable[[ScenarioEnvironment], Awaitable[str]]
    # Use PostgreSQL, Redis and two processes instead of SQLite and one process.
    scaled_out: bool = False
    campaign_count: int = 3
    # Whether the error "The site cannot save just now" is expected in this scenario.
    allows_save_errors: bool = False


SCENARIOS = {
    "kill": Scenario(injectors.kill_server_repeatedly),
    "one-of-two": Scenario(injectors.kill_first_server, scaled_out=True),
    "redis": Scenario(injectors.restart_redis, scaled_out=True),
    "postgresql": Scenario(injectors.restart_postgresql, scaled_out=True, allows_save_errors=True),
    "full-disk": Scenario(injectors.simulate_full_disk, allows_save_errors=True),
    "deaf-client": Scenario(injectors.stall_client, campaign_count=2),
    "crowd": Scenario(injectors.measure_throughput, campaign_count=50),
    "crowd-postgresql": Scenario(injectors.measure_throughput, scaled_out=True, campaign_count=50),
}


def run_scenario(scenario: Scenario) -> tuple[str, list[str]]:
    """Run `scenario`, and return its summary and its failures."""
    with ExitStack() as stack:
        settings = {"REGARD_RATE_SCALE": "1000"}
        postgresql = redis = None
        if scenario.scaled_out:
            postgresql = stack.enter_context(services.run_postgresql())
            redis = stack.enter_context(services.run_redis())
            settings |= {"DATABASE_URL": postgresql.get_url(), "REDIS_URL": redis.url}
        site = stack.enter_context(TemporarySite(**settings))
        campaigns = site.run_in_django(factories.create_campaigns, scenario.campaign_count)
        server_count = 2 if scenario.scaled_out else 1
        servers = [site.start_server() for _ in range(server_count)]
        simulation = Simulation(campaigns, [server.url for server in servers])
        environment = ScenarioEnvironment(site, servers, simulation, postgresql, redis)
        try:
            return asyncio.run(_inject_and_check(scenario, environment))
        except Exception:
            return "did not finish", [traceback.format_exc(), site.read_logs()[-3000:]]


async def _inject_and_check(
    scenario: Scenario, environment: ScenarioEnvironment
) -> tuple[str, list[str]]:
    async with asyncio.timeout(SCENARIO_TIMEOUT_SECONDS), environment.simulation as simulation:
        await simulation.wait_for_responses(3)
        summary = await scenario.inject_fault(environment)
        await simulation.wait_for_responses(3)
        await simulation.stop()
        failures = await consistency.find_failures(simulation, environment.site)
    has_retries = any(client.retry_messages for client in simulation.clients.values())
    if has_retries and not scenario.allows_save_errors:
        failures.append("A client received an unexpected retry response.")
    return f"{_format_counts(simulation)}; {summary}", failures


def _format_counts(simulation: Simulation) -> str:
    accepted = [command for command in simulation.sent_commands if consistency.is_accepted(command)]
    roll_count = sum(command.name == "roll.throw" for command in accepted)
    resent_count = sum(command.send_count > 1 for command in simulation.sent_commands)
    return f"{len(accepted)} acknowledged, {roll_count} rolls, {resent_count} sent again"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="TRIAL", help=f"of {', '.join(SCENARIOS)}")
    names = parser.parse_args().names or list(SCENARIOS)
    if unknown := set(names) - set(SCENARIOS):
        parser.error(f"there is no trial {unknown.pop()!r}: choose from {', '.join(SCENARIOS)}")
    failed = False
    for name in names:
        summary, failures = run_scenario(SCENARIOS[name])
        status = "FAILED" if failures else "passed"
        print(f"{name:<18}{status:<8}{summary}", *failures[:10], sep="\n    ", flush=True)
        failed |= bool(failures)
    return failed


if __name__ == "__main__":
    sys.exit(main())
