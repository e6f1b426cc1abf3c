"""The subject and the body of each e-mail, in the active language."""

from collections.abc import Sequence

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from notifications.selectors.messages import Message


def format_confirmation(confirmation_url: str) -> tuple[str, str]:
    """It has no user text, so that nobody can use it to write to a stranger."""
    paragraphs = [
        _("Open this link to receive your games’ notifications at this address:"),
        confirmation_url,
        _("If you did not ask for this, ignore this message. Nothing else will be sent."),
    ]
    return _("Confirm your address for Regard"), _join_paragraphs(paragraphs)


def format_digest(
    messages: Sequence[Message], unsubscribe_url: str, time_zone: str
) -> tuple[str, str]:
    """`messages` is ordered newest first."""
    paragraphs = []
    campaign_names = {message.campaign_uid: message.campaign_name for message in messages}
    for campaign_uid, campaign_name in campaign_names.items():
        paragraphs.append(f"{campaign_name}\n{'=' * min(len(campaign_name), 60)}")
        paragraphs += [
            _format_item(message, time_zone)
            for message in reversed(messages)
            if message.campaign_uid == campaign_uid
        ]
    paragraphs.append(f"-- \n{_('To stop these e-mails:')}\n{unsubscribe_url}")
    summary = messages[0].content.format_title(time_zone)
    if len(messages) > 1:
        summary_format = ngettext(
            "%(count)d notification", "%(count)d notifications", len(messages)
        )
        summary = summary_format % {"count": len(messages)}
    sender = messages[0].campaign_name if len(campaign_names) == 1 else "Regard"
    return f"{sender} · {summary}", _join_paragraphs(paragraphs)


def _format_item(message: Message, time_zone: str) -> str:
    content = message.content
    # A phone previews an e-mail on its lock screen, and a mailbox outlives a seat.
    text = "" if content.is_private else content.text
    lines = [content.format_title(time_zone), text, settings.PUBLIC_URL + content.path]
    return "\n".join(filter(None, lines))


def _join_paragraphs(paragraphs: Sequence[str]) -> str:
    return "\n\n".join(paragraphs) + "\n"
