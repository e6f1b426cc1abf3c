"""Views for invitations and seat links. GET changes nothing, since chat apps prefetch links."""

from django.contrib import auth, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from accounts.access import (
    find_request_user,
    is_tunnel_request,
    limit_post_rate,
    render_invalid_link,
)
from accounts.models import User
from campaigns.actions import joining, seat_requests
from campaigns.actions.seats import SeatNameForm, is_seat_name_taken
from campaigns.cache import get_latest_snapshot
from campaigns.commands import CommandRejectedError
from campaigns.user_selectors import InviteTarget, find_invite_target, find_seat_link_target


@limit_post_rate("invitation")
def join_campaign(request: HttpRequest, token: str) -> HttpResponse:
    user = find_request_user(request)
    invite = find_invite_target(token, user)
    if HtmxDetails(request):
        # The page of a pending request polls this view, and reloads once it has an answer.
        return HttpResponse(status=204) if _is_waiting(invite) else HttpResponseClientRefresh()
    # Users bookmark their invitation, so it redirects existing members even after it expires.
    if invite and invite.is_user_seated:
        return redirect("table", invite.campaign_uid)
    if invite is None or not invite.is_usable:
        return render_invalid_link(request)
    try:
        if user and "cancel" in request.POST:
            seat_requests.cancel_seat_request(token, user)
            return redirect("join", token)
        if _is_waiting(invite):
            return render(request, "campaigns/people/seat_request.html", {"invite": invite})
        return _handle_name_form(request, token, invite)
    except Http404:
        return render_invalid_link(request)


def _is_waiting(invite: InviteTarget | None) -> bool:
    if invite is None or not invite.is_usable or invite.is_user_seated:
        return False
    return bool(invite.seat_request and invite.seat_request.is_pending)


def _handle_name_form(request: HttpRequest, token: str, invite: InviteTarget) -> HttpResponse:
    user = find_request_user(request)
    form = SeatNameForm(request.POST or None, initial={"name": user.name if user else ""})
    duplicate_name = ""
    try:
        if form.is_valid():
            name = form.cleaned_data["name"]
            if "request_seat" in request.POST:
                ensure_signed_in(request, seat_requests.create_seat_request(token, user, name))
                return redirect("join", token)
            if not _is_unconfirmed_duplicate(request, invite, name):
                _accept_invite_and_sign_in(request, token, name)
                return redirect("table", invite.campaign_uid)
            duplicate_name = name
    except CommandRejectedError as error:
        form.add_error(None, error.message)
    template_context = {
        "form": form,
        "invite": invite,
        "duplicate_name": duplicate_name,
        "is_address_temporary": is_tunnel_request(request),
    }
    return render(request, "campaigns/people/join.html", template_context)


def _is_unconfirmed_duplicate(request: HttpRequest, invite: InviteTarget, name: str) -> bool:
    """A taken `name` needs confirmation, because it probably means a guest on a new device."""
    is_taken = is_seat_name_taken(get_latest_snapshot(invite.campaign_uid), name)
    return is_taken and request.POST.get("namesake") != name


def _accept_invite_and_sign_in(request: HttpRequest, token: str, name: str) -> None:
    user, seat_name = joining.accept_invite(token, find_request_user(request), name)
    ensure_signed_in(request, user)
    if seat_name != name:
        messages.info(request, _("You sit here as %(name)s.") % {"name": seat_name})


@limit_post_rate("invitation")
def open_seat_link(request: HttpRequest, token: str) -> HttpResponse:
    user = find_request_user(request)
    link = find_seat_link_target(token, user)
    if link and link.current_seat == link.seat:
        return redirect("table", link.seat.campaign_uid)
    if link is None or not link.is_usable:
        return render_invalid_link(request)
    template_context = {"seat": link.seat, "current_seat": link.current_seat, "error": ""}
    try:
        if request.method == "POST":
            ensure_signed_in(request, joining.claim_seat(token, user))
            return redirect("table", link.seat.campaign_uid)
    except CommandRejectedError as error:
        template_context["error"] = error.message
    except Http404:
        return render_invalid_link(request)
    return render(request, "campaigns/people/take_seat.html", template_context)


def ensure_signed_in(request: HttpRequest, user: User) -> None:
    if request.user != user:
        auth.login(request, user)
