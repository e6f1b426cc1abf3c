"""SVG layout of odds charts.

Widths are percentages, so charts resize without scaling their text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from rulesets.engine import LEFT, RIGHT, Odds
from rulesets.presentation.outcomes import UNNAMED_OUTCOMES
from rulesets.presentation.roll_descriptions import describe_result

MAX_BAR_HEIGHT = 110
BASELINE_Y = 130
# Totals with a lower probability are trimmed from both ends of a histogram.
_MIN_PROBABILITY = 0.001
_MAX_AXIS_LABEL_COUNT = 12
_MAX_VALUE_LABEL_COUNT = 16


@dataclass(frozen=True)
class ProbabilitySegment:
    label: str
    percent: str
    classes: str
    x: str
    width: str


@dataclass(frozen=True)
class HistogramBar:
    successes: int
    percent: str
    x: str
    center_x: str
    width: str
    y: int
    height: int
    has_axis_label: bool
    # The rounded percentage; empty if it does not fit.
    value_label: str


def format_percentage(probability: float) -> str:
    # Round twice, so that floating-point error cannot change how a value such as 6.25 rounds.
    formatted_number = number_format(round(round(probability * 100, 9), 1), decimal_pos=1)
    if 0 < probability < 0.0005:
        formatted_number = "< " + number_format(0.1)
    elif 0.9995 <= probability < 1 - 1e-9:
        formatted_number = "> " + number_format(99.9)
    return _("%(figure)s%%") % {"figure": formatted_number}


def build_probability_segments(
    odds: Odds, outcomes: Sequence[str] = UNNAMED_OUTCOMES
) -> list[ProbabilitySegment]:
    categories = (
        (describe_result(outcomes[LEFT], LEFT, dominated=True), "side-0 strong"),
        (describe_result(outcomes[LEFT], LEFT, dominated=False), "side-0 plain-win"),
        (_("Tie"), "tie"),
        (describe_result(outcomes[RIGHT], RIGHT, dominated=False), "side-1 plain-win"),
        (describe_result(outcomes[RIGHT], RIGHT, dominated=True), "side-1 strong"),
    )
    offsets = accumulate(odds.chances, initial=0.0)
    return [
        ProbabilitySegment(
            label, format_percentage(probability), classes, f"{offset:.2%}", f"{probability:.2%}"
        )
        for (label, classes), probability, offset in zip(
            categories, odds.chances, offsets, strict=False
        )
    ]


def list_answer_chances(odds: Odds) -> list[tuple[int, str]]:
    """Return each likely count of a standalone result with its percentage; none for another."""
    if odds.standalone_side is None:
        return []
    return [
        (success_count, format_percentage(probability))
        for success_count, probability in enumerate(odds.distributions[odds.standalone_side])
        if probability >= _MIN_PROBABILITY
    ]


def build_histograms(odds: Odds) -> list[list[HistogramBar]]:
    """Build one histogram per side, with shared axes so that they are comparable."""
    likely_totals = [
        success_count
        for distribution in odds.distributions
        for success_count, probability in enumerate(distribution)
        if probability >= _MIN_PROBABILITY
    ]
    total_range = range(min(likely_totals), max(likely_totals) + 1)
    max_probability = max(map(max, odds.distributions))
    return [
        [
            _build_histogram_bar(distribution, success_count, total_range, max_probability)
            for success_count in total_range
        ]
        for distribution in odds.distributions
    ]


def _build_histogram_bar(
    probabilities: Sequence[float], success_count: int, total_range: range, max_probability: float
) -> HistogramBar:
    probability = probabilities[success_count] if success_count < len(probabilities) else 0.0
    height = round(MAX_BAR_HEIGHT * probability / max_probability)
    column_width = 1 / len(total_range)
    column_index = total_range.index(success_count)
    left_x = column_index * column_width
    axis_label_interval = ceil(len(total_range) / _MAX_AXIS_LABEL_COUNT)
    has_value_label = probability >= 0.005 and len(total_range) <= _MAX_VALUE_LABEL_COUNT
    return HistogramBar(
        successes=success_count,
        percent=format_percentage(probability),
        x=f"{left_x + column_width * 0.08:.2%}",
        center_x=f"{left_x + column_width / 2:.2%}",
        width=f"{column_width * 0.84:.2%}",
        y=BASELINE_Y - height,
        height=height,
        has_axis_label=column_index % axis_label_interval == 0,
        value_label=f"{probability * 100:.0f}" if has_value_label else "",
    )
