"""Commands that set or remove an in-world date."""

from django.core.validators import RegexValidator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import GM, PLAYERS, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.fields import SingleLineField, UidField
from campaigns.transactions import CommandContext
from journal.limits import MAX_SORT_KEY_LENGTH, MAX_WORLD_DATE_LENGTH
from journal.models import WorldDate
from journal.timeline.selectors import get_subject_columns
from journal.timeline.sort_keys import SORT_KEY_PATTERN


class DateForm(EditForm):
    text = SingleLineField(
        MAX_WORLD_DATE_LENGTH, required=False, label=gettext_lazy("In-world date")
    )
    sort_key = SingleLineField(
        MAX_SORT_KEY_LENGTH,
        required=False,
        label=gettext_lazy("Sort key"),
        validators=[
            RegexValidator(
                SORT_KEY_PATTERN, gettext_lazy("Write only numbers, as in 1625-3-12 or -400.")
            )
        ],
    )


class PageDateForm(DateForm):
    page = UidField()


class SessionDateForm(DateForm):
    session = UidField()


@register_command("page.set_date", PageDateForm, by=PLAYERS)
def set_page_date(context: CommandContext, page: str, edit: Edit, **values: str) -> CommandResult:
    old_values = _save_date(context, get_subject_columns(context, page, ""), edit, values)
    return _build_result(values, undo=("page.set_date", {"page": page, **old_values}))


@register_command("session.set_date", SessionDateForm, by=GM)
def set_session_date(
    context: CommandContext, session: str, edit: Edit, **values: str
) -> CommandResult:
    old_values = _save_date(context, get_subject_columns(context, "", session), edit, values)
    return _build_result(values, undo=("session.set_date", {"session": session, **old_values}))


def _save_date(
    context: CommandContext, subject_columns: dict[str, int], edit: Edit, values: dict[str, str]
) -> dict[str, str]:
    """Return the previous values. An empty `text` removes the date."""
    row = context.get_queryset(WorldDate).filter(**subject_columns).first()
    old_values = {"text": row.text if row else "", "sort_key": row.sort_key if row else ""}
    new_values = old_values | edit.merge_changes(old_values, values)
    if row and new_values["text"]:
        context.update_row(WorldDate, row.uid, **new_values)
    elif row:
        row.delete()
    elif new_values["text"]:
        context.create_row(WorldDate, **subject_columns, **new_values)
    return old_values


def _build_result(values: dict[str, str], undo: tuple[str, dict[str, str]]) -> CommandResult:
    notice = _("The date is saved.") if values["text"] else _("The date is removed.")
    return CommandResult(notice=notice, undo=undo)
