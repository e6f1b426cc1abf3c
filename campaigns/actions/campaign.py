from django import forms
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaigns.commands import GM, CommandResult, register_command
from campaigns.edits import Edit, EditForm
from campaigns.fields import SingleLineField
from campaigns.selectors import get_campaign
from campaigns.transactions import CommandContext


class CampaignNameForm(forms.Form):
    name = SingleLineField(120, label=_("Campaign name"))


class RenameCampaignForm(CampaignNameForm, EditForm):
    pass


@register_command("campaign.rename", RenameCampaignForm, by=GM)
def rename_campaign(context: CommandContext, name: str, edit: Edit) -> CommandResult:
    merged_name = edit.merge_field("name", get_campaign(context.snapshot).name, name)
    if merged_name != name:
        # The form still shows `name`.
        return CommandResult(redirect_url=reverse("settings", args=[context.snapshot.uid]))
    context.update_campaign(name=name)
    return CommandResult(notice=str(_("The campaign is renamed.")))
