import re
from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, resolve_url
from django.urls import is_valid_path, reverse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from accounts import devices
from accounts.models import User

View = Callable[[HttpRequest], HttpResponse]

# Starts at the first character that no slug contains, or at a repeated slash.
_LINK_SUFFIX_PATTERN = re.compile(r"([^\w/-]|//).*", re.ASCII | re.DOTALL)


def strip_token_link_suffix(get_response: View) -> View:
    """Middleware that redirects a token link without the punctuation that a chat app appended."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 404 or request.resolver_match:
            return response
        stripped_path = _LINK_SUFFIX_PATTERN.sub("", request.path_info).removesuffix("/")
        url_match = is_valid_path(f"{stripped_path}/")
        if not url_match or "token" not in url_match.kwargs:
            return response
        return redirect(reverse(url_match.view_name, kwargs=url_match.kwargs, query=request.GET))

    return middleware


def redirect_htmx_to_sign_in(get_response: View) -> View:
    """Middleware that loads the sign-in page in the window: htmx would swap it into its target."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        htmx = HtmxDetails(request)
        if not htmx or not isinstance(response, HttpResponseRedirect):
            return response
        if urlsplit(response.url).path != resolve_url(settings.LOGIN_URL):
            return response
        next_url = htmx.current_url_abs_path or reverse("home")
        # A request for the page itself, such as a search, has a newer query than the window.
        if urlsplit(next_url).path == request.path:
            next_url = request.get_full_path()
        return HttpResponseClientRedirect(redirect_to_login(next_url).url)

    return middleware


def track_devices(get_response: View) -> View:
    """Middleware that records a device's use periodically, and detects one that was signed out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not isinstance(request.user, User):
            devices.remember_signed_out_user(request)
        elif devices.is_record_outdated(request):
            devices.record_device(request, request.user)
        return get_response(request)

    return middleware


def personalize_responses(get_response: View) -> View:
    """Middleware that activates the user's language and excludes responses from shared caches."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if isinstance(request.user, User) and request.user.language:
            translation.activate(request.user.language)
        response = get_response(request)
        set_language_cookie(request, response)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


def set_language_cookie(request: HttpRequest, response: HttpResponse) -> None:
    language = getattr(request.user, "language", "")
    if language and request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME) != language:
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            language,
            max_age=settings.LANGUAGE_COOKIE_AGE,
            path=settings.LANGUAGE_COOKIE_PATH,
            secure=settings.LANGUAGE_COOKIE_SECURE,
            samesite="Lax",
        )


def delete_language_cookie(response: HttpResponse) -> None:
    response.delete_cookie(settings.LANGUAGE_COOKIE_NAME, path=settings.LANGUAGE_COOKIE_PATH)
