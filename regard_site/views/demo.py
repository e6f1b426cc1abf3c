from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts import rate_limits
from accounts.access import find_request_user
from regard_site import demo


@require_POST
@login_required
def open_demo(request: HttpRequest) -> HttpResponse:
    user = find_request_user(request)
    if user is None or user.is_guest:
        return redirect("sign_up")
    if rate_limits.hit_rate_limit("campaign", user.pk):
        return render(request, "429.html", status=429)
    return redirect("table", demo.create_demo_campaign(user).uid)
