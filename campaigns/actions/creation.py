from django.db import transaction

from accounts.models import User
from campaigns.choices import Role
from campaigns.models import Campaign, Seat
from campaigns.write_tracking import allow_untracked_writes


@allow_untracked_writes()
@transaction.atomic
def create_campaign(name: str, creator: User | None, seat_name: str) -> Seat:
    """Create a campaign and return its GM seat, held by `creator` if given."""
    campaign = Campaign.objects.create(name=name)
    seat = Seat.objects.create(campaign=campaign, name=seat_name, role=Role.GM)
    if creator:
        seat.holders.add(creator)
    return seat
