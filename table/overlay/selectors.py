"""Selectors for the overlay's link, and for the story lines that it shows."""

from django.http import Http404
from django.utils.crypto import constant_time_compare

from campaigns.access import ViewContext, require_gm
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.log import LogEntry
from campaigns.event_types import EventFlag
from campaigns.log.selectors import get_log_window
from campaigns.selectors import get_campaign
from campaigns.visibility import WHOLE_TABLE
from resolution.selectors.scenes import find_visible_scene
from table.models import OverlayLink


def find_overlay_token(context: ViewContext) -> str | None:
    require_gm(context)
    return _load_token(context.snapshot)


def find_overlay_campaign_uid(token: str) -> str | None:
    links = OverlayLink.objects.filter(token=token, campaign__deleted_at=None)
    return links.values_list("campaign__uid", flat=True).first()


def build_overlay_context(snapshot: Snapshot, token: str) -> ViewContext:
    """Raise `Http404` unless `token` is valid at the revision of `snapshot`."""
    current_token = _load_token(snapshot)
    is_valid = current_token is not None and constant_time_compare(token, current_token)
    if not is_valid or get_campaign(snapshot).deleted:
        raise Http404
    return ViewContext(snapshot, WHOLE_TABLE)


def list_latest_story_posts(context: ViewContext, limit: int) -> list[LogEntry]:
    """List posts in character and narrations since the last divider, oldest first.

    A post keeps its audience when its scene is limited later, so the scene is checked too.
    """
    posts: list[LogEntry] = []
    for entry in reversed(get_log_window(context.snapshot, context.viewer, "").entries):
        if len(posts) == limit or entry.has_flag(EventFlag.DIVIDER):
            break
        is_story_post = entry.has_flag(EventFlag.POST | EventFlag.STORY) and entry.text
        if is_story_post and (not entry.scene or find_visible_scene(context, entry.scene)):
            posts.append(entry)
    return posts[::-1]


@cache_by_revision
def _load_token(snapshot: Snapshot) -> str | None:
    return OverlayLink.objects.filter(campaign=snapshot.pk).values_list("token", flat=True).first()
