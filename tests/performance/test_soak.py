import pytest

from bench.scenarios.soak import build_memory_metrics


@pytest.mark.parametrize(
    ("samples_mb", "is_failure"),
    [
        ([min(100 + 5 * index, 300) for index in range(100)], False),
        ([900 if index == 90 else 300 for index in range(100)], False),
        ([300 + index / 2 for index in range(100)], True),
    ],
    ids=["plateau", "spike", "leak"],
)
def test_soak_fails_only_when_memory_keeps_growing(samples_mb, is_failure):
    metrics = build_memory_metrics(samples_mb)
    assert any(metric.has_failed_check for metric in metrics) == is_failure
