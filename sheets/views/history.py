"""Views of a sheet's history, its state at a point in time, a comparison, and its export."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from campaigns.access import ViewContext, require_found, require_seat
from campaigns.commands import compute_version_token
from campaigns.components.base import build_slot
from realtime.rendering import render_slot
from realtime.views.pages import render_page
from sheets.comparison import ChangeRow, compare_sheets
from sheets.components.sheet import (
    SheetPermissions,
    build_chapters_slot,
    build_sheet_header,
    get_sheet_permissions,
)
from sheets.document.markdown.serializer import serialize_sheet
from sheets.document.sheet import Sheet
from sheets.selectors.characters import get_character, get_sheet
from sheets.selectors.history import VersionGroup, get_history_page
from sheets.selectors.point_in_time import (
    NOW,
    HistoricalSheet,
    get_historical_sheet,
    list_ended_sessions,
)


@require_safe
@require_seat
def show_sheet_history(request: HttpRequest, context: ViewContext, character: str) -> HttpResponse:
    merged = not context.get_param("steps")
    groups, next_start_uid = get_history_page(
        context, character, context.get_param("start"), merged=merged
    )
    groups_with_rows = [(group, _build_change_rows(context, group)) for group in groups]
    # Versions selected on another page stay in the options, so that any two can be compared.
    listed_uids = {"", NOW, *(group.last.uid for group in groups)}
    selected_uids = {context.get_param("from"), context.get_param("to")} - listed_uids
    page_end_time = groups[0].last.created_at if groups and context.get_param("start") else None
    template_context = {
        "groups": [
            (group, rows) for group, rows in groups_with_rows if rows or group.before is None
        ],
        "start": context.get_param("start"),
        "next_start_uid": next_start_uid,
        "merged": merged,
        "sessions": list_ended_sessions(context, page_end_time),
        "extra_options": [
            get_historical_sheet(context, character, uid) for uid in sorted(selected_uids)
        ],
        "selection": {"from": context.get_param("from"), "to": context.get_param("to") or NOW},
    }
    return _render_history_page(request, context, "sheets/history.html", template_context)


@require_safe
@require_seat
def show_historical_sheet(
    request: HttpRequest, context: ViewContext, character: str, moment: str
) -> HttpResponse:
    historical_sheet = get_historical_sheet(context, character, moment)
    template_context: dict[str, Any] = {"historical_sheet": historical_sheet}
    if historical_sheet.sheet:
        template_context |= render_read_only_sheet(context, historical_sheet.sheet)
    return _render_history_page(request, context, "sheets/historical_sheet.html", template_context)


@require_safe
@require_seat
def show_comparison(request: HttpRequest, context: ViewContext, character: str) -> HttpResponse:
    before = get_historical_sheet(context, character, context.get_param("from") or NOW)
    after = get_historical_sheet(context, character, context.get_param("to") or NOW)
    rows = compare_sheets(
        context.snapshot, _get_sheet_or_blank(before, after), _get_sheet_or_blank(after, before)
    )
    template_context = {"before": before, "after": after, "rows": rows}
    return _render_history_page(request, context, "sheets/comparison.html", template_context)


@require_safe
@require_seat
def download_sheet(request: HttpRequest, context: ViewContext, character: str) -> HttpResponse:
    historical_sheet = get_historical_sheet(context, character, context.get_param("at") or NOW)
    sheet = require_found(historical_sheet.sheet)
    filename = f"{slugify(sheet.name, allow_unicode=True) or character}.md"
    return HttpResponse(
        serialize_sheet(sheet),
        content_type="text/markdown; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


def render_read_only_sheet(context: ViewContext, sheet: Sheet) -> dict[str, str]:
    """Render the header and the chapters of `sheet` as read-only HTML."""
    header = build_sheet_header(context.snapshot, sheet, SheetPermissions())
    chapters = build_chapters_slot(sheet, SheetPermissions(), {})
    return {
        "header": render_slot(build_slot("head", header), context.snapshot.uid),
        "chapters": render_slot(chapters, context.snapshot.uid),
    }


def _render_history_page(
    request: HttpRequest, context: ViewContext, template: str, extra_context: dict[str, Any]
) -> HttpResponse:
    character = get_character(context, context.get_param("character"))
    template_context = {
        "character": character.uid,
        "name": character.name,
        "can_edit": get_sheet_permissions(context, character.uid).can_edit,
        "seen": compute_version_token(get_sheet(context, character.uid)),
    }
    return render_page(request, context, template, template_context | extra_context)


def _build_change_rows(context: ViewContext, group: VersionGroup) -> list[ChangeRow]:
    after = group.last.sheet
    return compare_sheets(context.snapshot, group.before or replace(after, chapters=()), after)


def _get_sheet_or_blank(historical_sheet: HistoricalSheet, other: HistoricalSheet) -> Sheet:
    return historical_sheet.sheet or Sheet(other.sheet.name if other.sheet else "")
