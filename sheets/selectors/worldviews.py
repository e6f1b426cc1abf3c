"""Validation and display names of Worldviews."""

from dataclasses import replace

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.commands import CommandRejectedError
from rulesets.presentation.display_names import MODE_TERMS, PRISM_TERMS, Term
from rulesets.reference.glossary import TERMS_BY_ANCHOR
from rulesets.selectors.prism_options import PrismOption, get_prism_options
from sheets.document.sheet import Worldview

WorldviewLabel = tuple[StrOrPromise, ...]

LUNAR_TERM = replace(TERMS_BY_ANCHOR["moon"], name=_("Lunar"))


def validate_worldview(context: ViewContext, worldview: Worldview) -> Worldview:
    """Validate `worldview`, and reset the mode or scale if its Prism does not use them."""
    prism = _require_prism(context, worldview.prism)
    mode = worldview.mode if prism.heroic else "normal"
    scale = worldview.scale if mode == "heroic" and prism.max_scale > 1 else 1
    if scale > prism.max_scale:
        message = gettext("The heroic scale of this Worldview goes up to %(limit)d.")
        raise CommandRejectedError(message % {"limit": prism.max_scale}, field="scale")
    return replace(worldview, mode=mode, scale=scale)


def _require_prism(context: ViewContext, code: str) -> PrismOption:
    prisms = get_prism_options(context.snapshot)
    if code not in prisms:
        message = gettext(
            "“%(code)s” is not a Worldview of this campaign. Choose among: %(names)s."
        )
        names = ", ".join(str(prism.name) for prism in prisms.values() if prism.in_play)
        raise CommandRejectedError(message % {"code": code, "names": names}, field="prism")
    return prisms[code]


def list_prism_options(snapshot: Snapshot, selected_code: str = "") -> tuple[PrismOption, ...]:
    """Return the Prisms in play, plus the one with `selected_code`."""
    prisms = get_prism_options(snapshot).values()
    return tuple(prism for prism in prisms if prism.in_play or prism.code == selected_code)


def format_worldview(snapshot: Snapshot, worldview: Worldview) -> str:
    return " · ".join(map(str, get_worldview_label(snapshot, worldview)))


def get_worldview_label(snapshot: Snapshot, worldview: Worldview) -> WorldviewLabel:
    return tuple(term.name for term in list_worldview_terms(snapshot, worldview))


@cache_by_revision
def list_worldview_terms(snapshot: Snapshot, worldview: Worldview) -> tuple[Term, ...]:
    """Return the Prism, mode and Influences. A removed Prism falls back to the standard one."""
    prisms = get_prism_options(snapshot)
    prism = prisms.get(worldview.prism, prisms["standard"])
    anchor = prism.code if prism.code in PRISM_TERMS else "own"
    terms = [Term(anchor, prism.name, prism.explanation)]
    if mode_term := MODE_TERMS.get((prism.code, worldview.mode)):
        terms.append(mode_term)
    if worldview.mode == "heroic" and prism.max_scale > 1:
        terms.append(replace(TERMS_BY_ANCHOR["mode"], name=str(worldview.scale)))
    if worldview.lunar:
        terms.append(LUNAR_TERM)
    if worldview.illuminated:
        terms.append(TERMS_BY_ANCHOR["illumination"])
    return tuple(terms)
