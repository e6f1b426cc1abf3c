from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from accounts.access import is_tunnel_request

View = Callable[[HttpRequest], HttpResponse]


def secure_tunnel_responses(get_response: View) -> View:
    """Middleware that requires HTTPS through the tunnel.

    Django's settings for this apply to every request, and the host uses plain HTTP at `LOCAL_URL`.
    """
    if not settings.TUNNEL_HOST:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_tunnel_request(request):
            return get_response(request)
        if request.headers.get("X-Forwarded-Proto") == "http":
            return HttpResponseRedirect(f"https://{settings.TUNNEL_HOST}{request.get_full_path()}")
        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = True
        response.headers.setdefault("Cross-Origin-Opener-Policy", "same-origin")
        return response

    return middleware
