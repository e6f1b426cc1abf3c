"""Selectors for a campaign's public link."""

from django.shortcuts import get_object_or_404

from archive.models import PublicLink
from campaigns.access import ViewContext, require_gm
from campaigns.cache import Snapshot, cache_by_revision


def has_public_link(snapshot: Snapshot) -> bool:
    return _load_public_token(snapshot) is not None


def find_public_token(context: ViewContext) -> str | None:
    require_gm(context)
    return _load_public_token(context.snapshot)


def require_public_campaign_uid(token: str) -> str:
    """Return the uid of the campaign that `token` grants access to, or raise `Http404`."""
    links = PublicLink.objects.filter(campaign__deleted_at=None).select_related("campaign")
    return get_object_or_404(links, token=token).campaign.uid


@cache_by_revision
def _load_public_token(snapshot: Snapshot) -> str | None:
    return PublicLink.objects.filter(campaign=snapshot.pk).values_list("token", flat=True).first()
