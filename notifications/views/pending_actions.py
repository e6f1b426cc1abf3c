from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.access import require_request_user
from notifications.selectors.campaign_summaries import iter_pending_summaries


@require_safe
@login_required
@never_cache
def show_pending_actions(request: HttpRequest) -> JsonResponse:
    """Return the counts and pauses for the tab's title, and the HTML list for the home page."""
    summaries = list(iter_pending_summaries(require_request_user(request)))
    counts = {
        summary.campaign.uid: {"waits": len(summary.actions), "unread": summary.unread_count}
        for summary in summaries
    }
    list_html = render_to_string(
        "notifications/pending_actions.html#list", {"summaries": summaries}
    )
    paused_uids = [summary.campaign.uid for summary in summaries if summary.is_paused]
    return JsonResponse({"counts": counts, "list": list_html, "paused": paused_uids})
