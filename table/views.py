from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import ViewContext, require_seat
from realtime.views.pages import render_page
from resolution.choices import ResolutionState
from resolution.selectors.resolutions import find_visible_resolution


@require_safe
@require_seat
def show_table(request: HttpRequest, context: ViewContext) -> HttpResponse:
    """Sheets and the chronicle link to `past`, which has a card only while it is settled."""
    past_uid = context.get_param("past")
    past = find_visible_resolution(context, past_uid) if past_uid else None
    if past and past.state == ResolutionState.DROPPED:
        return redirect("chronicle_resolution", context.snapshot.uid, past_uid)
    if past and past.state == ResolutionState.OPEN:
        query = {"scene": past.scene_uid, "resolution": past_uid}
        return redirect(reverse("table", args=[context.snapshot.uid], query=query))
    return render_page(request, context, "table/page.html", page="table")
