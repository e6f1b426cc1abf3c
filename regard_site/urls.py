from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from regard_site.views import demo, errors, health, owner, owner_backups, owner_campaigns

handler400 = errors.show_bad_request
handler404 = errors.show_not_found

owner_patterns = [
    path("", owner.show_owner_page, name="owner"),
    path("sign-up/", owner.set_sign_up, name="owner_sign_up"),
    path("invite/", owner.create_invitation, name="owner_invite"),
    path("revoke/", owner.revoke_invitations, name="owner_revoke"),
    path("users/<int:user_id>/reset/", owner.reset_password, name="owner_reset"),
    path("users/<int:user_id>/suspend/", owner.set_user_suspension, name="owner_suspend"),
    path("backups/", owner_backups.show_backups, name="owner_backups"),
    path("backups/create/", owner_backups.create_backup, name="owner_create_backup"),
    path("campaigns/", owner_campaigns.list_campaigns, name="owner_campaigns"),
    path("campaigns/<slug:campaign>/gm/", owner_campaigns.assign_gm, name="owner_assign_gm"),
    path(
        "campaigns/<slug:campaign>/unpublish/",
        owner_campaigns.close_public_link,
        name="owner_close_public_link",
    ),
]

site_patterns: list[URLPattern | URLResolver] = [
    path("healthz", health.check_health, name="healthz"),
    path("demo/", demo.open_demo, name="demo"),
    path("owner/", include(owner_patterns)),
    path("", include("accounts.urls")),
    path("", include("campaigns.urls")),
    path("", include("realtime.urls")),
    path("", include("rulesets.urls")),
    path("", include("sheets.urls")),
    path("", include("resolution.urls")),
    path("", include("chat.urls")),
    path("", include("journal.urls")),
    path("", include("table.urls")),
    path("", include("packs.urls")),
    path("", include("notifications.urls")),
    path("", include("archive.urls")),
    path("", include("search.urls")),
    path("", include("exports.urls")),
    path("", include("api.urls")),
]

ROUTE_PREFIX = f"{settings.PATH_PREFIX}/".removeprefix("/")
urlpatterns = [path(ROUTE_PREFIX, include(site_patterns))]
