"""Anonymous safety commands. They create no visible event: its timing could identify the author."""

from collections.abc import Iterable

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import ANY_SEAT, GM, CommandRejectedError, CommandResult, register_command
from campaigns.fields import SingleLineField
from campaigns.sorting import compute_sort_key
from campaigns.transactions import CommandContext
from chat.components.safety import build_safety_limits_dialog
from chat.models import Pause
from chat.selectors.safety import SafetyLimit, list_safety_topics

MAX_TOPIC_COUNT = 100


class TopicForm(forms.Form):
    limit = forms.ChoiceField(choices=SafetyLimit.choices, label=gettext_lazy("Line or veil"))
    topic = SingleLineField(200, label=gettext_lazy("Topic"))


@register_command("safety.pause", by=ANY_SEAT)
def pause_play(context: CommandContext) -> CommandResult:
    Pause.objects.get_or_create(campaign_id=context.snapshot.pk)
    # Without a notice a static page reloads, and the gap in presence would identify the author.
    return CommandResult(notice=_("Nobody is told that it was you."))


@register_command("safety.resume", by=ANY_SEAT, when_read_only=True)
def resume_play(context: CommandContext) -> CommandResult:
    Pause.objects.filter(campaign=context.snapshot.pk).delete()
    return CommandResult(notice=_("Play goes on."))


@register_command("safety.add", TopicForm, by=ANY_SEAT)
def add_topic(context: CommandContext, limit: str, topic: str) -> CommandResult:
    updated_topics = {*list_safety_topics(context.snapshot, limit), topic}
    if len(updated_topics) > MAX_TOPIC_COUNT:
        raise CommandRejectedError(
            _("This list is full: it holds %(most)d topics.") % {"most": MAX_TOPIC_COUNT}
        )
    _save_topics(context, limit, updated_topics)
    # The open dialog updates in place, which keeps its focus. See `pause_play` for the notice.
    return CommandResult(notice=_("Nobody is told that it was you."))


@register_command("safety.remove", TopicForm, by=GM)
def remove_topic(context: CommandContext, limit: str, topic: str) -> CommandResult:
    _save_topics(context, limit, set(list_safety_topics(context.snapshot, limit)) - {topic})
    return CommandResult(dialog=build_safety_limits_dialog(context, removed=(limit, topic)))


def _save_topics(context: CommandContext, limit: str, updated_topics: Iterable[str]) -> None:
    # Sorted, because insertion order could identify the authors.
    sorted_topics = sorted(updated_topics, key=compute_sort_key)
    context.update_campaign(**{limit: "\n".join(sorted_topics)})
