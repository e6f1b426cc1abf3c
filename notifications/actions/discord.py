"""Commands that configure a campaign's Discord webhook and a seat's Discord user id."""

from typing import Any

from django import forms
from django.db.models.signals import m2m_changed
from django.dispatch import receiver
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_found
from campaigns.commands import ANY_SEAT, GM, CommandRejectedError, CommandResult, register_command
from campaigns.fields import SingleLineField
from campaigns.language import get_base_language
from campaigns.models import Seat
from campaigns.transactions import CommandContext
from notifications import webhook_urls
from notifications.discord import outbox
from notifications.models import DiscordUser, Webhook

MAX_URL_LENGTH = 400


class WebhookForm(forms.Form):
    address = SingleLineField(MAX_URL_LENGTH, required=False, label=gettext_lazy("Webhook address"))
    thread = SingleLineField(200, required=False, label=gettext_lazy("Thread or forum post"))
    results = forms.BooleanField(required=False)
    scenes = forms.BooleanField(required=False)
    waits = forms.BooleanField(required=False)

    def clean_address(self) -> str:
        raw_url: str = self.cleaned_data["address"]
        url = webhook_urls.validate_webhook_url(raw_url) if raw_url else ""
        # Normalization can lengthen the URL.
        if len(url) > MAX_URL_LENGTH:
            raise forms.ValidationError(_("That is not a web address."))
        return url

    def clean_thread(self) -> str:
        thread: str = self.cleaned_data["thread"]
        return webhook_urls.parse_thread_id(thread) if thread else ""


class DiscordUserForm(forms.Form):
    user_id = forms.RegexField(
        r"^[0-9]{17,20}$",
        strip=True,
        required=False,
        label=gettext_lazy("Discord user id"),
        error_messages={"invalid": gettext_lazy("It is a number of 17 to 20 digits, not a name.")},
    )

    def clean_user_id(self) -> str:
        user_id: str = self.cleaned_data["user_id"]
        # Discord rejects a whole message for one id that is not a 64-bit integer.
        if user_id and (user_id.startswith("0") or int(user_id) >= 2**63):
            raise forms.ValidationError(self.fields["user_id"].error_messages["invalid"])
        return user_id


@register_command("discord.save", WebhookForm, by=GM)
def save_webhook(
    context: CommandContext, address: str, thread: str, **topics: bool
) -> CommandResult:
    """If `address` and `thread` are empty, keep the stored URL and update only `topics`."""
    existing_webhooks = Webhook.objects.filter(campaign=context.snapshot.pk)
    if not address and not existing_webhooks.update(**topics):
        raise CommandRejectedError(_("Paste the webhook's address."), field="address")
    if thread:
        address = webhook_urls.add_thread_id(address or existing_webhooks.get().address, thread)
    if not address:
        return CommandResult(notice=_("Saved."))
    # Replace the row, so that the old channel's queued messages and error state are discarded.
    existing_webhooks.delete()
    webhook = Webhook.objects.create(
        campaign_id=context.snapshot.pk,
        address=address,
        language=get_base_language(),
        **topics,
    )
    outbox.enqueue_message(context, webhook.pk, "hello")
    return CommandResult(notice=_("Saved. A first message is on its way to the channel."))


@register_command("discord.remove", by=GM, when_read_only=True)
def remove_webhook(context: CommandContext) -> None:
    Webhook.objects.filter(campaign=context.snapshot.pk).delete()


@register_command("discord.set_user", DiscordUserForm, by=ANY_SEAT, when_read_only=True)
def set_discord_user(context: CommandContext, user_id: str) -> CommandResult:
    """An empty `user_id` stops the pings."""
    DiscordUser.objects.filter(seat=context.seat_id).delete()
    if user_id:
        DiscordUser.objects.create(seat_id=require_found(context.seat_id), snowflake=user_id)
    return CommandResult(notice=_("Saved."))


@receiver(m2m_changed, sender=Seat.holders.through)
def delete_user_id_of_vacated_seat(instance: object, action: str, **_signal: Any) -> None:
    if action == "post_remove" and isinstance(instance, Seat) and not instance.holders.exists():
        DiscordUser.objects.filter(seat=instance).delete()
