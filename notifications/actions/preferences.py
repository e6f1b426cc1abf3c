"""The command by which a seat chooses what notifies it."""

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import ANY_SEAT, CommandResult, register_command
from campaigns.transactions import CommandContext
from chat.selectors.bookmarks import get_viewer_seat_id
from notifications.choices import NotificationLevel
from notifications.models import SeatPreference


class LevelForm(forms.Form):
    level = forms.ChoiceField(choices=NotificationLevel.choices, label=gettext_lazy("Notify me of"))


@register_command("notifications.choose", LevelForm, by=ANY_SEAT, when_read_only=True)
def choose_notification_level(context: CommandContext, level: str) -> CommandResult:
    seat_id = get_viewer_seat_id(context)
    SeatPreference.objects.update_or_create(seat_id=seat_id, defaults={"level": level})
    return CommandResult(notice=_("Saved."))
