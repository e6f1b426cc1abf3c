from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaigns.access import ViewContext, require_seat
from realtime.views.pages import render_page
from sheets.selectors.characters import get_character


@require_safe
@require_seat
def show_sheet(request: HttpRequest, context: ViewContext, character: str) -> HttpResponse:
    """Render the live sheet, with the character's name as the page title."""
    template_context = {"name": get_character(context, character).name}
    return render_page(request, context, "sheets/sheet.html", template_context, page="sheet")
