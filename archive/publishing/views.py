from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from archive.choices import PublishedItemKind
from archive.publishing.rendering import PublicPageLocation, get_rendered_public_page
from archive.publishing.selectors.items import get_published_uids, is_publishable
from archive.selectors import require_public_campaign_uid
from campaigns.access import ViewContext, require_found, require_gm, require_seat
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.language import use_campaign_language
from campaigns.visibility import Viewer


@require_safe
@never_cache
def show_public_page(
    request: HttpRequest, token: str, kind: str = "", subject: str = ""
) -> HttpResponse:
    """Never cached by clients, images included, so revoking the link takes effect at once."""
    campaign_uid = require_public_campaign_uid(token)
    location = _parse_location(request, reverse("public", args=[token]), kind, subject)

    def build_response(snapshot: Snapshot) -> HttpResponse:
        if kind and subject not in get_published_uids(snapshot, kind):
            raise Http404
        with use_campaign_language(snapshot):
            return _build_public_response(request, snapshot, location)

    return run_with_snapshot(campaign_uid, build_response)


@require_safe
@require_seat
def preview_public_page(
    request: HttpRequest, context: ViewContext, kind: str = "", subject: str = ""
) -> HttpResponse:
    """Unlike the public link, the preview includes publishable items that are not yet selected."""
    require_gm(context)
    root_url = reverse("publishing_preview", args=[context.snapshot.uid])
    location = _parse_location(request, root_url, kind, subject)
    if kind and not is_publishable(context.snapshot, kind, subject):
        raise Http404
    return _build_public_response(request, context.snapshot, location, reviewer=context.viewer)


def _parse_location(
    request: HttpRequest, root_url: str, kind: str, subject: str
) -> PublicPageLocation:
    start = request.GET.get("from", "")
    if kind not in ("", *PublishedItemKind.values) or not start.isprintable():
        raise Http404
    is_paginated = kind in ("", PublishedItemKind.SESSION)
    return PublicPageLocation(root_url, kind, subject, start if is_paginated else "")


def _build_public_response(
    request: HttpRequest,
    snapshot: Snapshot,
    location: PublicPageLocation,
    reviewer: Viewer | None = None,
) -> HttpResponse:
    page = get_rendered_public_page(snapshot, location, reviewer)
    headers = {"X-Robots-Tag": "noindex"}
    if "image" not in request.GET:
        return HttpResponse(page.html, headers=headers)
    image = require_found(page.images.get(request.GET["image"]))
    try:
        return HttpResponse(image.read_bytes(), content_type="image/webp", headers=headers)
    except FileNotFoundError:
        # The page was cached while the file still existed.
        raise Http404 from None
