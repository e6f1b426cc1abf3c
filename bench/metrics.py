"""Benchmark metrics, their thresholds and their output format."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import quantiles


@dataclass(frozen=True)
class ThresholdCheck:
    description: str
    passed: bool


@dataclass(frozen=True)
class Metric:
    label: str
    value: float
    unit: str
    checks: Sequence[ThresholdCheck] = ()

    @property
    def has_failed_check(self) -> bool:
        return not all(check.passed for check in self.checks)

    def __str__(self) -> str:
        description = "; ".join(
            check.description + ("" if check.passed else " MISSED") for check in self.checks
        )
        if self.value >= 100 or self.value == int(self.value):
            digits = 0
        else:
            digits = 2 if self.value < 2 else 1
        return f"{self.label:<52}{self.value:>8.{digits}f} {self.unit:<4}{description}".rstrip()


def check_ratio(
    value: float,
    baseline: float,
    name: str,
    max_ratio: float | None = None,
    goal: float | None = None,
) -> ThresholdCheck:
    """Fail if `value / baseline` exceeds `max_ratio`. `goal` is only reported."""
    ratio = value / baseline
    description = f"{ratio:.1f} × {name}"
    if max_ratio is None:
        return ThresholdCheck(description, True)
    check = check_maximum(ratio, max_ratio, goal)
    return ThresholdCheck(f"{description} ({check.description})", check.passed)


def check_maximum(value: float, maximum: float, goal: float | None = None) -> ThresholdCheck:
    """Fail if `value` exceeds `maximum`. `goal` is only reported."""
    description = f"≤ {maximum:g}"
    if goal is not None:
        description += f", goal {goal:g}" + (" met" if value <= goal else "")
    return ThresholdCheck(description, value <= maximum)


def compute_p95(samples: Sequence[float]) -> float:
    return quantiles(samples, n=20)[-1]
