"""HTTP fallback for clients without a WebSocket: commands by POST, updates by polling."""

from django.http import HttpRequest, JsonResponse, QueryDict
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import ViewContext, require_seat
from campaigns.components.registry import build_page_slots_or_not_found
from realtime import presence, reconciler
from realtime.command_responses import handle_command
from realtime.dialogs import build_dialog_update
from realtime.impersonation import build_url_rewriter
from realtime.page_subscription import build_sync_frame
from realtime.rendering import build_renderer


@require_POST
@require_seat
def post_command(request: HttpRequest, context: ViewContext, command: str) -> JsonResponse:
    response = handle_command(
        context.snapshot.uid,
        context.viewer.seat_uid,
        command,
        request.headers.get("Command-Id", ""),
        request.POST,
        files=request.FILES,
        impersonator_seat_uid=context.viewer.impersonator_seat_uid,
    )
    return JsonResponse({"answer": response})


@require_safe
@require_seat
def poll_updates(request: HttpRequest, context: ViewContext, live: str) -> JsonResponse:
    campaign_uid = context.snapshot.uid
    seat_uid = context.viewer.own_seat_uid
    reconciler.start_reconciler()
    presence.mark_present(campaign_uid, f"poll-{seat_uid}", seat_uid)
    renderer = build_renderer(campaign_uid)
    frame = build_sync_frame(
        build_page_slots_or_not_found(context, live),
        parse_client_digests(request),
        renderer,
        build_url_rewriter(campaign_uid, context.params),
    )
    if dialog_key := request.headers.get("Dialog"):
        frame["dialog"] = build_dialog_update(
            context.snapshot, seat_uid, context.get_param("as"), dialog_key
        )
    present_seat_uids = sorted({seat_uid, *presence.list_present_seats(campaign_uid)})
    return JsonResponse({**frame, "here": present_seat_uids})


def parse_client_digests(request: HttpRequest) -> dict[str, str]:
    digests = QueryDict(request.headers.get("Digests", ""))
    return {id: str(digests[id]) for id in digests}
