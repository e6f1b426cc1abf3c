"""Views that set, confirm and unsubscribe an address. A GET, which scanners send, never writes."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from accounts import rate_limits
from accounts.access import render_invalid_link, require_request_user
from accounts.models import User
from notifications.email import addresses
from notifications.time_zones import get_browser_time_zone

ADDRESS_FIELD = forms.EmailField(max_length=254)


@require_POST
@login_required
def save_address(request: HttpRequest) -> HttpResponse:
    user = require_request_user(request)
    if "remove" in request.POST:
        addresses.delete_address(user)
        messages.success(request, _("You will get no more e-mail."))
    else:
        try:
            _request_confirmation(request, user)
        except ValidationError as error:
            messages.error(request, error.messages[0])
    return redirect("account")


def _request_confirmation(request: HttpRequest, user: User) -> None:
    if not addresses.is_email_enabled():
        raise ValidationError(_("This site sends no e-mail."))
    address = ADDRESS_FIELD.clean(request.POST.get("address"))
    status = addresses.find_address_status(user)
    if status and status.is_confirmed and status.address == address:
        return
    # The address has a limit of its own, because guests cost nothing to create.
    for key in (user.pk, address.casefold()):
        if rate_limits.hit_rate_limit("email_confirmation", key):
            raise ValidationError(_("Too many confirmations were asked for. Try again in an hour."))
    addresses.replace_address(user, address, get_browser_time_zone(request))
    messages.success(request, _("A link is on its way. Open it to confirm the address."))


@never_cache
def confirm_address(request: HttpRequest, token: str) -> HttpResponse:
    try:
        rows = addresses.CONFIRMATION_LINK.query_address(token)
    except BadSignature:
        return render_invalid_link(request)
    if request.method == "POST":
        rows.update(is_confirmed=True)
    if not (row := rows.first()):
        return render_invalid_link(request)
    template_context = {"address": row.address, "is_confirmed": row.is_confirmed}
    return render(request, "notifications/email/confirm.html", template_context)


@csrf_exempt
@never_cache
def unsubscribe_address(request: HttpRequest, token: str) -> HttpResponse:
    """RFC 8058: a mail provider sends the POST, with no cookie, and must get no redirect."""
    try:
        rows = addresses.UNSUBSCRIBE_LINK.query_address(token)
    except BadSignature:
        return render_invalid_link(request)
    if request.method == "POST":
        rows.delete()
    address = rows.values_list("address", flat=True).first()
    return render(request, "notifications/email/unsubscribe.html", {"address": address})
