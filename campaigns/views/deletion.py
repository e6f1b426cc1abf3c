from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import find_request_user, limit_post_rate, require_request_user
from accounts.forms import ChangePasswordForm
from accounts.views import sessions
from campaigns.access import ViewContext, require_gm, require_seat
from campaigns.actions import deletion
from campaigns.commands import CommandRejectedError, execute_command
from campaigns.limits import DELETION_GRACE_PERIOD
from campaigns.selectors import get_campaign
from campaigns.user_selectors import compute_deletion_impact


class DeleteAccountForm(ChangePasswordForm):
    password: Any = None


@require_seat
def delete_campaign(request: HttpRequest, context: ViewContext) -> HttpResponse:
    """Confirm and delete. The page is not live: a closing socket would preempt the redirect."""
    require_gm(context)
    template_context = {
        "deleted_campaign": get_campaign(context.snapshot),
        "days": DELETION_GRACE_PERIOD.days,
    }
    if request.method == "POST":
        seat_uid = context.viewer.own_seat_uid
        try:
            result = execute_command(context.snapshot.uid, seat_uid, "campaign.delete", {})
        except CommandRejectedError as error:
            template_context["error"] = error.message
        else:
            return redirect(result.redirect_url)
    return render(request, "campaigns/delete_campaign.html", template_context)


@require_POST
@login_required
def restore_campaign(request: HttpRequest, campaign: str) -> HttpResponse:
    try:
        deletion.restore_campaign(require_request_user(request), campaign)
    except CommandRejectedError as error:
        messages.error(request, error.message)
        return redirect("sign_up")
    notice = _(
        "The campaign is back. Its public link, invitations and seat links stay revoked: "
        "make new ones if you need them."
    )
    messages.success(request, notice)
    return redirect("table", campaign)


@login_required
@limit_post_rate("sign_in")
def delete_account(request: HttpRequest) -> HttpResponse:
    user = require_request_user(request)
    data = request.POST if request.method == "POST" else None
    form = forms.Form(data) if user.is_guest else DeleteAccountForm(user, data)
    if form.is_valid():
        try:
            deletion.delete_account(user)
        except CommandRejectedError as error:
            form.add_error(None, error.message)
        else:
            auth.logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("home")
    template_context = {"form": form, "impact": compute_deletion_impact(user)}
    return render(request, "campaigns/delete_account.html", template_context)


def sign_out(request: HttpRequest) -> HttpResponse:
    """Sign out, unless that would leave a campaign with no GM: a guest cannot sign in again."""
    user = find_request_user(request)
    if user and user.is_guest:
        impact = compute_deletion_impact(user)
        if impact.blocking_seats:
            return render(request, "campaigns/sign_out_blocked.html", {"impact": impact})
    return sessions.sign_out(request)
