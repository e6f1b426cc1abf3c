"""The page on which a seat's earlier holder approves or signs out a device that a GM linked."""

from dataclasses import asdict

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import require_request_user
from campaigns.actions.whispers import apply_lock_decision
from campaigns.commands import CommandRejectedError
from campaigns.user_selectors import get_whisper_lock_state


@login_required
def resolve_whisper_locks(request: HttpRequest, campaign: str) -> HttpResponse:
    user = require_request_user(request)
    error_message = ""
    if request.method == "POST":
        decision = request.POST.get("decision", "")
        try:
            apply_lock_decision(user, campaign, decision, request.POST.get("seen", ""))
        except CommandRejectedError as error:
            error_message = error.message
        else:
            return redirect("table", campaign)
    template_context = {
        "campaign_uid": campaign,
        "error": error_message,
        **asdict(get_whisper_lock_state(user, campaign)),
    }
    return render(request, "campaigns/people/whispers.html", template_context)
