from django.db import models
from django.utils.crypto import get_random_string

from archive.choices import PublishedItemKind
from campaigns.labels import GMS, Label
from campaigns.models import Campaign, CampaignScopedModel
from campaigns.models.campaign import UID_LENGTH, build_uid_constraint

TOKEN_LENGTH = 24


def generate_public_token() -> str:
    return get_random_string(TOKEN_LENGTH)


# The released migration imports this name.
new_token = generate_public_token


class PublicLink(models.Model):
    """Grants anyone with `token` access to the campaign's published items. It is never exported."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    token = models.CharField(max_length=TOKEN_LENGTH, unique=True, default=generate_public_token)


class PublishedItem(CampaignScopedModel):
    """An item that a GM selected for publishing. It is public only while a `PublicLink` exists."""

    label = Label(audience=GMS)

    kind = models.CharField(max_length=10, choices=PublishedItemKind)
    # The uid of the session, the character or the page.
    subject = models.CharField(max_length=UID_LENGTH)

    class Meta(CampaignScopedModel.Meta):
        db_table = "archive_chosen"
        constraints = [
            build_uid_constraint(db_table),
            models.UniqueConstraint(fields=["campaign", "kind", "subject"], name="chosen_once"),
        ]
