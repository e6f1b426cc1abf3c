"""Commands that write random tables. `chat` rolls them."""

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.fields import MultilineField, SingleLineField, UidField
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE
from rulesets.engine import RulesError
from rulesets.limits import MAX_RANDOM_TABLE_COUNT, MAX_RANDOM_TABLE_NAME_LENGTH
from rulesets.models import RandomTable
from rulesets.oracles.table_parser import MAX_TABLE_TEXT_LENGTH, parse_table
from rulesets.oracles.table_references import validate_table_references
from rulesets.presentation.error_messages import format_rules_error
from rulesets.selectors.random_tables import find_random_table, get_random_table, list_random_tables


class RandomTableUidForm(forms.Form):
    table = UidField()


class RandomTableContentForm(forms.Form):
    name = SingleLineField(MAX_RANDOM_TABLE_NAME_LENGTH, label=gettext_lazy("Name"))
    text = MultilineField(MAX_TABLE_TEXT_LENGTH, label=gettext_lazy("Entries"))


class CreateRandomTableForm(RandomTableContentForm):
    hidden = forms.BooleanField(required=False)


class EditRandomTableForm(RandomTableUidForm, RandomTableContentForm, EditForm):
    pass


class ShareRandomTableForm(RandomTableUidForm):
    hidden = forms.BooleanField(required=False)


@register_command("random_table.create", CreateRandomTableForm, by=GM)
def create_random_table(
    context: CommandContext, name: str, text: str, hidden: bool
) -> CommandResult:
    _validate_table(context, name, text)
    row = context.create_row(RandomTable, name=name, text=text, audience=GMS if hidden else TABLE)
    return CommandResult(uid=row.uid)


@register_command("random_table.edit", EditRandomTableForm, by=GM)
def edit_random_table(
    context: CommandContext, table: str, name: str, text: str, edit: Edit
) -> None:
    table_data = get_random_table(context, table)
    current = {"name": table_data.name, "text": table_data.text}
    merged = current | edit.merge_changes(current, {"name": name, "text": text})
    _validate_table(context, merged["name"], merged["text"], table)
    context.update_row(RandomTable, table, **merged)


@register_command("random_table.share", ShareRandomTableForm, by=GM)
def share_random_table(context: CommandContext, table: str, hidden: bool) -> None:
    uid = get_random_table(context, table).uid
    context.update_row(RandomTable, uid, audience=GMS if hidden else TABLE)


@register_command("random_table.remove", RandomTableUidForm, by=GM)
def remove_random_table(context: CommandContext, table: str) -> CommandResult:
    name = get_random_table(context, table).name
    context.update_row(RandomTable, table, removed=True)
    notice = _("“%(name)s” is removed.") % {"name": name}
    return CommandResult(notice=notice, undo=("random_table.restore", {"table": table}))


@register_command("random_table.restore", RandomTableUidForm, by=GM)
def restore_random_table(context: CommandContext, table: str) -> None:
    row = context.require_row(RandomTable, table)
    _validate_table(context, row.name, row.text, table)
    context.update_row(RandomTable, table, removed=False)


def _validate_table(context: CommandContext, name: str, text: str, uid: str = "") -> None:
    """Validate the campaign's tables as they would be with this one."""
    if "{" in name or "}" in name:
        raise CommandRejectedError(_("The name of a random table has no braces."), field="name")
    if (namesake := find_random_table(context, name)) and namesake.uid != uid:
        raise CommandRejectedError(_("Another random table has that name."), field="name")
    tables = {each.name: each.parsed for each in list_random_tables(context) if each.uid != uid}
    if len(tables) >= MAX_RANDOM_TABLE_COUNT:
        message = _("A campaign has at most %(most)d random tables.")
        raise CommandRejectedError(message % {"most": MAX_RANDOM_TABLE_COUNT})
    try:
        validate_table_references(tables | {name: parse_table(text)})
    except RulesError as error:
        raise CommandRejectedError(format_rules_error(error), field="text") from error
