from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from accounts import rate_limits
from campaigns.access import ViewContext, require_seat
from campaigns.fields import SingleLineField, UidField
from journal.selectors.link_targets import suggest_link_targets
from journal.selectors.listing import count_tags
from realtime.compiler import render_template
from realtime.rendering import render_component
from realtime.views.pages import render_page
from search.components.backlinks import build_character_options
from search.highlighting import highlight_matches
from search.query import MAX_QUERY_LENGTH, parse_query
from search.results import search_campaign
from search.selectors import SearchFilters
from search.sources.base import SourceKind
from search.sources.registry import SOURCES
from sheets.selectors.characters import get_character

# Hits per source, without and with a `kind` filter.
OVERVIEW_PAGE_SIZE = 3
FILTERED_PAGE_SIZE = 20
MAX_PAGE_NUMBER = 100
MAX_SUGGESTION_COUNT = 6


class SearchForm(forms.Form):
    q = SingleLineField(MAX_QUERY_LENGTH, required=False, label=_("Search"))
    kind = forms.ChoiceField(
        choices=[*SourceKind.choices, *((source.code, source.label) for source in SOURCES)],
        required=False,
        label=_("Kind"),
    )
    character = UidField(required=False, label=_("Character"))
    session = forms.IntegerField(min_value=0, max_value=10**6, required=False, label=_("Session"))
    # The page number. Its name is part of released URLs.
    leaf = forms.IntegerField(
        min_value=1, max_value=MAX_PAGE_NUMBER, required=False, label=_("Page")
    )


@require_safe
@vary_on_headers("HX-Request")
@require_seat
def show_search_page(request: HttpRequest, context: ViewContext) -> HttpResponse:
    form = SearchForm(request.GET)
    template_context: dict[str, Any] = {"form": form, "campaign": context.snapshot.uid}
    if rate_limits.hit_rate_limit("search", f"{context.snapshot.uid}:{context.viewer.seat_uid}"):
        form.add_error(None, rate_limits.get_rate_limit_message())
    if form.is_valid():
        template_context |= _build_results_context(context, form.cleaned_data)
    if "HX-Request" in request.headers:
        return HttpResponse(render_template("search/page.html#results", template_context, request))
    kind = context.get_param("kind")
    template_context |= {
        "kinds": SourceKind.choices,
        "kind": next((source.kind for source in SOURCES if source.code == kind), kind),
        "characters": render_component(build_character_options(context), context.snapshot.uid),
    }
    return render_page(request, context, "search/page.html", template_context)


def _build_results_context(context: ViewContext, form_data: dict[str, Any]) -> dict[str, Any]:
    query_text = form_data["q"]
    kind = form_data["kind"]
    character_uid = form_data["character"]
    query = parse_query(query_text)
    if not query.patterns:
        return {}
    # Authorized first, or a hidden character's uid would reveal which posts and Bets are theirs.
    character_uid = character_uid and get_character(context, character_uid).uid
    filters = SearchFilters(kind, character_uid, form_data["session"])
    page_size = FILTERED_PAGE_SIZE if kind else OVERVIEW_PAGE_SIZE
    page_number = form_data["leaf"] or 1
    is_filtered = filters != SearchFilters()
    targets = () if is_filtered else suggest_link_targets(context, query_text, MAX_SUGGESTION_COUNT)
    shows_tags = filters in (SearchFilters(), SearchFilters(SourceKind.PAGES)) and page_number == 1
    tags = count_tags(context.snapshot, context.viewer, "") if shows_tags else ()
    matching_tags = [tag for tag in tags if query.matches_text(tag.name)][:MAX_SUGGESTION_COUNT]
    offset = (page_number - 1) * page_size
    return {
        "results": search_campaign(context, query, filters, offset, page_size),
        "suggestions": [(target, highlight_matches(query, target.name)) for target in targets],
        "tags": [(tag, highlight_matches(query, tag.name)) for tag in matching_tags],
        "previous_page": page_number - 1,
        "next_page": page_number + 1 if kind else None,
    }
