"""Commands that edit, reorder, assign and archive scenes."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.fields import PartialUpdateForm, SingleLineField, UidField
from campaigns.models import PlaySession
from campaigns.transactions import CommandContext
from resolution.choices import Moon, SceneState
from resolution.loaders.desk import query_prepared_scenes
from resolution.models import Scene
from resolution.scenes.actions.editing import save_changed_fields
from resolution.scenes.actions.played_versions import store_played_versions
from resolution.scenes.actions.scenes import require_no_open_resolution
from resolution.scenes.forms import EditSceneForm, SceneForm, SceneNotesForm
from resolution.selectors.desk import NEXT_SESSION
from resolution.selectors.scenes import get_scene
from rulesets.selectors.prisms import list_enabled_prisms


class MoveSceneForm(SceneForm):
    before = UidField(required=False)


class AssignSceneSessionForm(SceneForm):
    session = UidField(required=False)


class SceneConditionsForm(SceneForm, PartialUpdateForm):
    moon = forms.ChoiceField(choices=Moon, label=gettext_lazy("The Moon"), required=False)
    place_prism = SingleLineField(20, label=gettext_lazy("Place of power"), required=False)


@register_command("scene.edit", EditSceneForm, by=GM)
def edit_scene(context: CommandContext, scene: str, **field_values: Any) -> CommandResult:
    previous = get_scene(context, scene)
    row = context.require_row(Scene, scene)
    notice = store_played_versions(context, row)
    save_changed_fields(context, row, **field_values)
    if row.title != previous.title:
        former_titles = [*row.former_titles, [previous.title, previous.audience]]
        context.update_row(Scene, scene, former_titles=former_titles)
    return CommandResult(notice=notice)


@register_command("scene.note", SceneNotesForm, by=GM)
def edit_scene_notes(context: CommandContext, scene: str, **field_values: Any) -> None:
    save_changed_fields(context, context.require_row(Scene, scene), **field_values)


@register_command("scene.set", SceneConditionsForm, by=GM)
def set_scene_conditions(context: CommandContext, scene: str, **conditions: str) -> None:
    prism = conditions.get("place_prism")
    if prism and prism not in list_enabled_prisms(context.snapshot):
        raise CommandRejectedError(
            _("That Prism is not in play in this campaign."), field="place_prism"
        )
    context.update_row(Scene, get_scene(context, scene).uid, **conditions)


@register_command("scene.move", MoveSceneForm, by=GM)
def move_scene(context: CommandContext, scene: str, before: str) -> None:
    """Move a prepared scene before the scene `before`, or to the end if `before` is empty."""
    ordered_rows = list(query_prepared_scenes(context.snapshot).only("uid", "position"))
    uids = [row.uid for row in ordered_rows]
    if not {scene, before or scene} <= set(uids):
        raise CommandRejectedError(_("Only prepared scenes can be put in order."))
    target_index = uids.index(before) if before else len(uids)
    ordered_rows.sort(
        key=lambda row: target_index - 0.5 if row.uid == scene else uids.index(row.uid)
    )
    for position, row in enumerate(ordered_rows):
        row.position = position
    Scene.objects.bulk_update(ordered_rows, ["position"])


@register_command("scene.file", AssignSceneSessionForm, by=GM)
def assign_scene_to_session(context: CommandContext, scene: str, session: str) -> None:
    is_next_session = session == NEXT_SESSION
    session_row = None
    if session and not is_next_session:
        session_row = context.require_row(PlaySession, session)
    scene_uid = get_scene(context, scene).uid
    context.update_row(Scene, scene_uid, session=session_row, for_next_session=is_next_session)


@register_command("scene.archive", SceneForm, by=GM)
def archive_scene(context: CommandContext, scene: str) -> CommandResult:
    """Remove the scene from the desk's active lists; its events stay in the chronicle."""
    scene_data = get_scene(context, scene)
    if scene_data.state == SceneState.LIVE:
        raise CommandRejectedError(_("This scene is live. Close it first."))
    require_no_open_resolution(context, scene_data)
    context.update_row(Scene, scene, archived=True)
    notice = _("“%(scene)s” is archived.") % {"scene": scene_data.title}
    return CommandResult(notice=notice, undo=("scene.restore", {"scene": scene}))


@register_command("scene.restore", SceneForm, by=GM)
def restore_scene(context: CommandContext, scene: str) -> None:
    context.update_row(Scene, get_scene(context, scene).uid, archived=False)
