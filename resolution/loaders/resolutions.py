"""Unfiltered reads of resolutions."""

from collections.abc import Iterable, Mapping

from django.db.models import QuerySet

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import select_rows
from campaigns.visibility.policy import compute_audience
from resolution.choices import ResolutionState
from resolution.data.resolutions import ResolutionData, ResolutionFrame
from resolution.loaders.scenes import build_scene_data
from resolution.models import Resolution


@cache_by_revision
def get_open_resolutions(snapshot: Snapshot) -> Mapping[str, ResolutionData]:
    return _index_resolutions(
        select_rows(
            lambda pk: query_resolutions(pk).filter(state=ResolutionState.OPEN), snapshot.pk
        )
    )


@cache_by_revision
def get_prepared_resolutions(
    snapshot: Snapshot, scene_pk: int | None
) -> Mapping[str, ResolutionData]:
    return _index_resolutions(
        query_resolutions(snapshot.pk).filter(state=ResolutionState.PREPARED, scene=scene_pk)
    )


@cache_by_revision
def find_resolution(snapshot: Snapshot, uid: str) -> ResolutionData | None:
    if open_resolution := get_open_resolutions(snapshot).get(uid):
        return open_resolution
    row = query_resolutions(snapshot.pk).filter(uid=uid).first()
    return build_resolution_data(row) if row else None


def find_previous_resolution(
    snapshot: Snapshot, resolution: ResolutionData
) -> ResolutionData | None:
    return find_resolution(snapshot, resolution.previous_uid) if resolution.previous_uid else None


def query_resolutions(campaign_pk: int) -> QuerySet[Resolution]:
    return Resolution.objects.filter(campaign=campaign_pk).select_related("scene").order_by("pk")


def _index_resolutions(rows: Iterable[Resolution]) -> dict[str, ResolutionData]:
    return {row.uid: build_resolution_data(row) for row in rows}


def build_resolution_data(row: Resolution) -> ResolutionData:
    """Convert `row`, which must be loaded with `select_related("scene")`."""
    frame = ResolutionFrame(
        intentions=row.intentions,
        stakes=row.stakes,
        focus=row.focus,
        zoom=row.zoom,
        outcomes=(row.left_outcome, row.right_outcome),
        frame_factors=row.frame_factors,
        chaos_risk=row.chaos_risk,
        illumination_possible=row.illumination_possible,
    )
    return ResolutionData(
        pk=row.pk,
        uid=row.uid,
        scene=build_scene_data(row.scene) if row.scene else None,
        state=row.state,
        audience=compute_audience(row),
        frame=frame,
        round=row.round,
        ready_seat_uids=tuple(row.ready),
        forms=(row.left_form, row.right_form),
        previous_uid=row.previous,
    )
