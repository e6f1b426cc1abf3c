"""Tests of real processes with temporary PostgreSQL, Redis and nginx: `make test-hosting`."""

import signal

import pytest

from tooling.harness import services


@pytest.fixture(scope="session")
def postgresql():
    with services.run_postgresql(durable=False) as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with services.run_redis() as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def enable_sigint():
    """A shell starts a background job with SIGINT ignored, and the servers would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
