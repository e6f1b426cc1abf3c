from collections.abc import Sequence
from typing import Any

from django import template

from rulesets.engine import Odds
from rulesets.forms.reference import SampleRollForm
from rulesets.presentation.outcomes import UNNAMED_OUTCOMES
from rulesets.reference import charts

register = template.Library()


@register.inclusion_tag("rulesets/reference/chances.html")
def render_chances(odds: Odds, outcomes: Sequence[str] = UNNAMED_OUTCOMES) -> dict[str, Any]:
    """Render the five result probabilities and their margin of error. Requires `css/odds.css`."""
    return {
        "odds": odds,
        "segments": charts.build_probability_segments(odds, outcomes),
        "answers": charts.list_answer_chances(odds),
        "effects": [
            (chance, charts.format_percentage(chance.probability)) for chance in odds.effect_chances
        ],
        "margin": odds.margin * 100,
    }


@register.inclusion_tag("rulesets/reference/distributions.html")
def render_distributions(odds: Odds, left_label: str, right_label: str) -> dict[str, Any]:
    sides = zip((left_label, right_label), odds.means, charts.build_histograms(odds), strict=True)
    return {"sides": sides, "baseline": charts.BASELINE_Y}


@register.simple_tag
def build_sample_roll_form() -> SampleRollForm:
    return SampleRollForm()
