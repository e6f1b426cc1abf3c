"""Commands that manage a scene's cast."""

from collections.abc import Sequence

from django import forms
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import ViewContext
from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.fields import SingleLineField, UidField, UidListField
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, PUBLIC, TABLE
from resolution.data.scenes import SceneData
from resolution.loaders.scenes import list_cast_members
from resolution.models import CastMember
from resolution.scenes.actions.reveals import reveal_scene_content
from resolution.scenes.events import CAST_REVEALED
from resolution.scenes.forms import SceneForm
from resolution.selectors.scenes import get_scene
from sheets.actions import consequences
from sheets.actions.characters import create_character
from sheets.document.limits import MAX_TITLE_LENGTH
from sheets.quotes import quote_name
from sheets.selectors.characters import get_character

MAX_CAST_MEMBER_COUNT = 50


class AddCastMembersForm(SceneForm):
    characters = UidListField(required=False)
    name = SingleLineField(MAX_TITLE_LENGTH, label=gettext_lazy("Name"), required=False)


class CastMemberForm(forms.Form):
    member = UidField()


@register_command("cast.add", AddCastMembersForm, by=GM)
def add_cast_members(
    context: CommandContext, scene: str, characters: Sequence[str], name: str
) -> CommandResult:
    """Add `characters` to the cast, plus a new character if `name` is given."""
    if not characters and not name:
        raise CommandRejectedError(_("Choose a character, or name a new one."), field="name")
    scene_pk = get_scene(context, scene).pk
    character_uids = [get_character(context, uid).uid for uid in characters]
    if name:
        new_character = create_character(context, name, prism="", players=(), shared=False)
        character_uids.append(new_character.uid)
    member_uid_by_character = {
        member.character: member.uid for member in list_cast_members(context.snapshot, scene_pk)
    }
    _validate_member_count(len({*member_uid_by_character, *character_uids}))
    for character_uid in character_uids:
        if character_uid not in member_uid_by_character:
            row = context.create_row(
                CastMember, scene_id=scene_pk, character=character_uid, audience=GMS
            )
            member_uid_by_character[character_uid] = row.uid
    return CommandResult(uid=member_uid_by_character[character_uids[-1]])


@register_command("cast.reveal", CastMemberForm, by=GM)
def reveal_cast_member(context: CommandContext, member: str) -> None:
    """Sheet visibility is campaign-wide, so a limited scene reveals only the name."""
    row = context.require_row(CastMember, member)
    if row.audience == TABLE:
        return
    character = get_character(context, row.character)
    reveals_sheet = character.hidden and get_scene(context, row.scene.uid).audience == TABLE
    if reveals_sheet:
        consequences.show_character(context, character.uid)
    context.update_row(CastMember, member, showed_sheet=reveals_sheet)
    payload = CAST_REVEALED(subject=member, name=quote_name(character.uid, character.name))
    reveal_scene_content(context, row, payload)


@register_command("cast.hide", CastMemberForm, by=GM)
def hide_cast_member(context: CommandContext, member: str) -> None:
    row = context.require_row(CastMember, member)
    context.update_row(CastMember, member, audience=GMS, showed_sheet=False)
    if row.showed_sheet and not _is_character_revealed_elsewhere(context, row.character):
        consequences.hide_character(context, row.character)


@register_command("cast.remove", CastMemberForm, by=GM)
def remove_cast_member(context: CommandContext, member: str) -> CommandResult:
    row = context.require_row(CastMember, member)
    context.update_row(CastMember, member, removed=True)
    character = get_character(context, row.character)
    notice = _("%(name)s is out of the cast.") % {"name": character.name}
    return CommandResult(notice=notice, undo=("cast.restore", {"member": member}))


@register_command("cast.restore", CastMemberForm, by=GM)
def restore_cast_member(context: CommandContext, member: str) -> None:
    """Do nothing if the character has been added to the cast again."""
    row = get_object_or_404(CastMember.with_removed, campaign=context.snapshot.pk, uid=member)
    character_uids = {
        other.character for other in list_cast_members(context.snapshot, row.scene_id)
    }
    if row.character not in character_uids:
        _validate_member_count(len(character_uids) + 1)
        CastMember.with_removed.filter(pk=row.pk).update(removed=False)


def hide_sheets_revealed_in_scene(context: CommandContext, scene_pk: int) -> None:
    """Leave `showed_sheet` set only on the members whose sheet this call hides."""
    members = CastMember.with_removed.filter(scene=scene_pk, showed_sheet=True)
    for member in members:
        is_hidden = get_character(context, member.character).hidden
        if is_hidden or _is_character_revealed_elsewhere(context, member.character):
            members.filter(pk=member.pk).update(showed_sheet=False)
        else:
            consequences.hide_character(context, member.character)


def restore_sheets_revealed_in_scene(context: CommandContext, scene: SceneData) -> None:
    """Revert `hide_sheets_revealed_in_scene`, if `scene` opens to the whole table."""
    members = CastMember.with_removed.filter(scene=scene.pk, showed_sheet=True)
    for member in members:
        if scene.audience == TABLE:
            consequences.show_character(context, member.character)
        else:
            members.filter(pk=member.pk).update(showed_sheet=False)


def _validate_member_count(member_count: int) -> None:
    if member_count > MAX_CAST_MEMBER_COUNT:
        raise CommandRejectedError(
            _("A cast holds %(limit)d sheets at most.") % {"limit": MAX_CAST_MEMBER_COUNT}
        )


def _is_character_revealed_elsewhere(context: CommandContext, character_uid: str) -> bool:
    public_members = ViewContext(context.snapshot, PUBLIC).query_visible(CastMember)
    is_revealed = public_members.filter(character=character_uid).exists()
    return is_revealed or get_character(context, character_uid).is_player_character
