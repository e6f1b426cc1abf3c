"""Commands that manage a scene's handouts."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.fields import UidField
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS
from resolution.models import Handout, Scene
from resolution.scenes.actions.editing import remove_row_image, save_changed_fields
from resolution.scenes.actions.played_versions import delete_played_versions, store_played_versions
from resolution.scenes.actions.reveals import reveal_scene_content
from resolution.scenes.events import HANDOUT_REVEALED
from resolution.scenes.forms import AddHandoutForm, EditHandoutForm

MAX_HANDOUT_COUNT = 50


class HandoutForm(forms.Form):
    handout = UidField()


@register_command("handout.add", AddHandoutForm, by=GM)
def add_handout(context: CommandContext, scene: str, **field_values: Any) -> CommandResult:
    scene_row = context.require_row(Scene, scene)
    if scene_row.handouts.count() >= MAX_HANDOUT_COUNT:
        raise CommandRejectedError(
            _("A scene holds %(limit)d handouts at most.") % {"limit": MAX_HANDOUT_COUNT}
        )
    handout = Handout(campaign_id=context.snapshot.pk, scene=scene_row, audience=GMS)
    save_changed_fields(context, handout, **field_values)
    return CommandResult(uid=handout.uid)


@register_command("handout.edit", EditHandoutForm, by=GM)
def edit_handout(context: CommandContext, handout: str, **field_values: Any) -> CommandResult:
    row = context.require_row(Handout, handout)
    notice = store_played_versions(context, row)
    save_changed_fields(context, row, **field_values)
    return CommandResult(notice=notice)


@register_command("handout.reveal", HandoutForm, by=GM)
def reveal_handout(context: CommandContext, handout: str) -> None:
    row = context.require_row(Handout, handout)
    reveal_scene_content(context, row, HANDOUT_REVEALED(subject=handout, title=row.title))


@register_command("handout.hide", HandoutForm, by=GM)
def hide_handout(context: CommandContext, handout: str) -> None:
    context.update_row(Handout, context.require_row(Handout, handout).uid, audience=GMS)


class RemoveHandoutForm(HandoutForm, EditForm):
    pass


@register_command("handout.remove", RemoveHandoutForm, by=GM)
def remove_handout(context: CommandContext, handout: str, edit: Edit) -> None:
    row = context.require_row(Handout, handout)
    edit.confirm_deletion(title=row.title, text=row.text)
    hide_handout(context, handout)
    delete_played_versions(context, Handout, subject=row)
    remove_row_image(context, row)
    row.delete()
