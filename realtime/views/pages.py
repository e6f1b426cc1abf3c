"""Views for campaign pages and dialogs, built from the same components as live updates."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from campaigns.access import ViewContext, require_seat
from campaigns.components.registry import STATIC_PAGE, build_dialog, build_page_slots
from campaigns.selectors import get_campaign
from realtime.compiler import render_template
from realtime.rendering import compute_digest, render_component, render_slot


def render_page(
    request: HttpRequest,
    context: ViewContext,
    template: str,
    template_context: Mapping[str, Any] | None = None,
    *,
    page: str = STATIC_PAGE,
    status: int = 200,
) -> HttpResponse:
    """Render a template that extends `campaigns/layout.html`."""
    campaign_uid = context.snapshot.uid
    slots = {slot.id: render_slot(slot, campaign_uid) for slot in build_page_slots(context, page)}
    live_config = {
        "page": page,
        "url": reverse("live", args=[campaign_uid, page]),
        "params": urlencode(context.params),
        "digests": urlencode({id: compute_digest(html) for id, html in slots.items()}),
    }
    layout_context = {
        "campaign": campaign_uid,
        "campaign_name": get_campaign(context.snapshot).name,
        "viewer": context.viewer,
        "slots": slots,
        "live": live_config,
    }
    html = render_template(template, {**layout_context, **(template_context or {})}, request)
    return HttpResponse(html, status=status)


def build_live_page_view(name: str, template: str) -> Callable[..., HttpResponseBase]:
    """Return the view of the page `name`. Its URL arguments and query become `context.params`."""

    @require_safe
    @require_seat
    def show_page(request: HttpRequest, context: ViewContext, **_: str) -> HttpResponse:
        return render_page(request, context, template, page=name)

    return show_page


@require_safe
@require_seat
def show_dialog(request: HttpRequest, context: ViewContext, dialog: str) -> HttpResponse:
    component = build_dialog(context, dialog)
    return HttpResponse(render_component(component, context.snapshot.uid))
