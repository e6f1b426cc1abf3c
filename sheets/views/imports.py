"""The import page and its preview. Saving is the `character.import` command."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from accounts import rate_limits
from campaigns.access import ViewContext, require_seat
from campaigns.commands import compute_version_token
from campaigns.merging.lines import Choice
from realtime.views.pages import render_page
from rulesets.selectors.table_rules import get_table_rules
from sheets.character_data import CharacterData
from sheets.components.dialogs import (
    get_controlled_character_or_404,
    list_player_options,
    require_player,
)
from sheets.document.limits import SheetError
from sheets.document.markdown.parser import decode_sheet_text, parse_sheet
from sheets.document.markdown.serializer import serialize_sheet
from sheets.document.merge import merge_sheets
from sheets.document.secrecy import clamp_secrecy
from sheets.document.sheet import Secrecy, Sheet, Worldview
from sheets.error_messages import format_sheet_error
from sheets.file_reading import is_word_file, read_sheet_file
from sheets.selectors.characters import get_sheet
from sheets.selectors.history import find_seen_sheet
from sheets.selectors.worldviews import list_prism_options
from sheets.views.history import render_read_only_sheet

# The preview updates while typing. Longer text, or a Word file, uses the upload rate limit.
LONG_TEXT_LENGTH = 50_000


@require_safe
@require_seat
def show_import_page(request: HttpRequest, context: ViewContext) -> HttpResponse:
    template_context = _build_base_context(context)
    template_context["current_text"] = ""
    if target_character := template_context["target_character"]:
        sheet = get_sheet(context, target_character.uid)
        template_context["current_text"] = serialize_sheet(sheet)
        template_context["seen"] = compute_version_token(sheet)
    return render_page(request, context, "sheets/import.html", template_context)


@require_POST
@require_seat
def preview_import(request: HttpRequest, context: ViewContext) -> HttpResponse:
    """Render the preview.

    An uploaded file's content also replaces the text field, so that it can be edited.
    """
    template_context = _build_base_context(context)
    template_context["campaign"] = context.snapshot.uid
    upload = request.FILES.get("file")
    if upload and is_word_file(upload) and _is_rate_limited(context, is_expensive=True):
        template_context["error"] = rate_limits.get_rate_limit_message()
        return render(request, "sheets/import.html#preview", template_context)
    try:
        pasted_data = request.POST.get("text", "").encode()
        text = read_sheet_file(upload) if upload else decode_sheet_text(pasted_data)
        template_context["uploaded_text"] = text if upload else ""
        if _is_rate_limited(context, is_expensive=len(text) > LONG_TEXT_LENGTH):
            template_context["error"] = rate_limits.get_rate_limit_message()
        elif upload or text.strip():
            target_character = template_context["target_character"]
            template_context |= _build_preview_context(request, context, text, target_character)
    except SheetError as error:
        template_context["error"] = format_sheet_error(error)
    return render(request, "sheets/import.html#preview", template_context)


def _is_rate_limited(context: ViewContext, *, is_expensive: bool) -> bool:
    rate = "upload" if is_expensive else "search"
    return rate_limits.hit_rate_limit(
        rate, f"sheet-preview:{context.snapshot.uid}:{context.viewer.seat_uid}"
    )


def _build_base_context(context: ViewContext) -> dict[str, Any]:
    require_player(context)
    if target_uid := context.get_param("into"):
        target_character = get_controlled_character_or_404(context, target_uid)
        return {"target_character": target_character, "player_options": ()}
    player_options = list_player_options(context) if context.viewer.is_gm else ()
    return {"target_character": None, "player_options": player_options}


def _build_preview_context(
    request: HttpRequest, context: ViewContext, text: str, target_character: CharacterData | None
) -> dict[str, Any]:
    sheet = parse_sheet(text, split_commas="split_commas" in request.POST)
    clearance = Secrecy.GM if context.viewer.is_gm else Secrecy.OWNER
    current_sheet = base_sheet = Sheet("")
    if target_character:
        current_sheet = get_sheet(context, target_character.uid)
        seen = request.POST.get("seen", "")
        base_sheet = find_seen_sheet(context, target_character.uid, seen) or current_sheet
    merged_sheet = merge_sheets(base_sheet, current_sheet, sheet, Choice.MINE).sheet
    preview_sheet = clamp_secrecy(replace(merged_sheet, portrait=""), clearance)
    detected_values = {"name": sheet.name, "prism": sheet.worldview.prism}
    if target_character:
        has_prism = sheet.worldview.prism != "standard"
        detected_values = {
            "name": sheet.name or target_character.name,
            "prism": (sheet if has_prism else target_character).worldview.prism,
        }
    keeps_worldview = sheet.worldview == Worldview()
    worldview = (base_sheet if keeps_worldview else sheet).worldview
    detected_values["lunar"] = str(worldview.lunar).lower()
    detected_values["illuminated"] = str(worldview.illuminated).lower()
    selected_values = {
        field: _get_user_override(request, field) or value
        for field, value in detected_values.items()
    }
    template_context = {
        "sheet": preview_sheet,
        "detected": detected_values,
        "selected": selected_values,
        "prisms": list_prism_options(context.snapshot, selected_values["prism"]),
        "show_influences": get_table_rules(context.snapshot).influences,
        "chapters": render_read_only_sheet(context, preview_sheet)["chapters"],
    }
    if target_character:
        template_context["removed_wordings"] = _list_removed_wordings(current_sheet, merged_sheet)
    return template_context


def _list_removed_wordings(current_sheet: Sheet, new_sheet: Sheet) -> list[str]:
    """List the truths that the import would remove, since the text may be an outdated export."""
    new_wordings = {truth.wording for truth in new_sheet.truths}
    return [truth.wording for truth in current_sheet.truths if truth.wording not in new_wordings]


def _get_user_override(request: HttpRequest, field: str) -> str:
    """Return the submitted value of `field`, unless it is what the last preview detected."""
    submitted_value = request.POST.get(field, "")
    return submitted_value if submitted_value != request.POST.get(f"found_{field}") else ""
