"""A scene's cast list and the dialog that adds a cast member."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from campaigns.sorting import compute_sort_key
from resolution.data.scenes import SceneData
from resolution.selectors.resolutions import find_displayed_resolution
from resolution.selectors.rolls import Phase, get_phase
from resolution.selectors.scene_contents import (
    VisibleCastMember,
    list_visible_cast_members,
)
from resolution.selectors.scenes import get_requested_scene_for_gm
from sheets.selectors.characters import list_visible_characters


@dataclass(frozen=True)
class CastList(Component):
    template = "resolution/scenes/sections.html#cast"
    scene: str
    members: tuple[VisibleCastMember, ...]
    is_gm: bool
    on_table: bool
    # For a GM's table: the displayed resolution if it takes Bets.
    resolution: str


@dataclass(frozen=True)
class AddCastMemberDialog(Component):
    template = "resolution/scenes/dialogs.html#cast"
    scene: str
    choices: tuple[tuple[str, str], ...]


def build_cast_list(
    context: ViewContext, scene: SceneData, *, on_table: bool = False
) -> CastList | None:
    members = list_visible_cast_members(context, scene)
    if not members:
        return None
    is_gm = context.viewer.is_gm
    resolution = find_displayed_resolution(context) if is_gm and on_table else None
    if resolution and get_phase(context.snapshot, resolution) != Phase.BETS:
        resolution = None
    return CastList(
        f"cast-of-{scene.uid}",
        scene.uid,
        members,
        is_gm,
        on_table,
        resolution=resolution.uid if resolution else "",
    )


@register_dialog("cast")
def build_add_cast_member_dialog(context: ViewContext) -> AddCastMemberDialog:
    scene = get_requested_scene_for_gm(context)
    cast_character_uids = {member.character for member in list_visible_cast_members(context, scene)}
    available_characters = (
        character
        for character in list_visible_characters(context)
        if not character.retired and character.uid not in cast_character_uids
    )
    sorted_characters = sorted(
        available_characters,
        key=lambda character: (character.is_player_character, compute_sort_key(character.name)),
    )
    choices = tuple((character.uid, character.name) for character in sorted_characters)
    return AddCastMemberDialog("casting", scene.uid, choices)
