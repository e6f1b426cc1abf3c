"""Sign-in and sign-out views."""

from typing import Any

from django.contrib import auth
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import actions
from accounts.access import find_request_user, limit_post_rate
from accounts.forms import SignInForm
from accounts.middleware import delete_language_cookie
from accounts.models import SitePolicy, User
from accounts.signals import guest_replaced


class SignInView(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(policy=SitePolicy.get_current(), **context)

    def form_invalid(self, form: Any) -> HttpResponse:
        if form.has_error(NON_FIELD_ERRORS, "inactive"):
            return render(self.request, "accounts/suspended.html", status=403)
        return super().form_invalid(form)

    def form_valid(self, form: Any) -> HttpResponse:
        previous_user = find_request_user(self.request)
        response = super().form_valid(form)
        if previous_user and previous_user.is_guest and form.cleaned_data["bring_seats"]:
            actions.merge_guest(previous_user, form.get_user())
        if previous_user and previous_user.is_guest:
            guest_replaced.send(User, guest=previous_user)
        if previous_user:
            actions.notify_sessions_ended(previous_user.pk)
        return response


sign_in = limit_post_rate("sign_in")(SignInView.as_view())  # type: ignore[arg-type]


def sign_out(request: HttpRequest) -> HttpResponse:
    user = find_request_user(request)
    if user is None:
        return redirect("home")
    # A guest cannot sign in again, so sign-out requires confirmation.
    if request.method != "POST" or (user.is_guest and "sure" not in request.POST):
        return render(request, "accounts/sign_out.html")
    auth.logout(request)
    actions.notify_sessions_ended(user.pk)
    response = redirect("home")
    delete_language_cookie(response)
    return response
