from django.db import models

from campaigns.models import Campaign
from rulesets.choices import Ties, list_optional_worldviews


class TableRules(models.Model):
    """A campaign's rule settings. A campaign without a row uses the defaults."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    # Enabled Worldviews, in addition to the standard Prism and the custom Prisms.
    worldviews = models.JSONField(default=list_optional_worldviews, blank=True)
    # Enables the Moon, Illumination and Chaos.
    influences = models.BooleanField(default=True)
    ties = models.CharField(max_length=10, choices=Ties, default=Ties.ESCALATE)
    dominance = models.BooleanField(default=True)
    embodied_bets = models.BooleanField(default=False)
    reveal_at_once = models.BooleanField(default=False)
    real_dice = models.BooleanField(default=True)
    players_see_odds = models.BooleanField(default=False)
    gm_writes_directly = models.BooleanField(default=False)
    fate_gauge = models.BooleanField(default=False)
    # Fate dice available to the left side if positive, to the right side if negative.
    gauge = models.IntegerField(default=0)

    class Meta:
        db_table = "resolution_tablerules"
