from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.http import require_http_methods

from campaigns.access import ViewContext, require_seat
from campaigns.fields import normalize_text
from chat.actions.bookmarks import advance_bookmark
from chat.selectors.bookmarks import get_last_read_uid


@require_http_methods(["GET", "POST"])
@require_seat
def sync_bookmark(request: HttpRequest, context: ViewContext) -> JsonResponse:
    """Return the seat's bookmark, advancing it on POST. Responds 404 during impersonation."""
    if context.viewer.impersonator_seat_uid:
        raise Http404
    if request.method == "POST":
        advance_bookmark(context, normalize_text(request.POST.get("entry", "")))
    return JsonResponse({"entry": get_last_read_uid(context)})
