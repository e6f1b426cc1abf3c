from django.db import models

from campaigns.labels import PER_ROW, AudienceField, Label
from campaigns.models import CampaignScopedModel
from campaigns.models.campaign import build_uid_constraint
from rulesets.limits import MAX_RANDOM_TABLE_NAME_LENGTH


class RandomTable(CampaignScopedModel):
    """A list to roll on. `/roll` and other tables reference it by `name`."""

    label = Label(audience=PER_ROW)

    name = models.CharField(max_length=MAX_RANDOM_TABLE_NAME_LENGTH)
    # As pasted. `rulesets.oracles.table_parser.parse_table` accepts it.
    text = models.TextField()
    # The table, or the GMs.
    audience = AudienceField()
    # Soft delete, so that the removal can be undone.
    removed = models.BooleanField(default=False)

    class Meta(CampaignScopedModel.Meta):
        constraints = [build_uid_constraint("rulesets_randomtable")]
