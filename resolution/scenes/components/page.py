"""The scene page: editable for a GM, read-only for a player."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_page
from resolution.choices import SceneState
from resolution.data.scenes import SceneData, SceneSummary
from resolution.scenes.components import sections
from resolution.scenes.components.cast import build_cast_list
from resolution.selectors.desk import (
    get_scene_summary,
)
from resolution.selectors.resolutions import (
    list_prepared_resolutions,
)
from resolution.selectors.scene_truths import WORLD_SCOPE
from resolution.selectors.scenes import (
    get_previewable_scene,
    get_scene,
    is_excluded_from_preview,
    list_non_gm_seats,
)


@dataclass(frozen=True)
class ResolutionLink:
    uid: str
    focus: str


@dataclass(frozen=True)
class SceneEditorPage(Component):
    template = "resolution/scenes/scene.html#editor"
    scene: SceneSummary
    limited_to: tuple[str, ...] | None
    players: tuple[tuple[str, str], ...]
    resolutions: tuple[ResolutionLink, ...]
    setting: Slot
    truths: Slot
    cast: Slot
    handouts: Slot
    notes: Slot


@dataclass(frozen=True)
class SceneReadOnlyPage(Component):
    template = "resolution/scenes/scene.html#read_only"
    scene: str
    preview: bool
    is_excluded: bool
    parts: Slot


@register_page("scene")
def build_scene_page(context: ViewContext) -> SceneEditorPage | SceneReadOnlyPage:
    scene_uid = context.get_param("scene")
    if context.viewer.is_gm:
        return _build_editor_page(context, get_scene(context, scene_uid))
    if is_excluded_from_preview(context, scene_uid):
        empty_slot = build_slot("scene-parts", ())
        return SceneReadOnlyPage(
            "scene-page", scene_uid, preview=True, is_excluded=True, parts=empty_slot
        )
    return _build_read_only_page(context, get_previewable_scene(context, scene_uid))


def _build_read_only_page(context: ViewContext, scene: SceneData) -> SceneReadOnlyPage:
    parts = [
        *sections.build_scene_content(context, scene),
        build_cast_list(context, scene),
        sections.build_handout_list(context, scene),
        sections.build_truth_list(context, WORLD_SCOPE),
    ]
    preview = scene.state == SceneState.PREPARED
    return SceneReadOnlyPage(
        "scene-page", scene.uid, preview, is_excluded=False, parts=build_slot("scene-parts", parts)
    )


def _build_editor_page(context: ViewContext, scene: SceneData) -> SceneEditorPage:
    scene_summary = get_scene_summary(context, scene)
    prepared = list_prepared_resolutions(context, scene)
    setting = [
        sections.build_scene_setting_panel(context, scene),
        sections.build_scene_conditions_panel(context, scene, editable=True),
    ]
    return SceneEditorPage(
        id="scene-page",
        scene=scene_summary,
        limited_to=sections.get_audience_names(context, scene_summary.intended_audience),
        players=tuple((seat.uid, seat.name) for seat in list_non_gm_seats(context)),
        resolutions=tuple(
            ResolutionLink(resolution.uid, resolution.frame.focus) for resolution in prepared
        ),
        setting=build_slot("scene-setting", setting),
        truths=build_slot("scene-truths", sections.build_truth_list(context, scene.uid)),
        cast=build_slot("scene-cast", build_cast_list(context, scene)),
        handouts=build_slot("scene-handouts", sections.build_handout_list(context, scene)),
        notes=build_slot(
            "scene-notes", sections.build_private_notes_panel(context, scene, expanded=True)
        ),
    )
