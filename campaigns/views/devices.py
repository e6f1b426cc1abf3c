from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import require_request_user
from campaigns.actions import devices


@require_POST
@login_required
def sign_out_device(request: HttpRequest) -> HttpResponse:
    user = require_request_user(request)
    for device in devices.list_revocable_devices(user):
        is_current = device.session_key == request.session.session_key
        if str(device.uid) == request.POST.get("device") and not is_current:
            devices.sign_out_device(user, device)
            messages.success(request, _("That device is signed out."))
    return redirect("account")
