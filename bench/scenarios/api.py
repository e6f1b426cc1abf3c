"""Measures each API read on a large campaign."""

from collections.abc import AsyncIterator

from bench.api_requests import build_api_requests
from bench.harness import Harness
from bench.metrics import Metric
from bench.scenarios.pages import measure_requests


def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    return measure_requests(harness, build_api_requests)
