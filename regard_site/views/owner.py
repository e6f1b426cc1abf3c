"""The owner's page: users, sign-up, storage and health."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import connection
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts import actions
from accounts.access import require_owner
from accounts.models import AccountLink, SitePolicy, User
from regard_site import health
from regard_site.backups import schedule, snapshots
from regard_site.network import get_site_url
from regard_site.tunnel.sharing import has_tunnel_stopped
from regard_site.views import issued_links, owner_campaigns

USERS_PER_PAGE = 30


@require_safe
@require_owner
def show_owner_page(request: HttpRequest) -> HttpResponse:
    response = render_owner_page(request)
    issued_links.discard_link(request, response)
    return response


@require_POST
@require_owner
def set_sign_up(request: HttpRequest) -> HttpResponse:
    actions.set_sign_up_policy(is_open="open" in request.POST)
    return redirect("owner")


@require_POST
@require_owner
def create_invitation(request: HttpRequest) -> HttpResponse:
    return issued_links.redirect_with_link(actions.create_sign_up_link())


@require_POST
@require_owner
def revoke_invitations(request: HttpRequest) -> HttpResponse:
    actions.expire_links(purpose=AccountLink.Purpose.SIGN_UP)
    return redirect("owner")


@require_POST
@require_owner
def reset_password(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id, is_guest=False, is_active=True)
    return issued_links.redirect_with_link(actions.create_reset_link(user), user.username)


@require_POST
@require_owner
def set_user_suspension(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id, is_owner=False)
    actions.set_suspended(user, suspended="suspend" in request.POST)
    if not user.is_active and owner_campaigns.is_last_gm(user):
        messages.warning(request, _("That account was the last GM of a campaign. Choose another."))
        return redirect("owner_campaigns")
    return redirect("owner")


def render_owner_page(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "").strip()[:100]
    invitations = AccountLink.query_unexpired().filter(purpose=AccountLink.Purpose.SIGN_UP)
    template_context = {
        "issued_link": issued_links.read_link(request),
        "query": query,
        "users": Paginator(search_users(query), USERS_PER_PAGE).get_page(request.GET.get("page")),
        "policy": SitePolicy.get_current(),
        "invitation_count": invitations.count(),
        "snapshots": snapshots.list_snapshots(),
        "backup_failure": schedule.read_last_failure(),
        "storage": health.compute_storage_usage(),
        "database_name": connection.display_name,
        "is_redis_available": health.is_redis_available() if settings.REDIS_URL else None,
        "public_url": get_site_url(),
        "has_tunnel_stopped": has_tunnel_stopped(),
        "data_dir": settings.DATA_DIR,
    }
    return render(request, "regard_site/owner/overview.html", template_context)


def search_users(query: str) -> QuerySet[User]:
    condition = Q(name__icontains=query) | Q(username__icontains=query, is_guest=False)
    return User.objects.filter(condition).order_by("is_guest", "-joined_at")
