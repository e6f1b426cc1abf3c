"""Selectors for the truths of a scene or of the world, with visibility checks."""

from collections.abc import Iterable

from campaigns.access import ViewContext, require_found
from resolution.data.scenes import SceneTruthData
from resolution.loaders.scenes import list_all_scene_truths
from resolution.models import SceneTruth
from resolution.selectors.scenes import get_previewable_scene

# Sentinel used instead of a scene uid.
WORLD_SCOPE = ""


def require_truth(truths: Iterable[SceneTruthData], uid: str) -> SceneTruthData:
    """Return the truth with `uid`; raise `Http404` if it is not in `truths`."""
    return require_found(next((truth for truth in truths if truth.uid == uid), None))


def get_scene_truth(context: ViewContext, uid: str) -> SceneTruthData:
    scene_uids = context.query_visible(SceneTruth).filter(uid=uid).values_list("scene__uid")
    (scene_uid,) = require_found(scene_uids.first())
    return require_truth(list_visible_scene_truths(context, scene_uid or WORLD_SCOPE), uid)


def list_visible_scene_truths(context: ViewContext, scene_uid: str) -> tuple[SceneTruthData, ...]:
    if scene_uid:
        get_previewable_scene(context, scene_uid)
    return context.viewer.filter_visible(list_all_scene_truths(context.snapshot, scene_uid))


def list_scene_and_world_truths(context: ViewContext, scene_uid: str) -> tuple[SceneTruthData, ...]:
    """Return the visible truths of the scene, then those of the world."""
    scene_truths = list_visible_scene_truths(context, scene_uid) if scene_uid else ()
    return scene_truths + list_visible_scene_truths(context, WORLD_SCOPE)
