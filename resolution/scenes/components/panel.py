"""The scene panel of the table page."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_panel
from resolution.data.scenes import SceneData
from resolution.scenes.components import sections
from resolution.scenes.components.cast import build_cast_list
from resolution.selectors.desk import (
    get_scene_list_page,
)
from resolution.selectors.resolutions import list_prepared_resolutions
from resolution.selectors.scene_contents import find_scene_notes
from resolution.selectors.scene_truths import WORLD_SCOPE
from resolution.selectors.scenes import find_displayed_scene, list_visible_live_scenes

MAX_UPCOMING_SCENE_COUNT = 3


@dataclass(frozen=True)
class SceneLink:
    uid: str
    title: str


@dataclass(frozen=True)
class ScenePanel(Component):
    template = "resolution/scenes/panel.html#panel"
    scene: str
    state: str
    limited_to: tuple[str, ...] | None
    tabs: tuple[SceneLink, ...]
    is_gm: bool
    has_conditions: bool
    content: Slot
    extras: Slot


@dataclass(frozen=True)
class UpcomingSceneList(Component):
    template = "resolution/scenes/panel.html#upcoming_scenes"
    scenes: tuple[SceneLink, ...]
    has_current_scene: bool


@dataclass(frozen=True)
class PreparedResolutionList(Component):
    template = "resolution/scenes/panel.html#prepared_resolutions"
    # Pairs of uid and Focus.
    resolutions: tuple[tuple[str, str], ...]
    can_open: bool


@register_panel("table-scene", 10)
def build_scene_panel(context: ViewContext) -> ScenePanel:
    scene = find_displayed_scene(context)
    scene_uid = scene.uid if scene else ""
    live_scene_links = tuple(
        SceneLink(live_scene.uid, live_scene.title)
        for live_scene in list_visible_live_scenes(context)
    )
    extras = [
        *_build_extra_components(context, scene),
        sections.build_truth_list(context, WORLD_SCOPE),
        _build_upcoming_scene_list(context, scene_uid),
    ]
    conditions = scene and sections.build_scene_conditions_panel(context, scene, editable=True)
    is_live = bool(scene and scene.state == "live")
    content = sections.build_scene_content(context, scene, collapsed=is_live) if scene else []
    return ScenePanel(
        id="scene",
        scene=scene_uid,
        state=scene.state if scene else "",
        limited_to=sections.get_audience_names(context, scene.intended_audience) if scene else None,
        tabs=live_scene_links if any(tab.uid != scene_uid for tab in live_scene_links) else (),
        is_gm=context.viewer.is_gm,
        has_conditions=bool(conditions),
        content=build_slot("scene-story", content),
        extras=build_slot("scene-extras", extras),
    )


def _build_extra_components(
    context: ViewContext, scene: SceneData | None
) -> list[Component | None]:
    if not scene:
        return [_build_prepared_resolution_list(context, None)]
    has_notes = bool(find_scene_notes(context, scene))
    return [
        build_cast_list(context, scene, on_table=True),
        sections.build_handout_list(context, scene),
        _build_prepared_resolution_list(context, scene),
        sections.build_private_notes_panel(context, scene, expanded=has_notes),
    ]


def _build_prepared_resolution_list(
    context: ViewContext, scene: SceneData | None
) -> PreparedResolutionList | None:
    resolutions = tuple(
        (resolution.uid, resolution.frame.focus)
        for resolution in list_prepared_resolutions(context, scene)
    )
    if not resolutions:
        return None
    can_open = not scene or scene.state == "live"
    return PreparedResolutionList("prepared-resolutions", resolutions, can_open)


def _build_upcoming_scene_list(
    context: ViewContext, current_scene_uid: str
) -> UpcomingSceneList | None:
    if not context.viewer.is_gm:
        return None
    prepared_scenes = get_scene_list_page(context, "prepared")
    upcoming_scenes = [
        SceneLink(scene.uid, scene.title)
        for scene in prepared_scenes
        if scene.uid != current_scene_uid
    ]
    return UpcomingSceneList(
        "up-next", tuple(upcoming_scenes[:MAX_UPCOMING_SCENE_COUNT]), bool(current_scene_uid)
    )
