"""A campaign with the test users and commonly needed objects, each created on first access."""

from functools import cached_property

from django.utils import timezone

from campaigns.transactions import lock_campaign
from campaigns.visibility import TABLE
from resolution.models import Scene
from rulesets.models import TableRules
from tests.support.resolution_driver import ResolutionDriver
from tests.support.users import UserFixtures


class CampaignFixture(UserFixtures):
    @cached_property
    def scene_uid(self):
        with lock_campaign(self.uid) as context:
            return context.create_row(
                Scene,
                title="The high pass",
                state="live",
                audience=TABLE,
                intended_audience=TABLE,
                opened_at=timezone.now(),
            ).uid

    @cached_property
    def ysolde_uid(self):
        return self.create_character("Ysolde", self.english, prism="theism")

    @cached_property
    def orrin_uid(self):
        return self.create_character("Orrin", self.french, prism="animism")

    @cached_property
    def resolution(self):
        """An open resolution with two Bets by Ysolde against one by the scene."""
        assert self.ysolde_uid
        driver = ResolutionDriver(
            self, focus="Do we cross?", left_outcome="Across", right_outcome="Caught"
        )
        driver.add_bets(self.english, "Knows every pass", "Good boots")
        driver.add_bets(self.gm, "Driving rain", side=1)
        return driver

    def create_character(self, name, player=None, **worldview):
        """Create a character. If `player` is None, it is hidden and belongs to the GM."""
        uid = (player or self.gm).run_command("character.create", name=name).uid
        if worldview:
            self.gm.run_command("character.worldview", character=uid, **worldview)
        return uid

    def add_truth(self, character_uid, wording, secrecy=0):
        return self.gm.run_command(
            "truth.add", character=character_uid, wording=wording, secrecy=secrecy
        ).uid

    def set_rules(self, **rules):
        with lock_campaign(self.uid) as context:
            TableRules.objects.update_or_create(campaign_id=context.snapshot.pk, defaults=rules)
