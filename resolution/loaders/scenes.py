"""Unfiltered reads of scenes and their contents."""

from collections.abc import Mapping

from campaigns.access import require_found
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.models import Image
from campaigns.query_cache import select_first_row, select_rows
from resolution.choices import SceneState
from resolution.data.scenes import (
    CastMemberData,
    HandoutData,
    ImageData,
    SceneData,
    SceneDetails,
    SceneNotes,
    SceneTruthData,
)
from resolution.models import CastMember, Handout, Scene, SceneTruth


@cache_by_revision
def get_live_scenes(snapshot: Snapshot) -> Mapping[str, SceneData]:
    """Return the live scenes by uid, most recently opened first."""
    rows = select_rows(
        lambda pk: Scene.objects.filter(campaign=pk, state=SceneState.LIVE).order_by(
            "-opened_at", "-pk"
        ),
        snapshot.pk,
    )
    return {row.uid: build_scene_data(row) for row in rows}


@cache_by_revision
def find_scene(snapshot: Snapshot, uid: str) -> SceneData | None:
    row = select_first_row(
        lambda pk, uid: Scene.objects.filter(campaign=pk, uid=uid), snapshot.pk, uid
    )
    return build_scene_data(row) if row else None


def build_scene_data(row: Scene) -> SceneData:
    return SceneData(
        row.pk,
        row.uid,
        row.title,
        row.state,
        row.audience,
        row.intended_audience,
        row.moon,
        row.place_prism,
    )


@cache_by_revision
def get_scene_details_and_notes(
    snapshot: Snapshot, scene_pk: int
) -> tuple[SceneDetails, SceneNotes]:
    [row] = select_rows(lambda pk: Scene.objects.select_related("image").filter(pk=pk), scene_pk)
    notes = SceneNotes(row.notes, row.forces, row.pressures, row.if_nobody_acts, row.promises)
    return SceneDetails(row.description, build_image_data(row.image)), notes


@cache_by_revision
def list_handouts(snapshot: Snapshot, scene_pk: int) -> tuple[HandoutData, ...]:
    rows = select_rows(
        lambda pk: Handout.objects.filter(scene=pk).select_related("image").order_by("pk"), scene_pk
    )
    return tuple(
        HandoutData(row.uid, row.title, row.text, build_image_data(row.image), row.audience)
        for row in rows
    )


@cache_by_revision
def list_cast_members(snapshot: Snapshot, scene_pk: int) -> tuple[CastMemberData, ...]:
    rows = select_rows(lambda pk: CastMember.objects.filter(scene=pk).order_by("pk"), scene_pk)
    return tuple(CastMemberData(row.uid, row.character, row.audience) for row in rows)


def build_image_data(row: Image | None) -> ImageData | None:
    return ImageData(row.uid, row.width, row.height) if row else None


@cache_by_revision
def list_all_scene_truths(snapshot: Snapshot, scene_uid: str) -> tuple[SceneTruthData, ...]:
    if scene_uid:
        scene_pk = require_found(find_scene(snapshot, scene_uid)).pk
        rows = select_rows(lambda pk: SceneTruth.objects.filter(scene=pk).order_by("pk"), scene_pk)
    else:
        rows = select_rows(
            lambda pk: SceneTruth.objects.filter(campaign=pk, scene=None).order_by("pk"),
            snapshot.pk,
        )
    return tuple(
        SceneTruthData(row.uid, scene_uid, row.wording, row.audience, row.frame_factor)
        for row in rows
    )
