"""Views for the user's name, language and password."""

from copy import copy

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language_from_request, override
from django.utils.translation import gettext as _

from accounts import actions, devices
from accounts.access import (
    find_request_user,
    limit_post_rate,
    render_invalid_link,
    require_request_user,
)
from accounts.forms import ChangePasswordForm, NewPasswordForm, ProfileForm
from accounts.middleware import delete_language_cookie
from accounts.models import AccountLink, User


@login_required
def edit_account(request: HttpRequest) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=copy(require_request_user(request)))
    if not form.is_valid():
        return render(request, "accounts/account.html", {"form": form})
    request.user = user = form.instance
    user.save(update_fields=["name", "language"])
    response = redirect("account")
    if not user.language:
        request.COOKIES.pop(settings.LANGUAGE_COOKIE_NAME, None)
        delete_language_cookie(response)
    with override(user.language or get_language_from_request(request)):
        messages.success(request, _("Saved."))
    return response


@login_required
@limit_post_rate("sign_in")
def change_password(request: HttpRequest) -> HttpResponse:
    user = require_request_user(request)
    if user.is_guest:
        return redirect("sign_up")
    form = ChangePasswordForm(user, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form, "account": user})
    user.set_password(form.cleaned_data["password"])
    actions.save_password(user)
    auth.update_session_auth_hash(request, user)
    # The session has a new key.
    devices.record_device(request, user)
    finish_password_change(request, user)
    return redirect("home")


@limit_post_rate("sign_in")
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    link = AccountLink.find_unexpired(token)
    if link is None or link.user is None:
        return render_invalid_link(request)
    form = NewPasswordForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form, "account": link.user})
    link.user.set_password(form.cleaned_data["password"])
    try:
        actions.save_password(link.user, link)
    except actions.LinkAlreadyUsedError:
        return render_invalid_link(request)
    current_user = find_request_user(request)
    # `auth.login` would end a guest's only session. The sign-in form transfers its seats.
    is_guest_session = current_user is not None and current_user.is_guest
    if not is_guest_session:
        auth.login(request, link.user)
    finish_password_change(request, link.user)
    return redirect("sign_in" if is_guest_session else "home")


def finish_password_change(request: HttpRequest, user: User) -> None:
    actions.revoke_other_devices(user, request.session.session_key)
    messages.success(request, _("Your password is changed, and your other devices are signed out."))
