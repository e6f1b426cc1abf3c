"""Unfiltered reads of the scenes and handouts that the story displays inline."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.visibility.policy import compute_audience
from resolution.data.scenes import Illustration, IllustrationVersion
from resolution.loaders.scenes import build_image_data
from resolution.models import Handout, PlayedHandout, PlayedScene, Scene

# By subject uid: its played versions, oldest first, then its current content.
type VersionsByUid = Mapping[str, list[IllustrationVersion]]


@cache_by_revision
def get_scene_versions(snapshot: Snapshot, uids: frozenset[str]) -> VersionsByUid:
    versions = defaultdict(list)
    played_scenes = PlayedScene.objects.filter(campaign=snapshot.pk, subject__uid__in=uids)
    for played in played_scenes.select_related("image", "session", "subject").order_by("pk"):
        version = _build_version(played, played.description, played.session.ended_at)
        versions[played.subject.uid].append(version)
    for scene in Scene.objects.filter(campaign=snapshot.pk, uid__in=uids).select_related("image"):
        versions[scene.uid].append(_build_version(scene, scene.description))
    return dict(versions)


@cache_by_revision
def get_handout_versions(snapshot: Snapshot, uids: frozenset[str]) -> VersionsByUid:
    versions = defaultdict(list)
    rows = PlayedHandout.objects.filter(campaign=snapshot.pk, subject__uid__in=uids)
    for played in rows.select_related("image", "session", "subject__scene").order_by("pk"):
        version = _build_version(played, played.text, played.session.ended_at)
        versions[played.subject.uid].append(version)
    handouts = Handout.objects.filter(campaign=snapshot.pk, uid__in=uids)
    for handout in handouts.select_related("image", "scene"):
        versions[handout.uid].append(_build_version(handout, handout.text))
    return dict(versions)


def _build_version(
    row: Scene | Handout | PlayedScene | PlayedHandout,
    text: str,
    session_ended_at: datetime | None = None,
) -> IllustrationVersion:
    content = Illustration(row.title, text, build_image_data(row.image))
    return IllustrationVersion(content, compute_audience(row), session_ended_at)
