"""Views that resolve a `[[Name]]` link and autocomplete link names."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaigns.access import ViewContext, require_seat
from campaigns.markdown import build_heading_fragment
from journal.selectors.link_targets import (
    MAX_NAME_LENGTH,
    find_session_uid_by_title,
    resolve_link_name,
    suggest_link_targets,
)
from journal.selectors.pages import can_edit_journal
from realtime.views.pages import render_page

MAX_SUGGESTION_COUNT = 8


@require_safe
@require_seat
def follow_link(request: HttpRequest, context: ViewContext) -> HttpResponse:
    """Redirect to the only match, or list the matches. A hidden target counts as nonexistent."""
    name = context.get_param("to")[:MAX_NAME_LENGTH]
    targets, heading = resolve_link_name(context, name)
    fragment = build_heading_fragment(heading) if heading else ""
    if len(targets) == 1:
        return redirect(targets[0].url + fragment)
    if not targets and (session_uid := find_session_uid_by_title(context, name)):
        return redirect("chronicle_session", context.snapshot.uid, session_uid)
    template_context = {
        "name": name,
        "targets": targets,
        "is_ambiguous": bool(targets),
        "fragment": fragment,
        "suggestions": () if targets else suggest_link_targets(context, name, MAX_SUGGESTION_COUNT),
        "can_edit": can_edit_journal(context),
    }
    return render_page(request, context, "journal/link.html", template_context)


@require_safe
@require_seat
def show_link_suggestions(request: HttpRequest, context: ViewContext) -> HttpResponse:
    query = context.get_param("q")[:MAX_NAME_LENGTH]
    targets = suggest_link_targets(context, query, MAX_SUGGESTION_COUNT)
    return render(request, "journal/suggestions.html#options", {"targets": targets})
