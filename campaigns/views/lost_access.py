"""Tells a former member why a campaign's URL no longer works. Anyone else learns nothing."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import find_request_user
from campaigns.user_selectors import find_lost_access


def render_lost_access(request: HttpRequest) -> HttpResponse | None:
    """Return the explanation, with status 404, on which an open page reloads; or None."""
    url_match = request.resolver_match
    if url_match is None or "campaign" not in url_match.kwargs:
        return None
    user = find_request_user(request)
    if user is None:
        return None
    lost_access = find_lost_access(user, url_match.kwargs["campaign"])
    if lost_access is None:
        return None
    if lost_access.cause == "signed_out":
        return render(request, "campaigns/people/signed_out.html", status=404)
    template_context = {
        "cause": lost_access.cause,
        "seat": lost_access.membership,
        "is_restorable": lost_access.is_restorable,
    }
    return render(request, "campaigns/lost_access.html", template_context, status=404)
