"""Commands that add, edit, reveal and remove the truths of a scene or of the world."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.event_types import EventPayload
from campaigns.fields import UidField
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE
from campaigns.visibility.policy import compute_audience
from campaigns.visibility.sources import build_source_ref
from resolution.data.scenes import SceneTruthData
from resolution.models import SceneTruth
from resolution.scenes.actions.editing import save_changed_fields
from resolution.scenes.actions.played_versions import store_played_versions
from resolution.scenes.actions.reveals import announce_scene_content, reveal_scene_content
from resolution.scenes.events import (
    SCENE_TRUTH_ENDED,
    SCENE_TRUTH_REVEALED,
    SCENE_TRUTH_TRANSFORMED,
    SCENE_TRUTH_WRITTEN,
)
from resolution.scenes.forms import (
    MAX_TRUTH_COUNT,
    EditSceneTruthForm,
    SceneTruthForm,
    TruthListField,
    build_flag_field,
)
from resolution.selectors.scene_truths import get_scene_truth, list_visible_scene_truths
from resolution.selectors.scenes import get_scene


class AddSceneTruthsForm(forms.Form):
    scene = UidField(required=False)
    wording = TruthListField(label=_("Truth"))
    hidden = build_flag_field()
    frame_factor = build_flag_field()


@register_command("scene_truth.add", AddSceneTruthsForm, by=GM)
def add_scene_truths(
    context: CommandContext, scene: str, wording: Sequence[str], hidden: bool, frame_factor: bool
) -> CommandResult:
    created_truths = create_scene_truths(
        context, scene, wording, audience=GMS if hidden else TABLE, frame_factor=frame_factor
    )
    return CommandResult(uid=created_truths[0].uid)


@register_command("scene_truth.edit", EditSceneTruthForm, by=GM)
def edit_scene_truth(context: CommandContext, truth: str, **field_values: Any) -> CommandResult:
    previous = get_scene_truth(context, truth)
    row = context.require_row(SceneTruth, truth)
    notice = store_played_versions(context, row)
    save_changed_fields(context, row, **field_values)
    _store_former_wording(context, previous)
    return CommandResult(notice=notice)


@register_command("scene_truth.reveal", SceneTruthForm, by=GM)
def reveal_scene_truth(context: CommandContext, truth: str) -> None:
    """Also called when a hidden truth is bet. Does nothing if the truth is already visible."""
    row = context.require_row(SceneTruth, truth)
    reveal_scene_content(context, row, SCENE_TRUTH_REVEALED(subject=truth, wording=row.wording))


@register_command("scene_truth.hide", SceneTruthForm, by=GM)
def hide_scene_truth(context: CommandContext, truth: str) -> None:
    context.update_row(SceneTruth, get_scene_truth(context, truth).uid, audience=GMS)


class RemoveSceneTruthForm(SceneTruthForm, EditForm):
    pass


@register_command("scene_truth.remove", RemoveSceneTruthForm, by=GM)
def remove_scene_truth(context: CommandContext, truth: str, edit: Edit) -> CommandResult:
    edit.confirm_deletion(wording=get_scene_truth(context, truth).wording)
    removed_truth = _soft_delete_truth(context, truth)
    notice = gettext("“%(truth)s” is removed.") % {"truth": removed_truth.wording}
    return CommandResult(notice=notice, undo=("scene_truth.restore", {"truth": truth}))


@register_command("scene_truth.restore", SceneTruthForm, by=GM)
def restore_scene_truth(context: CommandContext, truth: str) -> CommandResult:
    SceneTruth.with_removed.filter(campaign=context.snapshot.pk, uid=truth).update(removed=False)
    _validate_truth_count(context, get_scene_truth(context, truth).scene_uid, added_count=0)
    return CommandResult(uid=truth)


def add_truth_as_consequence(
    context: CommandContext, scene_uid: str, wording: str, resolution_uid: str
) -> str:
    """Create a truth in the scene or, if `scene_uid` is empty, in the world; return its uid."""
    (created_truth,) = create_scene_truths(
        context, scene_uid, [wording], audience=TABLE, resolution_uid=resolution_uid
    )
    payload = SCENE_TRUTH_WRITTEN(subject=created_truth.uid, wording=created_truth.wording)
    _create_truth_event(context, created_truth, payload, resolution_uid)
    return created_truth.uid


def reword_truth_as_consequence(
    context: CommandContext, truth_uid: str, wording: str, resolution_uid: str
) -> None:
    previous = get_scene_truth(context, truth_uid)
    store_played_versions(context, context.require_row(SceneTruth, truth_uid))
    context.update_row(SceneTruth, truth_uid, wording=wording, resolution=resolution_uid)
    _store_former_wording(context, previous)
    payload = SCENE_TRUTH_TRANSFORMED(subject=truth_uid, wording=wording, before=previous.wording)
    _create_truth_event(context, previous, payload, resolution_uid)


def remove_truth_as_consequence(
    context: CommandContext, truth_uid: str, resolution_uid: str
) -> None:
    removed_truth = _soft_delete_truth(context, truth_uid)
    payload = SCENE_TRUTH_ENDED(subject=truth_uid, wording=removed_truth.wording)
    _create_truth_event(context, removed_truth, payload, resolution_uid)


def create_scene_truths(
    context: CommandContext,
    scene_uid: str,
    wordings: Sequence[str],
    *,
    audience: str,
    frame_factor: bool = False,
    resolution_uid: str = "",
) -> list[SceneTruthData]:
    _validate_truth_count(context, scene_uid, added_count=len(wordings))
    scene_pk = get_scene(context, scene_uid).pk if scene_uid else None
    field_values = {
        "audience": audience,
        "frame_factor": frame_factor,
        "resolution": resolution_uid,
    }
    rows = [
        context.create_row(SceneTruth, scene_id=scene_pk, wording=wording, **field_values)
        for wording in wordings
    ]
    return [SceneTruthData(row.uid, scene_uid, row.wording, audience, frame_factor) for row in rows]


def _validate_truth_count(context: CommandContext, scene_uid: str, added_count: int) -> None:
    if len(list_visible_scene_truths(context, scene_uid)) + added_count > MAX_TRUTH_COUNT:
        message = gettext("A scene, or the world, holds %(limit)d truths at most.")
        raise CommandRejectedError(message % {"limit": MAX_TRUTH_COUNT})


def _store_former_wording(context: CommandContext, previous: SceneTruthData) -> None:
    row = context.require_row(SceneTruth, previous.uid)
    if row.wording != previous.wording:
        audience = compute_audience(row)
        former_wordings = [*row.former_wordings, [previous.wording, audience]]
        context.update_row(SceneTruth, row.uid, former_wordings=former_wordings)


def _soft_delete_truth(context: CommandContext, truth_uid: str) -> SceneTruthData:
    removed_truth = get_scene_truth(context, truth_uid)
    context.update_row(SceneTruth, truth_uid, removed=True)
    return removed_truth


def _create_truth_event(
    context: CommandContext, truth: SceneTruthData, payload: EventPayload, resolution_uid: str
) -> None:
    if not truth.hidden:
        source_ref = build_source_ref(SceneTruth, truth.uid)
        announce_scene_content(context, truth.scene_uid, source_ref, payload, resolution_uid)
