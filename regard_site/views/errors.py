"""Error pages, each with instructions for the user."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.defaults import page_not_found

from campaigns.views.lost_access import render_lost_access


def show_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return build_too_large_response(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    # Rendered without `request`: one with a disallowed host has not passed through middleware.
    html = render_to_string("400.html", {"wrong_host": isinstance(exception, DisallowedHost)})
    return HttpResponse(html, status=400)


def show_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render_lost_access(request) or page_not_found(request, exception)


def build_too_large_response(max_bytes: int) -> HttpResponse:
    return HttpResponse(render_to_string("413.html", {"megabytes": max_bytes // 2**20}), status=413)


def show_csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    wrong_origin = reason.startswith(("Origin", "Referer"))
    return render(request, "403_csrf.html", {"wrong_origin": wrong_origin}, status=403)
