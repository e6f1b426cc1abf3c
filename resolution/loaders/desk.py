"""Unfiltered lists of scenes, by category."""

from itertools import islice

from django.db.models import QuerySet

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.normalization import compute_name_key
from resolution.choices import SceneState
from resolution.data.scenes import SceneSummary
from resolution.limits import SCENE_PAGE_SIZE
from resolution.models import Scene


def query_prepared_scenes(snapshot: Snapshot) -> QuerySet[Scene]:
    rows = _query_scenes(snapshot).filter(state=SceneState.PREPARED, archived=False)
    return rows.order_by("position", "pk")


@cache_by_revision
def load_scene_list_page(
    snapshot: Snapshot, category: str, page: int = 0, query: str = ""
) -> tuple[SceneSummary, ...]:
    """Return one page of `category`, plus the first scene of the next page if there is one."""
    rows = _build_category_querysets(snapshot)[category]
    start_index = page * SCENE_PAGE_SIZE
    end_index = start_index + SCENE_PAGE_SIZE + 1
    if query:
        rows = _filter_by_title(rows, query, limit=end_index)
    return _build_scene_summaries(rows[start_index:end_index])


@cache_by_revision
def load_scenes_in_category(snapshot: Snapshot, category: str) -> tuple[SceneSummary, ...]:
    """Return every scene in `category` ("live" or "prepared"), without pagination."""
    return _build_scene_summaries(_build_category_querysets(snapshot)[category])


@cache_by_revision
def load_scene_summary(snapshot: Snapshot, scene_pk: int) -> SceneSummary:
    return _build_scene_summaries(_query_scenes(snapshot).filter(pk=scene_pk))[0]


def _query_scenes(snapshot: Snapshot) -> QuerySet[Scene]:
    return Scene.objects.filter(campaign=snapshot.pk)


def _build_category_querysets(snapshot: Snapshot) -> dict[str, QuerySet[Scene]]:
    unarchived = _query_scenes(snapshot).filter(archived=False).order_by("-opened_at", "-pk")
    return {
        "prepared": query_prepared_scenes(snapshot),
        "live": unarchived.filter(state=SceneState.LIVE),
        "closed": unarchived.filter(state=SceneState.CLOSED),
        "archived": _query_scenes(snapshot).filter(archived=True).order_by("-pk"),
    }


def _filter_by_title(rows: QuerySet[Scene], query: str, limit: int) -> QuerySet[Scene]:
    """Match in Python, since SQLite has no accent-insensitive comparison."""
    normalized_query = compute_name_key(query)
    titles = rows.values_list("pk", "title")
    matching_pks = (pk for pk, title in titles if normalized_query in compute_name_key(title))
    return rows.filter(pk__in=list(islice(matching_pks, limit)))


def _build_scene_summaries(rows: QuerySet[Scene]) -> tuple[SceneSummary, ...]:
    columns = ("uid", "title", "state", "intended_audience", "archived", "session__number")
    return tuple(SceneSummary(*row) for row in rows.values_list(*columns, "for_next_session"))
