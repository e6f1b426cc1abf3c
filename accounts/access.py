"""Authentication helpers and view decorators."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import rate_limits
from accounts.models import User

View = Callable[..., HttpResponse]


def find_request_user(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def require_request_user(request: HttpRequest) -> User:
    """Return the authenticated user. The view must use `login_required`."""
    assert isinstance(request.user, User)
    return request.user


def is_tunnel_request(request: HttpRequest) -> bool:
    """The peer of such a request is on loopback, so only the tunnel's headers identify it."""
    if not settings.TUNNEL_HOST:
        return False
    return "Cf-Ray" in request.headers or request.headers.get("Host") == settings.TUNNEL_HOST


def require_owner(view: View) -> View:
    @login_required
    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not require_request_user(request).is_owner:
            raise Http404
        return view(request, **kwargs)

    return wrapper


def limit_post_rate(limit_name: str) -> Callable[[View], View]:
    """Apply the rate limit `limit_name` to a view's POST requests, by client IP address."""

    def decorator(view: View) -> View:
        @wraps(view)
        def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if request.method == "POST" and rate_limits.hit_rate_limit(
                limit_name, rate_limits.get_client_ip(request)
            ):
                return render(request, "429.html", status=429)
            return view(request, **kwargs)

        return wrapper

    return decorator


def render_invalid_link(request: HttpRequest) -> HttpResponse:
    """Render the same 404 page for a used, expired, revoked or unknown link."""
    return render(request, "accounts/invalid_link.html", status=404)
