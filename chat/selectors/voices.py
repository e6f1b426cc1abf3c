"""Post voices, available speakers and post audiences."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from campaigns.access import ViewContext, require_found
from campaigns.selectors import get_seats
from campaigns.visibility import TABLE, Viewer, build_audience, intersect_audiences
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.rolls import find_verdict
from resolution.selectors.scenes import find_displayed_scene, get_scene
from sheets.character_data import CharacterData
from sheets.selectors.characters import list_own_characters, list_visible_characters


class Voice(TextChoices):
    CHARACTER = "character", _("In character")
    ATTEMPT = "attempt", _("I try to…")
    NARRATION = "narration", _("Narration")
    ASIDE = "aside", _("Aside")
    WHISPER = "whisper", _("Whisper")


OUT_OF_CHARACTER_VOICES = (Voice.ASIDE, Voice.WHISPER)


@dataclass(frozen=True)
class PostScope:
    audience: str
    scene_uid: str
    resolution_uid: str = ""


def get_speakers(context: ViewContext) -> Mapping[str, CharacterData]:
    """Return the characters that the viewer may speak as, keyed by uid, their own first."""
    characters = list_own_characters(context)
    if context.viewer.is_gm:
        active_characters = (
            character for character in list_visible_characters(context) if not character.retired
        )
        characters += sorted(active_characters, key=lambda character: character.is_player_character)
    return {character.uid: character for character in characters}


def compute_post_scope(
    context: ViewContext, voice: str, scene: str, to: Collection[str]
) -> PostScope:
    """Scope a whisper to its author and the seats in `to`, and any other post to its scene."""
    target_scene = get_scene(context, scene) if scene else find_displayed_scene(context)
    scene_scope = PostScope(TABLE, "")
    if target_scene:
        scene_scope = PostScope(target_scene.audience, target_scene.uid)
    if voice != Voice.WHISPER:
        return scene_scope
    recipients = [require_found(get_seats(context.snapshot).get(seat_uid)) for seat_uid in to]
    audience = build_audience(context.viewer.seat_uid, *to)
    # Attaching the whisper to the scene would disclose the scene to a recipient outside it.
    if all(Viewer(seat.uid, seat.role).can_view(scene_scope.audience) for seat in recipients):
        return PostScope(audience, scene_scope.scene_uid)
    return PostScope(audience, "")


def attach_to_verdict(context: ViewContext, scope: PostScope, resolution_uid: str) -> PostScope:
    """Narrow `scope` to the resolution. Keep it if the roll was voided, or is for other seats."""
    resolution = get_resolution(context, resolution_uid)
    audience = intersect_audiences(scope.audience, resolution.audience)
    if not find_verdict(context.snapshot, resolution) or not context.viewer.can_view(audience):
        return scope
    return PostScope(audience, resolution.scene_uid or scope.scene_uid, resolution.uid)
