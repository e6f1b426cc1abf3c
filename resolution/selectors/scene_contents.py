"""Selectors for a scene's description, GM notes, cast and handouts."""

from dataclasses import dataclass

from django.http import Http404

from campaigns.access import ViewContext, require_found
from campaigns.visibility import GMS
from resolution.data.scenes import CastMemberData, HandoutData, SceneData, SceneDetails, SceneNotes
from resolution.loaders.scenes import get_scene_details_and_notes, list_cast_members, list_handouts
from resolution.models import Handout
from resolution.selectors.scenes import can_preview_scene, get_previewable_scene
from sheets.loaders import get_characters


@dataclass(frozen=True)
class VisibleCastMember:
    uid: str
    name: str
    hidden: bool
    # The character's uid; empty if the viewer cannot view its sheet.
    character: str


def get_scene_details(context: ViewContext, scene: SceneData) -> SceneDetails:
    _require_scene_access(context, scene)
    details, _notes = get_scene_details_and_notes(context.snapshot, scene.pk)
    return details


def find_scene_notes(context: ViewContext, scene: SceneData) -> SceneNotes | None:
    """Return None unless the viewer is a GM."""
    if not context.viewer.can_view(GMS):
        return None
    _details, notes = get_scene_details_and_notes(context.snapshot, scene.pk)
    return notes


def list_visible_handouts(context: ViewContext, scene: SceneData) -> tuple[HandoutData, ...]:
    _require_scene_access(context, scene)
    return context.viewer.filter_visible(list_handouts(context.snapshot, scene.pk))


def get_handout(context: ViewContext, uid: str) -> HandoutData:
    rows = Handout.objects.filter(campaign=context.snapshot.pk, uid=uid)
    scene_uid = require_found(rows.values_list("scene__uid", flat=True).first())
    handouts = list_visible_handouts(context, get_previewable_scene(context, scene_uid))
    return require_found(next((handout for handout in handouts if handout.uid == uid), None))


def list_visible_cast_members(
    context: ViewContext, scene: SceneData
) -> tuple[VisibleCastMember, ...]:
    _require_scene_access(context, scene)
    members = context.viewer.filter_visible(list_cast_members(context.snapshot, scene.pk))
    return tuple(_build_visible_cast_member(context, member) for member in members)


def _build_visible_cast_member(context: ViewContext, member: CastMemberData) -> VisibleCastMember:
    """A visible cast member shows its character's name, even if the sheet is hidden."""
    character = get_characters(context.snapshot)[member.character]
    visible_character_uid = character.uid if context.viewer.can_view(character.audience) else ""
    return VisibleCastMember(member.uid, character.name, member.hidden, visible_character_uid)


def _require_scene_access(context: ViewContext, scene: SceneData) -> None:
    if not can_preview_scene(context.viewer, scene):
        raise Http404
