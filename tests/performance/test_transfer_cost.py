"""The cost of an export and an import, and the length of an import's transactions."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.db.models.signals import post_init

from campaigns.models import Event
from exports import throttling, validation
from tests.exports.helpers import export_files, import_files


def test_export_and_import_construct_no_event_instance(campaign):
    campaign.gm.run_command("post.write", text="The wind rises.")
    post_init.connect(receiver := Mock(), Event)
    try:
        campaign_uid = import_files(export_files(campaign.uid))
        assert receiver.call_count == 0
        assert Event.objects.get(campaign__uid=campaign_uid, text="The wind rises.")
        assert receiver.call_count == 1
    finally:
        post_init.disconnect(receiver, Event)


def test_import_parses_each_line_once(campaign, monkeypatch):
    files = export_files(campaign.uid)
    monkeypatch.setattr(validation, "_parse_line", parse_line := Mock(wraps=validation._parse_line))
    import_files(files)
    tables = [content for name, content in files.items() if name.endswith(".jsonl")]
    assert parse_line.call_count == sum(table.count(b"\n") for table in tables)


@pytest.mark.parametrize("rows_per_budget", [10, 100])
def test_throttle_sizes_batches_to_work_budget(db, monkeypatch, rows_per_budget):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now, sleep=Mock())
    monkeypatch.setattr(throttling, "time", clock)
    throttle = throttling.WriteThrottle()
    batch_sizes = []
    for batch in throttle.iter_batches(range(1000), lambda _value: 1):
        with throttle.open_transaction():
            clock.now += len(batch) * throttle.work_budget_seconds / rows_per_budget
        batch_sizes.append(len(batch))
    assert sum(batch_sizes) == 1000
    assert max(batch_sizes) == pytest.approx(rows_per_budget, abs=1)


@pytest.mark.parametrize(
    ("hold_seconds", "expected_seconds"), [(0.0015, 0.002), (0.004, 0.005), (0.007, 0.007), (1, 1)]
)
def test_compute_pause_seconds_spans_retry_interval(hold_seconds, expected_seconds):
    assert throttling.compute_pause_seconds(hold_seconds) == pytest.approx(expected_seconds)
