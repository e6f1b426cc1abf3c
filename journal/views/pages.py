"""Views for a journal page, its editor and its version history."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from accounts import rate_limits
from campaigns.access import ViewContext, require_seat
from campaigns.text_jobs import run_text_job
from campaigns.visibility import GMS
from journal.choices import PageVisibility
from journal.forms import PageTextForm
from journal.limits import MAX_PAGE_LENGTH
from journal.metadata import normalize_folder
from journal.page_text import get_editable_source, parse_gm_source
from journal.rendering import render_diff
from journal.selectors.embeds import resolve_embeds
from journal.selectors.pages import (
    can_edit_journal,
    get_displayed_page,
    get_journal_page,
    list_visibility_choices,
)
from journal.selectors.versions import (
    PageVersionData,
    find_previous_version,
    get_page_version,
    list_adjacent_versions,
)
from realtime.views.pages import render_page


@require_safe
@require_seat
def show_journal_page(request: HttpRequest, context: ViewContext, page: str) -> HttpResponse:
    template_context = {"page": get_displayed_page(context, page)}
    return render_page(request, context, "journal/page.html", template_context, page="journal-page")


@require_safe
@require_seat
def show_new_page_editor(request: HttpRequest, context: ViewContext) -> HttpResponse:
    visibility_choices = list_visibility_choices(context.viewer, context.viewer.seat_uid)
    return _render_editor(
        request,
        context,
        title=context.get_param("title"),
        folder=normalize_folder(context.get_param("folder")),
        visibility_choices=visibility_choices,
    )


@require_safe
@require_seat
def edit_journal_page(request: HttpRequest, context: ViewContext, page: str) -> HttpResponse:
    page_data = get_journal_page(context, page)
    return _render_editor(
        request,
        context,
        title=page_data.title,
        page=page_data,
        source=get_editable_source(context.viewer, page_data.text, page_data.gm_text),
        readers=PageVisibility.from_audience(page_data.audience),
    )


@require_POST
@require_seat
def preview_journal_page(request: HttpRequest, context: ViewContext) -> HttpResponse:
    rate_limit_key = f"preview:{context.snapshot.uid}:{context.viewer.seat_uid}"
    if rate_limits.hit_rate_limit("search", rate_limit_key):
        return HttpResponse(status=429)
    form = PageTextForm(request.POST)
    source = form.cleaned_data["text"] if form.is_valid() else ""
    text, gm_text = (
        run_text_job(parse_gm_source, source) if context.viewer.can_view(GMS) else (source, "")
    )
    template_context = {
        "campaign": context.snapshot.uid,
        "errors": form.errors.get("text"),
        "text": text,
        "gm_text": gm_text,
        "embeds": resolve_embeds(context, text),
    }
    return render(request, "journal/editor.html#preview", template_context)


@require_safe
@require_seat
def show_page_history(request: HttpRequest, context: ViewContext, page: str) -> HttpResponse:
    """Compare `version` with `against`; by default, the latest version with its predecessor."""
    page_data = get_journal_page(context, page)
    selected_uid = context.get_param("version") or page_data.version_uid
    selected_version = get_page_version(context, page_data, selected_uid)
    base_version: PageVersionData | None
    if against_uid := context.get_param("against"):
        base_version = get_page_version(context, page_data, against_uid)
    else:
        base_version = find_previous_version(context, page_data, selected_version)
    source = get_editable_source(context.viewer, page_data.text, page_data.gm_text)
    is_current = selected_version.title == page_data.title and selected_version.source == source
    template_context = {
        "page": page_data,
        "selected_version": selected_version,
        "base_version": base_version,
        "changes_html": render_diff(
            _format_version_text(base_version), _format_version_text(selected_version)
        ),
        "versions": list_adjacent_versions(context, page_data, selected_version),
        "can_revert": can_edit_journal(context) and not is_current,
    }
    return render_page(request, context, "journal/history.html", template_context)


def _render_editor(
    request: HttpRequest, context: ViewContext, **template_context: object
) -> HttpResponse:
    if not can_edit_journal(context):
        raise Http404
    return render_page(
        request,
        context,
        "journal/editor.html",
        {"limit": MAX_PAGE_LENGTH, "can_comment": context.viewer.is_gm, **template_context},
    )


def _format_version_text(version: PageVersionData | None) -> str:
    return f"{version.title}\n\n{version.source}" if version else ""
