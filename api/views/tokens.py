"""The account page's token actions."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import require_request_user
from accounts.links import build_public_url
from api import actions
from api.forms import TokenForm
from campaigns.commands import CommandRejectedError
from campaigns.fields import normalize_text


@never_cache
@login_required
def create_token(request: HttpRequest) -> HttpResponse:
    """Render the secret in the response to the POST, so that it is never stored in a session."""
    user = require_request_user(request)
    form = TokenForm(user, request.POST or None)
    if form.is_valid():
        name, campaign_uid = form.cleaned_data["name"], form.cleaned_data["campaign"]
        is_read_only = form.cleaned_data["is_read_only"]
        try:
            secret = actions.create_user_token(user, campaign_uid, name, is_read_only=is_read_only)
        except CommandRejectedError as error:
            form.add_error(None, error.message)
        else:
            campaign_url = build_public_url("api_get_campaign", campaign_uid)
            template_context = {"name": name, "secret": secret, "campaign_url": campaign_url}
            return render(request, "api/created_token.html", template_context)
    return render(request, "api/new_token.html", {"form": form})


@require_POST
@login_required
def revoke_token(request: HttpRequest) -> HttpResponse:
    token_uid = normalize_text(request.POST.get("token", ""))
    actions.revoke_token(require_request_user(request), token_uid)
    messages.success(request, _("That token is revoked."))
    return redirect("account")
