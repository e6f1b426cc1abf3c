from campaigns.commands import ANY_SEAT
from tests.commands import register_case


@register_case("notifications.choose", by=ANY_SEAT, hidden_from=("gm", "french", "spectator"))
def arrange_choose_notification_level(campaign):
    return campaign.english, {"level": "everything"}
