"""Runs the state machine. The Makefile's `test-confidentiality` sets these variables."""

import logging
import math
import os

import pytest

from tests.confidentiality.machine import SEQUENCE_STEP_COUNT, run_sequence
from tests.confidentiality.report import Report

STEP_COUNT = int(os.environ.get("CONFIDENTIALITY_STEPS", 2 * SEQUENCE_STEP_COUNT))
# The seed of the first sequence. Each later sequence has the next integer.
FIRST_SEED = int(os.environ.get("CONFIDENTIALITY_SEED", "1"))
PROCESS_COUNT = int(os.environ.get("CONFIDENTIALITY_PROCESSES", "1"))
KEEPS_GOING = bool(os.environ.get("CONFIDENTIALITY_KEEP_GOING"))
# From this many steps in a process, every command must be accepted at least once.
MIN_COMPLETE_STEP_COUNT = 10_000

pytestmark = pytest.mark.usefixtures("machine_environment")


@pytest.mark.parametrize("process_index", range(PROCESS_COUNT))
def test_markers_reach_allowed_viewers_only_after_any_commands(caplog, process_index):
    seeds = range(FIRST_SEED, FIRST_SEED + math.ceil(STEP_COUNT / SEQUENCE_STEP_COUNT))
    report = Report(keeps_going=KEEPS_GOING)

    try:
        for seed in seeds[process_index::PROCESS_COUNT]:
            run_sequence(seed, report)
            # The product logs an exception in a command or a live page, instead of raising it.
            errors = [record for record in caplog.records if record.levelno >= logging.ERROR]
            assert not errors, f"sequence {seed} logged an error"
    finally:
        print(report.format_summary())

    assert not report.violations_by_kind
    for channel in ("push", "ping", "email"):
        assert report.surface_counts[channel], f"no {channel} was checked"
    if report.step_count >= MIN_COMPLETE_STEP_COUNT:
        assert report.list_unaccepted_commands() == []
