"""Commands that select items to publish, and create or revoke the public link."""

from typing import Any

from django import forms
from django.dispatch import receiver
from django.utils.translation import gettext as _

from archive.choices import PublishedItemKind
from archive.events import CHRONICLE_PUBLISHED, CHRONICLE_WITHDRAWN
from archive.models import PublicLink, PublishedItem
from archive.publishing.selectors.items import (
    is_publishable,
    query_publishable,
    query_selected_items,
)
from campaigns.commands import GM, CommandRejectedError, register_command
from campaigns.fields import UidField
from campaigns.signals import campaign_restored
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from resolution.scenes.signals import session_resumed


class SetAllPublishedForm(forms.Form):
    kind = forms.ChoiceField(choices=PublishedItemKind.choices)
    chosen = forms.BooleanField(required=False)


class SetItemPublishedForm(SetAllPublishedForm):
    subject = UidField()


@register_command("publishing.choose", SetItemPublishedForm, by=GM, when_read_only=True)
def set_item_published(context: CommandContext, kind: str, subject: str, chosen: bool) -> None:
    query_selected_items(context.snapshot, kind).filter(subject=subject).delete()
    if not chosen:
        return
    if not is_publishable(context.snapshot, kind, subject):
        raise CommandRejectedError(
            _("Only an ended session, or what the whole table sees, can be published.")
        )
    context.create_row(PublishedItem, kind=kind, subject=subject)


@register_command("publishing.choose_all", SetAllPublishedForm, by=GM, when_read_only=True)
def set_all_published(context: CommandContext, kind: str, chosen: bool) -> None:
    query_selected_items(context.snapshot, kind).delete()
    if chosen:
        uids = query_publishable(context.snapshot, kind).values_list("uid", flat=True)
        items = (
            PublishedItem(campaign_id=context.snapshot.pk, kind=kind, subject=uid) for uid in uids
        )
        PublishedItem.objects.bulk_create(items)


@register_command("publishing.open", by=GM, when_read_only=True)
def create_public_link(context: CommandContext) -> None:
    """Create the link and log an event, because the players' posts are published too."""
    _link, created = PublicLink.objects.get_or_create(campaign_id=context.snapshot.pk)
    if created:
        context.create_event(CHRONICLE_PUBLISHED(), audience=TABLE)


@register_command("publishing.close", by=GM, when_read_only=True)
def revoke_public_link(context: CommandContext) -> None:
    deleted_count, _by_model = PublicLink.objects.filter(campaign=context.snapshot.pk).delete()
    if deleted_count:
        context.create_event(CHRONICLE_WITHDRAWN(), audience=TABLE)


@receiver(campaign_restored)
def revoke_restored_public_link(context: CommandContext, **_signal: Any) -> None:
    revoke_public_link(context)


@receiver(session_resumed)
def unpublish_resumed_session(context: CommandContext, session_uid: str, **_signal: Any) -> None:
    """Unpublish the session, or its new entries would go out unreviewed when it ends again."""
    set_item_published(context, PublishedItemKind.SESSION, session_uid, chosen=False)
