"""The overlay's page, and its polling fallback. Neither reads the request's user."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import require_found
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.components.base import Slot
from campaigns.language import use_campaign_language
from realtime.impersonation import build_url_rewriter
from realtime.page_subscription import build_sync_frame
from realtime.rendering import build_renderer, compute_digest, render_slot
from realtime.views.polling import parse_client_digests
from table.overlay.components.display import build_overlay_slot
from table.overlay.options import OverlayOptions, parse_options
from table.overlay.selectors import build_overlay_context, find_overlay_campaign_uid

type OverlayView = Callable[[HttpRequest, str, str, Slot, OverlayOptions], HttpResponse]


def require_overlay_token(view: OverlayView) -> Callable[..., HttpResponse]:
    """Decorate `view(request, token, campaign_uid, slot, options)`.

    An invalid token gets a transparent page, because the site's 404 page would cover a stream.
    """

    @require_safe
    @never_cache
    @wraps(view)
    def wrapper(request: HttpRequest, token: str) -> HttpResponse:
        options = parse_options(request.GET)

        def call_view(snapshot: Snapshot) -> HttpResponse:
            with use_campaign_language(snapshot):
                slot = build_overlay_slot(build_overlay_context(snapshot, token), options)
                return view(request, token, snapshot.uid, slot, options)

        with translation.override(options.language):
            try:
                campaign_uid = require_found(find_overlay_campaign_uid(token))
                response = run_with_snapshot(campaign_uid, call_view)
            except Http404:
                html = render_to_string("table/overlay/page.html", {"options": options})
                response = HttpResponse(html, status=404)
        response["Content-Language"] = options.language
        response["Referrer-Policy"] = "no-referrer"
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapper


@require_overlay_token
def show_overlay(
    request: HttpRequest, token: str, campaign_uid: str, slot: Slot, options: OverlayOptions
) -> HttpResponse:
    content = render_slot(slot, campaign_uid)
    live_config = {
        "url": reverse("overlay_live", args=[token]),
        "params": urlencode(options.to_params()),
        "digests": urlencode({slot.id: compute_digest(content)}),
    }
    template_context = {"options": options, "content": content, "live": live_config}
    return HttpResponse(render_to_string("table/overlay/page.html", template_context))


@require_overlay_token
def poll_overlay(
    request: HttpRequest, token: str, campaign_uid: str, slot: Slot, options: OverlayOptions
) -> HttpResponse:
    renderer, rewriter = build_renderer(campaign_uid), build_url_rewriter(campaign_uid, {})
    frame = build_sync_frame((slot,), parse_client_digests(request), renderer, rewriter)
    return JsonResponse(frame)
