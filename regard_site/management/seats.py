"""The CAMPAIGN_ID argument of the commands that act on a seat."""

from argparse import ArgumentParser

from django.core.management import CommandError
from django.db.models import QuerySet

from campaigns.models import Campaign, Seat


def add_campaign_argument(parser: ArgumentParser) -> None:
    parser.add_argument("campaign", metavar="CAMPAIGN_ID", help="what follows /c/ in its address")


def query_active_seats(campaign_uid: str) -> QuerySet[Seat]:
    if not Campaign.objects.filter(uid=campaign_uid, deleted_at=None).exists():
        raise CommandError(
            f"No campaign has the id {campaign_uid!r}. It is what follows /c/ in the address."
        )
    return Seat.objects.filter(campaign__uid=campaign_uid, removed_at=None).order_by("pk")
