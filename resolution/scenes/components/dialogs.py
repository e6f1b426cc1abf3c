"""Dialogs that edit a scene and its contents, shared by the table and desk pages."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_found, require_gm
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_dialog
from campaigns.visibility import TABLE
from resolution.data.scenes import HandoutData, SceneSummary
from resolution.scenes.components import sections
from resolution.scenes.components.editor import EditorDialog, build_editor_dialog
from resolution.scenes.forms import (
    AddHandoutForm,
    EditHandoutForm,
    EditSceneForm,
    EditSceneTruthForm,
    SceneNotesForm,
)
from resolution.selectors.desk import (
    SessionSummary,
    get_scene_summary,
    list_session_summaries,
)
from resolution.selectors.editable_fields import (
    get_handout_fields,
    get_scene_fields,
    get_scene_truth_fields,
)
from resolution.selectors.scene_contents import (
    get_handout,
)
from resolution.selectors.scenes import get_requested_scene_for_gm, list_non_gm_seats


@dataclass(frozen=True)
class SeatChoice:
    uid: str
    name: str
    selected: bool


@dataclass(frozen=True)
class SceneAudienceDialog(Component):
    """Selects a scene's audience. Creates a scene if `scene` is empty."""

    template = "resolution/scenes/dialogs.html#audience"
    scene: str
    seats: tuple[SeatChoice, ...]
    # True if the scene is limited, and none of `seats` is in its audience.
    is_deserted: bool


@dataclass(frozen=True)
class SceneSessionDialog(Component):
    template = "resolution/scenes/dialogs.html#session"
    scene: SceneSummary
    sessions: tuple[SessionSummary, ...]


@dataclass(frozen=True)
class SceneConditionsDialog(Component):
    template = "resolution/scenes/dialogs.html#conditions"
    conditions: Slot


@dataclass(frozen=True)
class AddTruthsDialog(Component):
    template = "resolution/scenes/dialogs.html#new_truths"
    scene: str


@dataclass(frozen=True)
class HandoutDialog(Component):
    template = "resolution/scenes/dialogs.html#handout"
    handout: HandoutData
    is_gm: bool


@register_dialog("scene_edit")
def build_edit_scene_dialog(context: ViewContext) -> EditorDialog:
    scene = get_scene_fields(context, context.get_param("scene"))
    return build_editor_dialog(
        "scene.edit", EditSceneForm, scene, _("The scene"), scene=scene["uid"]
    )


@register_dialog("scene_notes")
def build_edit_notes_dialog(context: ViewContext) -> EditorDialog:
    scene = get_scene_fields(context, context.get_param("scene"))
    return build_editor_dialog(
        "scene.note", SceneNotesForm, scene, _("Private notes"), scene=scene["uid"]
    )


@register_dialog("scene_conditions")
def build_scene_conditions_dialog(context: ViewContext) -> SceneConditionsDialog:
    conditions = sections.build_scene_conditions_panel(
        context, get_requested_scene_for_gm(context), editable=True
    )
    form = replace(require_found(conditions), id="conditions")
    return SceneConditionsDialog("surroundings", build_slot("surroundings-form", form))


@register_dialog("scene_new")
def build_new_scene_dialog(context: ViewContext) -> SceneAudienceDialog:
    require_gm(context)
    return _build_scene_audience_dialog(context, "", TABLE)


@register_dialog("scene_limit")
def build_limit_scene_dialog(context: ViewContext) -> SceneAudienceDialog:
    scene = get_requested_scene_for_gm(context)
    return _build_scene_audience_dialog(context, scene.uid, scene.intended_audience)


@register_dialog("scene_file")
def build_scene_session_dialog(context: ViewContext) -> SceneSessionDialog:
    scene_summary = get_scene_summary(context, get_requested_scene_for_gm(context))
    return SceneSessionDialog("filing", scene_summary, list_session_summaries(context.snapshot))


@register_dialog("scene_truths")
def build_add_truths_dialog(context: ViewContext) -> AddTruthsDialog:
    require_gm(context)
    scene_uid = get_requested_scene_for_gm(context).uid if context.get_param("scene") else ""
    return AddTruthsDialog("new-truths", scene_uid)


@register_dialog("scene_truth")
def build_edit_truth_dialog(context: ViewContext) -> EditorDialog:
    truth = get_scene_truth_fields(context, context.get_param("truth"))
    return build_editor_dialog(
        "scene_truth.edit", EditSceneTruthForm, truth, _("Edit a truth"), truth=truth["uid"]
    )


@register_dialog("handout")
def build_handout_dialog(context: ViewContext) -> HandoutDialog:
    handout = get_handout(context, context.get_param("handout"))
    return HandoutDialog("handout", handout, context.viewer.is_gm)


@register_dialog("handout_new")
def build_new_handout_dialog(context: ViewContext) -> EditorDialog:
    scene_uid = get_requested_scene_for_gm(context).uid
    return build_editor_dialog(
        "handout.add",
        AddHandoutForm,
        {"title": "", "text": ""},
        _("A new handout"),
        scene=scene_uid,
    )


@register_dialog("handout_edit")
def build_edit_handout_dialog(context: ViewContext) -> EditorDialog:
    handout = get_handout_fields(context, context.get_param("handout"))
    return build_editor_dialog(
        "handout.edit", EditHandoutForm, handout, _("Edit a handout"), handout=handout["uid"]
    )


def _build_scene_audience_dialog(
    context: ViewContext, scene_uid: str, audience: str
) -> SceneAudienceDialog:
    seats = tuple(
        SeatChoice(seat.uid, seat.name, seat.uid in audience) for seat in list_non_gm_seats(context)
    )
    is_deserted = audience != TABLE and not any(seat.selected for seat in seats)
    return SceneAudienceDialog("company", scene_uid, seats, is_deserted)
