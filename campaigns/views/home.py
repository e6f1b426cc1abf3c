"""The home page: the user's campaigns, or the landing page for anonymous visitors."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts import rate_limits
from accounts.access import find_request_user
from accounts.models import SitePolicy, User
from campaigns.actions.campaign import CampaignNameForm
from campaigns.actions.creation import create_campaign
from campaigns.signals import campaign_created
from campaigns.user_selectors import list_memberships


def show_home(request: HttpRequest) -> HttpResponse:
    user = find_request_user(request)
    if user is None:
        has_owner = User.objects.filter(is_owner=True).exists()
        template_context = {"policy": SitePolicy.get_current(), "has_owner": has_owner}
        return render(request, "campaigns/home/landing.html", template_context)
    # Guests cannot create campaigns: losing the cookie would lose the campaign.
    if request.method == "POST" and user.is_guest:
        return redirect("sign_up")
    form = CampaignNameForm(request.POST or None)
    if form.is_valid():
        if not rate_limits.hit_rate_limit("campaign", user.pk):
            seat = create_campaign(form.cleaned_data["name"], user, user.name)
            campaign_created.send(None, seat=seat, pack_key=request.POST.get("pack", ""))
            return redirect("table", seat.campaign.uid)
        form.add_error("name", _("That is a lot of campaigns at once. Try again in an hour."))
    memberships = list_memberships(user)
    return render(request, "campaigns/home/list.html", {"form": form, "memberships": memberships})
