"""The lists of the GM's desk. A `SceneSummary` has GM-only fields."""

from dataclasses import dataclass
from datetime import datetime

from campaigns.access import ViewContext, require_gm
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.models import PlaySession
from resolution.data.scenes import SceneData, SceneSummary
from resolution.loaders.desk import (
    load_scene_list_page,
    load_scene_summary,
    load_scenes_in_category,
)

# Sentinel used instead of a session uid.
NEXT_SESSION = "next"


@dataclass(frozen=True)
class SessionSummary:
    uid: str
    number: int
    title: str
    started_at: datetime


def get_scene_list_page(
    context: ViewContext, category: str, page: int = 0, query: str = ""
) -> tuple[SceneSummary, ...]:
    require_gm(context)
    return load_scene_list_page(context.snapshot, category, page, query)


def list_scenes_in_category(context: ViewContext, category: str) -> tuple[SceneSummary, ...]:
    require_gm(context)
    return load_scenes_in_category(context.snapshot, category)


def get_scene_summary(context: ViewContext, scene: SceneData) -> SceneSummary:
    require_gm(context)
    return load_scene_summary(context.snapshot, scene.pk)


@cache_by_revision
def list_session_summaries(
    snapshot: Snapshot, limit: int | None = None
) -> tuple[SessionSummary, ...]:
    """Return up to `limit` sessions, newest first."""
    rows = PlaySession.objects.filter(campaign=snapshot.pk).order_by("-number")[:limit]
    columns = rows.values_list("uid", "number", "title", "started_at")
    return tuple(SessionSummary(*row) for row in columns)
