from campaigns.commands import ANY_SEAT
from tests.commands import register_case


@register_case("safety.pause", by=ANY_SEAT)
def arrange_pause_play(campaign):
    return campaign.spectator, {}


@register_case("safety.resume", by=ANY_SEAT)
def arrange_resume_play(campaign):
    campaign.english.run_command("safety.pause")
    return campaign.french, {}


@register_case("safety.add", by=ANY_SEAT)
def arrange_add_safety_limit(campaign):
    return campaign.english, {"limit": "lines", "topic": "Harm to children"}


@register_case("safety.remove")
def arrange_remove_safety_limit(campaign):
    campaign.english.run_command("safety.add", limit="veils", topic="Spiders")
    return campaign.gm, {"limit": "veils", "topic": "Spiders"}
