from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.access import require_request_user
from campaigns.fields import normalize_text
from notifications.inbox.storage import mark_as_read
from notifications.selectors.messages import build_messages, query_notifications


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@never_cache
def show_inbox(request: HttpRequest) -> HttpResponse:
    """List the user's notifications across campaigns. A POST marks them all as read."""
    notifications = query_notifications(require_request_user(request))
    if request.method == "POST":
        mark_as_read(notifications)
        return redirect("inbox")
    inbox_messages = build_messages(notifications)
    context = {
        "inbox_messages": inbox_messages,
        "has_unread": not all(message.is_read for message in inbox_messages),
    }
    return render(request, "notifications/inbox.html", context)


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def sync_unread_notifications(request: HttpRequest) -> JsonResponse:
    """Return the unread uids, newest first. A POST first marks those of `campaign` as read."""
    notifications = query_notifications(require_request_user(request))
    if request.method == "POST":
        campaign_uid = normalize_text(request.POST.get("campaign", ""))
        mark_as_read(notifications.filter(seat__campaign__uid=campaign_uid))
    unread_messages = build_messages(notifications.filter(is_read=False))
    return JsonResponse({"unread": [message.uid for message in unread_messages]})
