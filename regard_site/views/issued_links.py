"""Carries a new link from the POST that creates it to the owner's page, which shows it once.

The redirect makes a reload harmless. A cookie carries the link, because a session would write its
token to the database.
"""

import json

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import add_never_cache_headers

COOKIE_NAME = "issued_link"
COOKIE_AGE_SECONDS = 60


def redirect_with_link(url: str, reset_username: str = "") -> HttpResponse:
    response = redirect("owner")
    response.set_signed_cookie(
        COOKIE_NAME,
        json.dumps({"url": url, "reset_username": reset_username}),
        max_age=COOKIE_AGE_SECONDS,
        path=reverse("owner"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def read_link(request: HttpRequest) -> dict[str, str] | None:
    value = request.get_signed_cookie(COOKIE_NAME, default=None, max_age=COOKIE_AGE_SECONDS)
    return json.loads(value) if value else None


def discard_link(request: HttpRequest, response: HttpResponse) -> None:
    if COOKIE_NAME in request.COOKIES:
        response.delete_cookie(COOKIE_NAME, path=reverse("owner"))
        add_never_cache_headers(response)
