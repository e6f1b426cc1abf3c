"""Pytest plugin that highlights skipped tests, and fails the run on any skip in CI."""

import os

import pytest


def list_skipped_reports(config):
    return config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped", [])


def pytest_sessionfinish(session):
    is_worker = hasattr(session.config, "workerinput")
    if os.environ.get("CI") and not is_worker and list_skipped_reports(session.config):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    if reports := list_skipped_reports(config):
        terminalreporter.section(f"{len(reports)} TESTS DID NOT RUN", "!", red=True, bold=True)
        for reason in sorted({report.longrepr[2] for report in reports}):
            terminalreporter.line(reason, red=True, bold=True)
