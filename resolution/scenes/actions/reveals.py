"""Reveals and announces a scene's truths, cast members and handouts."""

from campaigns.event_types import EventPayload
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from campaigns.visibility.sources import build_source_ref
from resolution.choices import SceneState
from resolution.models import CastMember, Handout, SceneTruth
from resolution.selectors.scenes import get_scene


def reveal_scene_content(
    context: CommandContext, row: SceneTruth | CastMember | Handout, payload: EventPayload
) -> None:
    """Log `payload`, unless revealing `row` brings back an earlier announcement."""
    if row.audience == TABLE:
        return
    context.update_row(type(row), row.uid, audience=TABLE)
    source_ref = build_source_ref(type(row), row.uid)
    if not context.is_announced(source_ref):
        announce_scene_content(context, row.scene.uid if row.scene else "", source_ref, payload)


def announce_scene_content(
    context: CommandContext,
    scene_uid: str,
    source_ref: str,
    payload: EventPayload,
    resolution_uid: str = "",
) -> None:
    """The preparation of a scene is not logged."""
    if not scene_uid or get_scene(context, scene_uid).state != SceneState.PREPARED:
        context.create_announcement(
            payload, parent=source_ref, scene=scene_uid, resolution=resolution_uid
        )
