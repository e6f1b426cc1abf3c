from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import replace_url

from accounts import rate_limits
from rulesets import engine
from rulesets.forms.reference import SIDE_PREFIXES, BalanceFormSet, SampleRollForm, list_form_errors
from rulesets.odds_pool import request_odds
from rulesets.presentation import display_names
from rulesets.presentation.error_messages import format_rules_error
from rulesets.reference import glossary, rulings, samples

# How long a request waits for the odds. After that, the page polls for them.
ODDS_TIMEOUT_SECONDS = 4


@require_safe
def show_rules(request: HttpRequest) -> HttpResponse:
    prisms = [
        {
            "term": display_names.PRISM_TERMS[prism],
            "roll": samples.build_example_roll(prism),
            "details": glossary.TERMS_BY_PRISM.get(prism, ()),
            "modes": display_names.list_worldview_mode_terms(prism),
        }
        for prism in engine.WORLDVIEWS
    ]
    template_context = {
        "prisms": prisms,
        "other_prisms": [display_names.PRISM_TERMS["mirror"], display_names.PRISM_TERMS["own"]],
        "influences": display_names.INFLUENCE_TERMS.values(),
        "glossary": glossary,
        "rulings": rulings.RULINGS,
    }
    return render(request, "rulesets/reference/rules.html", template_context)


@require_safe
@vary_on_headers("HX-Request", "HX-Target")
def show_odds(request: HttpRequest) -> HttpResponse:
    form_set = BalanceFormSet(request.GET.dict())
    is_rate_limited = _is_rate_limited(request)
    share_url = reverse("odds", query=form_set.build_query())
    template_context: dict[str, Any] = {
        "sides": zip(SIDE_PREFIXES, form_set.sides, form_set.embodied, strict=True),
        "refresh_url": share_url,
        "max_contribution_count": engine.MAX_CONTRIBUTION_COUNT,
    }
    if is_rate_limited:
        template_context["errors"] = [rate_limits.get_rate_limit_message()]
    else:
        template_context |= _build_odds_context(form_set)
    if request.headers.get("HX-Target") == "answer":
        response = render(request, "rulesets/reference/odds.html#result", template_context)
        return replace_url(response, share_url)
    template_context |= _build_means_context()
    status = 429 if is_rate_limited else 200
    return render(request, "rulesets/reference/odds.html", template_context, status=status)


def _build_odds_context(form_set: BalanceFormSet) -> dict[str, Any]:
    if errors := form_set.list_errors():
        return {"errors": errors}
    try:
        balance = form_set.build_balance()
        return {"odds": request_odds(balance, timeout_seconds=ODDS_TIMEOUT_SECONDS, public=True)}
    except engine.RulesError as error:
        return {"errors": [format_rules_error(error)]}


def _build_means_context() -> dict[str, Any]:
    pool_sizes = range(1, 11)
    means = []
    for prism in engine.WORLDVIEWS:
        reading = engine.Reading(prism)
        row = [engine.compute_mean_successes(reading, pool_size) for pool_size in pool_sizes]
        means.append((display_names.get_prism_name(prism), row))
    return {"pool_sizes": pool_sizes, "means": means}


@require_safe
@never_cache
def show_sample_roll(request: HttpRequest) -> HttpResponse:
    form = SampleRollForm(request.GET or None)
    template_context: dict[str, Any] = {"form": form, "errors": list_form_errors(form)}
    if _is_rate_limited(request):
        template_context["errors"] = [rate_limits.get_rate_limit_message()]
    elif form.is_valid():
        data = form.cleaned_data
        reading = engine.Reading(data["prism"])
        balance = samples.build_sample_balance(reading, data["bets"], data["against"], _("You"))
        template_context["roll"] = samples.play_sample_roll(balance)
    if "HX-Request" in request.headers:
        return render(request, "rulesets/reference/try_a_roll.html#result", template_context)
    return render(request, "rulesets/reference/try_page.html", template_context)


def _is_rate_limited(request: HttpRequest) -> bool:
    return rate_limits.hit_rate_limit("odds", rate_limits.get_client_ip(request))
