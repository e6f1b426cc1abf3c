"""Commands that correct chronicle entries, and finish or reopen a campaign."""

from django import forms
from django.utils.translation import gettext_lazy

from archive.events import CHRONICLE_FINISHED, CHRONICLE_REOPENED
from archive.models import Correction
from archive.models.chronicle import MAX_CORRECTION_LENGTH
from campaigns.access import require_found
from campaigns.commands import GM, register_command
from campaigns.fields import MultilineField, UidField
from campaigns.models import Event
from campaigns.selectors import get_campaign
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE


class AddCorrectionForm(forms.Form):
    entry = UidField()
    text = MultilineField(MAX_CORRECTION_LENGTH, label=gettext_lazy("Correction"))


class RemoveCorrectionForm(forms.Form):
    correction = UidField()


@register_command("correction.add", AddCorrectionForm, by=GM)
def add_correction(context: CommandContext, entry: str, text: str) -> None:
    event = require_found(context.query_visible(Event).filter(uid=entry).first())
    context.create_row(Correction, event=event, seat_id=context.seat_id, text=text)


@register_command("correction.remove", RemoveCorrectionForm, by=GM)
def remove_correction(context: CommandContext, correction: str) -> None:
    require_found(context.query_visible(Correction).filter(uid=correction).first()).delete()


@register_command("campaign.finish", by=GM)
def finish_campaign(context: CommandContext) -> None:
    context.update_campaign(read_only=True)
    context.create_event(CHRONICLE_FINISHED(), audience=TABLE)


@register_command("campaign.reopen", by=GM, when_read_only=True)
def reopen_campaign(context: CommandContext) -> None:
    if get_campaign(context.snapshot).read_only:
        context.update_campaign(read_only=False)
        context.create_event(CHRONICLE_REOPENED(), audience=TABLE)
