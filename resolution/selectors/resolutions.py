"""Selectors for resolutions, with visibility checks."""

from campaigns.access import ViewContext, require_found
from campaigns.cache import Snapshot
from campaigns.choices import Role
from campaigns.selectors import get_seats
from campaigns.visibility import GMS, Viewer
from resolution.choices import ResolutionState, SceneState
from resolution.data.resolutions import ResolutionData
from resolution.data.scenes import SceneData
from resolution.loaders.resolutions import (
    find_resolution,
    get_open_resolutions,
    get_prepared_resolutions,
)
from resolution.selectors.scenes import find_displayed_scene


def get_resolution(context: ViewContext, uid: str) -> ResolutionData:
    return require_found(find_visible_resolution(context, uid))


def find_visible_resolution(context: ViewContext, uid: str) -> ResolutionData | None:
    resolution = find_resolution(context.snapshot, uid)
    return resolution if resolution and context.viewer.can_view(resolution.audience) else None


def list_visible_open_resolutions(context: ViewContext) -> list[ResolutionData]:
    resolutions = get_open_resolutions(context.snapshot).values()
    return [
        resolution for resolution in resolutions if context.viewer.can_view(resolution.audience)
    ]


def list_table_resolutions(context: ViewContext) -> list[ResolutionData]:
    """List the open resolutions of the displayed scene or of none, then a GM's prepared ones."""
    scene = find_displayed_scene(context)
    resolutions = [
        resolution
        for resolution in list_visible_open_resolutions(context)
        if resolution.scene_uid in ("", scene and scene.uid)
    ]
    return resolutions + list_prepared_resolutions(context, scene)


def list_prepared_resolutions(
    context: ViewContext, scene: SceneData | None
) -> list[ResolutionData]:
    """List the prepared resolutions of `scene`, or of no scene. Only GMs can view them."""
    if not context.viewer.can_view(GMS):
        return []
    return list(get_prepared_resolutions(context.snapshot, scene.pk if scene else None).values())


def find_displayed_resolution(context: ViewContext) -> ResolutionData | None:
    """Prefer the `resolution` parameter if it is still listed, then the newest."""
    resolutions = list_table_resolutions(context)
    for resolution in resolutions:
        if resolution.uid == context.get_param("resolution"):
            return resolution
    scene = find_displayed_scene(context)
    # A prepared scene has only prepared resolutions.
    default_state = (
        ResolutionState.PREPARED
        if scene and scene.state == SceneState.PREPARED
        else ResolutionState.OPEN
    )
    candidates = [resolution for resolution in resolutions if resolution.state == default_state]
    return candidates[-1] if candidates else None


def list_bettor_seat_uids(snapshot: Snapshot, resolution: ResolutionData) -> list[str]:
    """Return the uids of the player seats that can view `resolution` and are not away."""
    seats = get_seats(snapshot).values()
    players = (seat for seat in seats if seat.role == Role.PLAYER and not seat.is_away)
    return [
        seat.uid for seat in players if Viewer(seat.uid, seat.role).can_view(resolution.audience)
    ]
