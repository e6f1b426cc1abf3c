from datetime import timedelta

from django.utils import timezone

from campaigns.commands import ANY_SEAT, PLAYERS
from tests.commands import register_case


def build_date_fields(**delay):
    starts_at = timezone.now() + timedelta(**delay or {"days": 7})
    return {"starts_at": starts_at.isoformat(), "time_zone": "Europe/Paris"}


def schedule_session(campaign, **delay):
    campaign.gm.run_command("session.schedule", **build_date_fields(**delay))


@register_case("seat.set_away", by=PLAYERS)
def arrange_mark_own_seat_away(campaign):
    assert campaign.resolution
    return campaign.english, {"seat": campaign.english.seat_uid, "is_away": "on"}


@register_case("seat.nudge", hidden_from=("french", "spectator"))
def arrange_nudge_one_seat(campaign):
    assert campaign.resolution
    return campaign.gm, {"seat": campaign.english.seat_uid}


@register_case("session.schedule")
def arrange_schedule_session(campaign):
    return campaign.gm, build_date_fields()


@register_case("session.cancel")
def arrange_cancel_session(campaign):
    schedule_session(campaign)
    return campaign.gm, {}


@register_case("session.answer", by=ANY_SEAT)
def arrange_decline_session(campaign):
    schedule_session(campaign)
    return campaign.english, {"answer": "no"}
