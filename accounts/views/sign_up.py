"""Sign-up views: by owner link, by invitation link, from a guest, or open sign-up."""

from copy import copy

from django.contrib import auth, messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts import actions
from accounts.access import (
    find_request_user,
    is_tunnel_request,
    limit_post_rate,
    render_invalid_link,
)
from accounts.forms import SignUpForm
from accounts.models import AccountLink, SitePolicy, User


@limit_post_rate("sign_in")
def sign_up(request: HttpRequest) -> HttpResponse:
    user = find_request_user(request)
    if user and not user.is_guest:
        return redirect("account")
    # A guest already accepted a campaign invitation, so needs no sign-up link.
    if user is None and not SitePolicy.get_current().sign_up_is_open:
        return render(request, "accounts/sign_up_closed.html", status=403)
    return handle_sign_up_form(request, None)


@limit_post_rate("sign_in")
def sign_up_by_link(request: HttpRequest, token: str) -> HttpResponse:
    link = AccountLink.find_unexpired(token)
    if link is None or link.purpose == AccountLink.Purpose.RESET:
        return render_invalid_link(request)
    # The terminal shows this link beside the public address, which hosts send as a screenshot.
    if link.purpose == AccountLink.Purpose.OWNER and is_tunnel_request(request):
        return render_invalid_link(request)
    try:
        return handle_sign_up_form(request, link)
    except actions.LinkAlreadyUsedError:
        return render_invalid_link(request)


def handle_sign_up_form(request: HttpRequest, link: AccountLink | None) -> HttpResponse:
    previous_user = find_request_user(request)
    # Copy the user, because a ModelForm mutates its instance even when validation fails.
    guest = copy(previous_user) if previous_user and previous_user.is_guest else None
    data = request.POST if request.method == "POST" else None
    form = SignUpForm(data, instance=guest, initial={"username": ""})
    if form.is_valid() and (account := try_create_account(form, link)):
        auth.login(request, account)
        if previous_user:
            actions.notify_sessions_ended(previous_user.pk)
        messages.success(request, _("Your account is ready."))
        return redirect("home")
    for_owner = link and link.purpose == AccountLink.Purpose.OWNER
    return render(request, "accounts/sign_up.html", {"form": form, "for_owner": for_owner})


def try_create_account(form: SignUpForm, link: AccountLink | None) -> User | None:
    account = form.build_user()
    try:
        actions.create_account(account, link)
    except IntegrityError:
        # A concurrent request took the same username.
        form.add_error("username", account.unique_error_message(User, ["username"]))
        return None
    return account
