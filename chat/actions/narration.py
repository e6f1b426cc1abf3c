"""The command that posts the narration of a resolution's verdict."""

from django.utils.translation import gettext_lazy

from campaigns.commands import PLAYERS, register_command
from campaigns.fields import MultilineField
from campaigns.models.events import MAX_POST_LENGTH
from campaigns.transactions import CommandContext
from chat.actions.drafts import Draft, require_literal_text
from chat.actions.posts import create_post
from chat.selectors.voices import PostScope, Voice
from resolution.bets.forms import ResolutionForm
from resolution.consequences.actions.settlement import get_decided_resolution


class NarrateResolutionForm(ResolutionForm):
    text = MultilineField(MAX_POST_LENGTH, label=gettext_lazy("Narration"))


@register_command("resolution.narrate", NarrateResolutionForm, by=PLAYERS, rate="post")
def narrate_resolution(context: CommandContext, resolution: str, text: str) -> None:
    resolution_data, _verdict = get_decided_resolution(context, resolution)
    draft = Draft(require_literal_text(text), Voice.NARRATION, character_uid="", recipient_uids=())
    scope = PostScope(resolution_data.audience, resolution_data.scene_uid, resolution)
    create_post(context, draft, scope)
