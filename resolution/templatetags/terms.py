"""Template tags and filters for resolution terms, some of which a game can rename."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from campaigns.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from resolution.choices import ResultForm, Zoom
from rulesets import engine
from rulesets.presentation.outcomes import UNNAMED_OUTCOMES, format_outcome_object
from rulesets.presentation.term_links import format_term_link
from rulesets.reference.glossary import STEPS, TERMS_BY_ANCHOR

register = template.Library()

MAX_PIP_COUNT = 12
# For each stage of a resolution: its indexes in `STEPS`, and the anchors of the terms that it uses.
STAGE_TERMS = (
    ((0, 1, 2), ("focus", "zoom", "outcome")),
    ((3,), ("focus", "zoom", "bet", "contribution")),
    ((4, 5), ("contribution", "prism", "success")),
    ((6, 7), ("victory", "exploit", "fiasco")),
)


@register.simple_tag
def render_term_link(anchor: str, label: str) -> SafeString:
    """Render `label` as a link that opens the definition of the glossary's term `anchor`."""
    return format_term_link(TERMS_BY_ANCHOR[anchor], label)


@register.filter
def list_stage_labels(stage: int, vocabulary: Vocabulary) -> list[tuple[str, bool]]:
    """Return (label, is_current) for each step of a resolution."""
    if vocabulary.steps:
        steps = [
            [str(vocabulary.steps[index]) for index in indexes] for indexes, _anchors in STAGE_TERMS
        ]
    else:
        steps = [[pgettext("step", "Frame")], [_("Bets")], [_("Roll and read")], [_("Interpret")]]
    return [(label, index == stage) for index, labels in enumerate(steps) for label in labels]


@register.filter
def format_stage_definitions(stage: int, vocabulary: Vocabulary) -> str:
    """Return one paragraph for each step and term of `stage`."""
    step_indexes, anchors = STAGE_TERMS[stage]
    step_names = vocabulary.steps
    definitions = [(step_names[index], STEPS[index][1]) for index in step_indexes if step_names]
    terms = [TERMS_BY_ANCHOR[anchor] for anchor in anchors]
    lines = [*definitions, *((term.name, term.explanation) for term in terms)]
    return "\n\n".join(
        _("%(term)s: %(definition)s") % {"term": name, "definition": text} for name, text in lines
    )


@register.filter
def get_zoom_label(code: str) -> str:
    return str(Zoom(code).label)


@register.filter
def get_result_form_label(code: str) -> str:
    return str(ResultForm(code).label)


@register.filter
def format_result_form(code: str, vocabulary: Vocabulary) -> str:
    amplified = _get_amplified_terms(vocabulary)
    label = get_result_form_label(code)
    return f"{label} ({amplified[code]})" if code in amplified else label


@register.filter
def describe_dominance(vocabulary: Vocabulary) -> str:
    terms = _get_amplified_terms(vocabulary)
    if terms == _get_amplified_terms(DEFAULT_VOCABULARY):
        return _("It allows an Exploit and a Fiasco, each on its own.")
    # A pack's terms come with no article.
    return _("It allows “%(yes_and)s” and “%(no_and)s”, each on its own.") % terms


def _get_amplified_terms(vocabulary: Vocabulary) -> dict[str, str]:
    return {
        "yes_and": str(vocabulary.exploit or _("Exploit")),
        "no_and": str(vocabulary.fiasco or _("Fiasco")),
    }


@register.filter
def parse_stored_verdict(params: Mapping[str, Any]) -> engine.Verdict:
    names = [field.name for field in fields(engine.Verdict) if field.name in params]
    return engine.Verdict(**{name: params[name] for name in names})


@register.filter
def format_escalating_outcome(params: Mapping[str, Any]) -> str:
    """Name the only outcome that escalates. An event of release 0.1.0 has no `outcomes`."""
    side = engine.LEFT if params["left"] else engine.RIGHT
    return format_outcome_object(params.get("outcomes", UNNAMED_OUTCOMES)[side], side)


@register.filter
def format_suggestion_label(trace: str, name: str) -> str:
    labels = {
        "attachment": _("An attachment for %(name)s"),
        "bound_spirit": _("A spirit binds to %(name)s"),
        "departing_spirit": _("A spirit leaves %(name)s"),
        "breach": _("A Breach in %(name)s"),
    }
    return labels[trace] % {"name": name}


@register.filter
def get_pip_range(dice_count: int) -> range:
    return range(min(dice_count, MAX_PIP_COUNT))


@register.inclusion_tag("resolution/bets/reading_fields.html#choices")
def render_reading_choices(
    name: str, legend: str, choices: Iterable[tuple[Any, str]], selected: Any
) -> dict[str, Any]:
    return {"name": name, "legend": legend, "choices": choices, "selected": selected}
