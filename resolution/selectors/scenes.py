"""Selectors for scenes, with visibility checks."""

from campaigns.access import ViewContext, require_found, require_gm
from campaigns.choices import Role
from campaigns.selectors import SeatData, get_seats
from campaigns.visibility import Viewer
from resolution.data.scenes import SceneData
from resolution.loaders.scenes import find_scene, get_live_scenes


def find_visible_scene(context: ViewContext, uid: str) -> SceneData | None:
    scene = find_scene(context.snapshot, uid)
    return scene if scene and context.viewer.can_view(scene.audience) else None


def get_scene(context: ViewContext, uid: str) -> SceneData:
    return require_found(find_visible_scene(context, uid))


def can_preview_scene(viewer: Viewer, scene: SceneData) -> bool:
    """A GM who impersonates a seat previews a prepared scene as that seat will see it."""
    is_preview = bool(viewer.impersonator_seat_uid)
    return viewer.can_view(scene.intended_audience if is_preview else scene.audience)


def get_previewable_scene(context: ViewContext, uid: str) -> SceneData:
    scene = require_found(find_scene(context.snapshot, uid))
    return require_found(scene if can_preview_scene(context.viewer, scene) else None)


def is_excluded_from_preview(context: ViewContext, uid: str) -> bool:
    """Return whether a GM impersonates a seat that the scene `uid` is not intended for."""
    if not context.viewer.impersonator_seat_uid:
        return False
    return not can_preview_scene(context.viewer, require_found(find_scene(context.snapshot, uid)))


def get_requested_scene_for_gm(context: ViewContext) -> SceneData:
    require_gm(context)
    return get_scene(context, context.get_param("scene"))


def list_visible_live_scenes(context: ViewContext) -> list[SceneData]:
    return [
        scene
        for scene in get_live_scenes(context.snapshot).values()
        if context.viewer.can_view(scene.audience)
    ]


def find_displayed_scene(context: ViewContext) -> SceneData | None:
    """Return the scene on the viewer's table.

    A GM may request any scene, to prepare its resolutions.
    """
    requested_uid = context.get_param("scene")
    if requested_uid and context.viewer.is_gm:
        requested_scene = find_scene(context.snapshot, requested_uid)
        if requested_scene:
            return requested_scene
    visible_scenes = list_visible_live_scenes(context)
    for scene in visible_scenes:
        if scene.uid == requested_uid:
            return scene
    return visible_scenes[0] if visible_scenes else None


def list_non_gm_seats(context: ViewContext) -> list[SeatData]:
    """List all seats except the GMs, who are in every scene's audience."""
    return [seat for seat in get_seats(context.snapshot).values() if seat.role != Role.GM]
