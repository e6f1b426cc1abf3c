from campaigns.commands import ANY_SEAT
from campaigns.transactions import lock_campaign
from notifications.models import Webhook
from tests.commands import NON_GM_SEATS, register_case


def create_webhook(campaign):
    """The URL's host is not on the allowlist, so no message can be sent to it."""
    with lock_campaign(campaign.uid) as context:
        Webhook.objects.create(
            campaign_id=context.snapshot.pk, address="https://chat.invalid/hook", language="en"
        )


@register_case("discord.save", hidden_from=NON_GM_SEATS)
def arrange_reduce_webhook_topics(campaign):
    create_webhook(campaign)
    return campaign.gm, {"results": "on"}


@register_case("discord.remove")
def arrange_remove_webhook(campaign):
    create_webhook(campaign)
    return campaign.gm, {}


@register_case("discord.set_user", by=ANY_SEAT, hidden_from=("gm", "french", "spectator"))
def arrange_set_discord_user(campaign):
    create_webhook(campaign)
    return campaign.english, {"user_id": "100000000000000001"}
