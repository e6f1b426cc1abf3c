"""The GM's Prism builder page and its preview."""

from dataclasses import asdict, replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts import rate_limits
from campaigns.access import ViewContext, require_found, require_gm, require_seat
from realtime.views.pages import render_page
from rulesets import engine
from rulesets.forms.prisms import (
    PrismForm,
    PrismPartsForm,
    build_prism_form_initial,
    format_prism_parts,
)
from rulesets.forms.reference import list_form_errors
from rulesets.odds_pool import request_odds
from rulesets.reference import samples
from rulesets.selectors.prisms import CUSTOM_PRISM_PREFIX, get_custom_prisms
from rulesets.views.reference import ODDS_TIMEOUT_SECONDS

SAMPLE_DICE_COUNT = 4


@require_safe
@require_seat
def edit_prism(request: HttpRequest, context: ViewContext) -> HttpResponse:
    require_gm(context)
    prism_uid = context.get_param("edit")
    if prism_uid:
        custom_prisms = get_custom_prisms(context.snapshot)
        prism = require_found(custom_prisms.get(CUSTOM_PRISM_PREFIX + prism_uid))
    else:
        prism = engine.OwnPrism("")
    form = PrismForm(initial=build_prism_form_initial(prism) | {"prism": prism_uid})
    template_context = {
        "form": form,
        "prism_name": prism.name,
        "parts_text": format_prism_parts(asdict(prism)),
    }
    return render_page(
        request, context, "rulesets/prisms/builder.html", template_context, page="prisms"
    )


@require_safe
@require_seat
def show_prism_preview(request: HttpRequest, context: ViewContext) -> HttpResponse:
    require_gm(context)
    form = PrismPartsForm(request.GET)
    template_context: dict[str, Any]
    if rate_limits.hit_rate_limit("odds", context.viewer.seat_uid):
        template_context = {"errors": [rate_limits.get_rate_limit_message()]}
    elif form.is_valid():
        prism = replace(form.definition, name=_("Your Prism"))
        template_context = _build_preview_context(prism)
    else:
        template_context = {"errors": list_form_errors(form)}
    template_context["refresh_url"] = request.get_full_path()
    return render(request, "rulesets/prisms/preview.html", template_context)


def _build_preview_context(prism: engine.OwnPrism) -> dict[str, Any]:
    reading = engine.Reading("own", own=prism)
    opposing_dice_count = 0 if prism.standalone else SAMPLE_DICE_COUNT
    balance = samples.build_sample_balance(
        reading, SAMPLE_DICE_COUNT, opposing_dice_count, prism.name
    )
    if prism.ally_pair_faces:
        balance = samples.add_sample_ally(balance)
    odds = request_odds(balance, timeout_seconds=ODDS_TIMEOUT_SECONDS)
    return {
        "prism": prism,
        "dice_count": SAMPLE_DICE_COUNT,
        "roll": samples.play_sample_roll(balance),
        "odds": odds,
    }
