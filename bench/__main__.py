import argparse
import asyncio
import gc
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Sequence
from importlib import import_module

import django

from tooling.harness.temporary_site import EXCLUDED_ENV_PREFIXES

SCENARIOS: tuple[str, ...] = (
    "crowd",
    "table",
    "processes",
    "odds",
    "browser",
    "pages",
    "api",
    "transfer",
    "jobs",
    "notes",
    "long_page",
)
# These add data or settings to the shared campaigns, so they run last, in this order.
SCENARIOS += ("features", "streams", "notifications")
ALL_SCENARIOS = (*SCENARIOS, "soak")


def main() -> int:
    parser = argparse.ArgumentParser("python -m bench", description="See docs/performance.md.")
    scenario_names = ", ".join(ALL_SCENARIOS)
    parser.add_argument(
        "scenarios", nargs="*", help=f"some of: {scenario_names} (default: all but soak)"
    )
    parser.add_argument("--seed", type=int, default=1, help="(default: %(default)s)")
    parser.add_argument(
        "--compare", action="store_true", help="also run the transfer jobs with release 0.1.0"
    )
    parser.add_argument("--soak-minutes", type=float, default=20, help="(default: %(default)s)")
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - set(ALL_SCENARIOS):
        parser.error(f"{unknown.pop()} is not one of {scenario_names}")
    # Convert SIGTERM to SIGINT, so that cleanup stops the servers.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    _, max_open_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_open_files, max_open_files))
    with tempfile.TemporaryDirectory(prefix="regard-bench-") as data_directory:
        set_up_django(data_directory)
        start_time = time.monotonic()
        load = os.getloadavg()[0]
        print(f"Seed {arguments.seed}, {os.cpu_count()} cores, load average {load:.2f}")
        scenarios = sorted(arguments.scenarios, key=ALL_SCENARIOS.index) or SCENARIOS
        failures = asyncio.run(
            run_scenarios(scenarios, arguments.seed, arguments.compare, arguments.soak_minutes)
        )
    print(f"{time.monotonic() - start_time:.0f} s, load average {os.getloadavg()[0]:.2f}")
    print(*failures or ["Every target is met."], sep="\n")
    return bool(failures)


def set_up_django(data_directory: str) -> None:
    """This process only imports the models; each site has a worker for its own database."""
    for name in [name for name in os.environ if name.startswith(EXCLUDED_ENV_PREFIXES)]:
        del os.environ[name]
    os.environ.update(REGARD_DATA_DIR=data_directory, DJANGO_SETTINGS_MODULE="regard_site.settings")
    django.setup()


async def run_scenarios(
    scenarios: Sequence[str], seed: int, compares_with_release: bool, soak_minutes: float
) -> list[str]:
    from bench.generator.campaign_factory import LARGE_SEASON_COUNT, TYPICAL_SEASON_COUNT
    from bench.harness import open_harness

    # Garbage collection pauses in the client would count as server latency.
    gc.disable()
    failures = []
    campaign_sizes = (TYPICAL_SEASON_COUNT, LARGE_SEASON_COUNT) if scenarios is SCENARIOS else ()
    async with open_harness(seed, campaign_sizes, compares_with_release, soak_minutes) as harness:
        for scenario in scenarios:
            try:
                module = import_module(f"bench.scenarios.{scenario}")
                async for metric in module.run_scenario(harness):
                    print(metric, flush=True)
                    if metric.has_failed_check:
                        failures.append(f"Missed: {metric.label}")
            except Exception:
                traceback.print_exc()
                failures.append(f"Not measured: {scenario}")
            gc.collect()
    return failures


if __name__ == "__main__":
    sys.exit(main())
