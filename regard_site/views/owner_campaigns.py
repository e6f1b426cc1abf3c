"""The owner's list of campaigns. It shows names and roles, and no other campaign content."""

from collections import defaultdict
from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.access import require_owner
from accounts.models import User
from archive.models import PublicLink
from archive.publishing.actions import revoke_public_link
from campaigns.actions import gm_assignment
from campaigns.choices import Role
from campaigns.commands import CommandRejectedError
from campaigns.loaders import query_account_gm_seats
from campaigns.models import Campaign, Seat
from campaigns.transactions import lock_campaign

CAMPAIGNS_PER_PAGE = 20


@dataclass(frozen=True)
class SeatSummary:
    name: str
    role_label: str
    # Empty if no account that can sign in holds the seat.
    username: str


@require_safe
@require_owner
def list_campaigns(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "").strip()[:120]
    campaigns = (
        _query_campaigns()
        .filter(name__icontains=query)
        .annotate(
            has_gm=Exists(query_account_gm_seats().filter(campaign=OuterRef("pk"))),
            is_public=Exists(PublicLink.objects.filter(campaign=OuterRef("pk"))),
        )
        .order_by("has_gm", "-pk")
        .values("pk", "uid", "name", "has_gm", "is_public")
    )
    page = Paginator(campaigns, CAMPAIGNS_PER_PAGE).get_page(request.GET.get("page"))
    seats_by_campaign = _group_seat_summaries([campaign["pk"] for campaign in page])
    rows = [(campaign, seats_by_campaign[campaign["pk"]]) for campaign in page]
    template_context = {"query": query, "page": page, "rows": rows}
    return render(request, "regard_site/owner/campaigns.html", template_context)


@require_POST
@require_owner
def assign_gm(request: HttpRequest, campaign: str) -> HttpResponse:
    get_object_or_404(_query_campaigns(), uid=campaign)
    username = User.normalize_username(request.POST.get("username", "").replace("\0", "").strip())
    user = User.objects.filter(username=username, is_guest=False, is_active=True).first()
    if user is None:
        messages.error(request, _("No account that can sign in has that username."))
        return redirect("owner_campaigns")
    try:
        with lock_campaign(campaign) as context:
            seat = gm_assignment.assign_gm(context, user)
    except CommandRejectedError as error:
        messages.error(request, error.message)
    else:
        messages.success(request, _("%(name)s is now a GM.") % {"name": seat.name})
    return redirect("owner_campaigns")


@require_POST
@require_owner
def close_public_link(request: HttpRequest, campaign: str) -> HttpResponse:
    get_object_or_404(_query_campaigns(), uid=campaign)
    with lock_campaign(campaign) as context:
        revoke_public_link(context)
    messages.success(request, _("The public link is revoked."))
    return redirect("owner_campaigns")


def is_last_gm(user: User) -> bool:
    """Return whether the suspended `user` is a GM of a campaign where no other GM can sign in."""
    gm_seats = user.seats.filter(role=Role.GM, removed_at=None, campaign__deleted_at=None)
    return gm_seats.exclude(campaign__in=query_account_gm_seats().values("campaign")).exists()


def _query_campaigns() -> QuerySet[Campaign]:
    return Campaign.objects.filter(deleted_at=None)


def _group_seat_summaries(campaign_ids: list[int]) -> dict[int, list[SeatSummary]]:
    seats = Seat.objects.filter(campaign__in=campaign_ids, removed_at=None)
    account_seats = seats.filter(holders__is_guest=False, holders__is_active=True)
    usernames = dict(account_seats.values_list("pk", "holders__username"))
    summaries = defaultdict(list)
    for seat in seats.order_by("role", "pk"):
        summary = SeatSummary(seat.name, seat.get_role_display(), usernames.get(seat.pk, ""))
        summaries[seat.campaign_id].append(summary)
    return summaries
