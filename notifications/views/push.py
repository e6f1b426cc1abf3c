from functools import cache
from pathlib import Path

from django.contrib.auth.decorators import login_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import Device
from notifications.push.forms import SubscriptionForm
from notifications.push.subscriptions import delete_subscription, save_subscription
from notifications.push.vapid import get_public_key
from notifications.time_zones import get_browser_time_zone


@require_safe
def serve_service_worker(request: HttpRequest) -> HttpResponse:
    """Served at the site's root, because a worker controls only the pages below its own URL."""
    return HttpResponse(_read_service_worker(), content_type="text/javascript; charset=utf-8")


@require_http_methods(["GET", "POST", "DELETE"])
@login_required
@never_cache
def sync_push_subscription(request: HttpRequest) -> JsonResponse:
    """Return the site's public key; or save or delete the subscription of this device."""
    if request.method == "GET":
        return JsonResponse({"key": get_public_key()})
    device = get_object_or_404(Device, session_key=request.session.session_key)
    if request.method == "DELETE":
        delete_subscription(device)
        return JsonResponse({})
    form = SubscriptionForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"errors": form.errors}, status=400)
    save_subscription(device, time_zone=get_browser_time_zone(request), **form.cleaned_data)
    return JsonResponse({})


@cache
def _read_service_worker() -> bytes:
    return Path(str(finders.find("js/notifications/service-worker.js"))).read_bytes()
