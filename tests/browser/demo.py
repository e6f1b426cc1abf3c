"""The demo campaign, with the fixture users in its seats."""

from random import Random
from unittest.mock import patch

from campaigns.transactions import lock_campaign
from regard_site import demo
from resolution.models import Resolution
from tests.support.resolution_driver import ResolutionDriver
from tests.support.users import SeatClient


class DemoResolutionDriver(ResolutionDriver):
    """Drives the resolution that the demo leaves open: 5 dice against 4."""

    def __init__(self, campaign):
        self.campaign, self.gm = campaign, campaign.gm
        self.uid = get_first_uid(campaign, Resolution, focus__startswith="Do we cross")


def get_first_uid(campaign, model, **filters):
    return campaign.gm.build_context().query_visible(model).filter(**filters).earliest("pk").uid


def switch_to_demo_campaign(campaign):
    """Seat the fixture GM as GM, the English player as Ysolde and the French player as Orrin."""
    rng = Random(3)
    with patch("rulesets.dice.throw_die", lambda sides: rng.randint(1, sides)):
        stage = demo.create_demo_campaign()
    campaign.uid = stage.uid
    campaign.french = SeatClient("François")
    seats = {
        campaign.gm: stage.gm,
        campaign.english: stage.first_player,
        campaign.french: stage.second_player,
    }
    for seat_client, actor in seats.items():
        with lock_campaign(actor.campaign_uid):
            actor.seat.holders.add(seat_client.user)
        seat_client.campaign_uid, seat_client.seat_uid = stage.uid, actor.seat.uid
    campaign.resolution = DemoResolutionDriver(campaign)
    campaign.scene_uid = campaign.resolution.data.scene_uid
