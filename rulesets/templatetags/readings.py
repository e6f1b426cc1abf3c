"""Template tags and filters for dice and their explanations: see `rulesets.presentation`."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from rulesets.engine import ContributionView, OwnPrism, Reading, list_interpretation_prompts
from rulesets.presentation import (
    dice_layout,
    display_names,
    explanations,
    outcomes,
    phrases,
    prism_descriptions,
    roll_descriptions,
)
from rulesets.presentation.term_links import format_term_link
from rulesets.reference import samples
from rulesets.selectors.prism_options import PrismOption

register = template.Library()
register.filter(format_term_link)
register.filter(display_names.format_pattern_name)
register.filter(display_names.format_reading_label)
register.filter(outcomes.format_outcome_object)
register.filter(outcomes.get_outcome_name)
register.filter(list_interpretation_prompts)
register.filter(phrases.format_successes)
register.filter(prism_descriptions.describe_custom_prism)
register.filter(roll_descriptions.describe_answer)
register.filter(roll_descriptions.describe_embodied_bets)
register.filter(roll_descriptions.describe_prompt)
register.filter(roll_descriptions.format_roll_label)
register.filter(roll_descriptions.describe_verdict)
register.filter(roll_descriptions.describe_verdict_basis)


@register.inclusion_tag("rulesets/presentation/dice.html")
def render_dice(
    contribution: ContributionView, die_actions: Iterable[dice_layout.DieAction] = ()
) -> dict[str, Any]:
    matching_actions = [
        die_action
        for die_action in die_actions
        if any(die.id == die_action.die for die in contribution.dice)
    ]
    return {
        "items": dice_layout.build_dice_layout(contribution, matching_actions),
        "description": dice_layout.format_dice_label(contribution),
        "die_actions": matching_actions,
    }


@register.filter
@cache_by_size(4 * MEGABYTE)
def render_die_or_group(item: dice_layout.LayoutItem) -> SafeString:
    """Cached across languages: `item` holds translated text, and few distinct values occur."""
    return render_to_string("rulesets/presentation/die_or_group.html", {"item": item})


@register.inclusion_tag("rulesets/presentation/explanation.html")
def render_explanation(contribution: ContributionView) -> dict[str, Any]:
    has_changed = (
        contribution.first
        and not contribution.stated
        and contribution.first.successes != contribution.successes
    )
    return {
        "first": contribution.first if has_changed else None,
        "headline": explanations.format_score_headline(contribution),
        "reasons": explanations.format_score_explanation(contribution),
        "typed": contribution.typed,
    }


@register.inclusion_tag("rulesets/presentation/terms.html")
def render_reading_terms(
    reading: Reading, vocabulary: Vocabulary = DEFAULT_VOCABULARY
) -> dict[str, Any]:
    return {"terms": display_names.list_reading_terms(reading, vocabulary)}


@register.simple_tag
def render_worldview_meaning(prism: PrismOption, explained: bool = True) -> SafeString:
    """Render a sample roll and, if `explained`, the rule. Requires `dice.css` and `packs.css`."""
    explanation = str(prism.explanation) if explained else ""
    return _render_sample_roll(prism.own or prism.code, explanation, get_language())


@cache_by_size(4 * MEGABYTE)
def _render_sample_roll(
    prism: OwnPrism | str, explanation: str, _language: str | None
) -> SafeString:
    if isinstance(prism, OwnPrism):
        roll = samples.build_custom_example_roll(prism)
    else:
        roll = samples.build_example_roll(prism)
    template_context = {"roll": roll, "explanation": explanation}
    return render_to_string("rulesets/presentation/worldview_meaning.html", template_context)
