import secrets
from typing import Any, ClassVar

from django.db import models
from django.utils import timezone

from campaigns.labels import Label

UID_LENGTH = 10
MAX_GAME_KEY_LENGTH = 40

# 32 characters, so that all are equally likely.
_UID_CHARACTERS_BY_BYTE = b"abcdefghijkmnpqrstuvwxyz23456789" * 8


def generate_uid() -> str:
    """Generate a random uid. Gaps in sequential ids would reveal hidden rows."""
    return secrets.token_bytes(UID_LENGTH).translate(_UID_CHARACTERS_BY_BYTE).decode()


# The released migrations import this name.
new_uid = generate_uid


def build_uid_constraint(table_name: str) -> models.UniqueConstraint:
    """Make `uid` unique per campaign. A model that changed app passes its released `db_table`."""
    return models.UniqueConstraint(fields=["campaign", "uid"], name=f"{table_name}_uid")


class Campaign(models.Model):
    uid = models.CharField(max_length=UID_LENGTH, unique=True, default=generate_uid)
    name = models.CharField(max_length=120)
    created_at = models.DateTimeField(default=timezone.now)
    # The key of the last pack applied: see `rulesets.packs.shipped`. Empty until the GM chooses.
    game = models.CharField(max_length=MAX_GAME_KEY_LENGTH, blank=True)
    # A serialized `campaigns.vocabulary.Vocabulary`.
    vocabulary = models.JSONField(default=dict, blank=True)
    starting_chapters = models.JSONField(default=list)
    lines = models.TextField(blank=True)
    veils = models.TextField(blank=True)
    read_only = models.BooleanField(default=False)
    deleted_at = models.DateTimeField(null=True, blank=True)

    revision = models.PositiveBigIntegerField(default=0)
    # Maps each database table to the last revision that wrote to it: see `campaigns.cache`.
    written = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name


class CampaignScopedModel(models.Model):
    """Base of models owned by a campaign. URLs and exports identify rows by `uid`, never `pk`."""

    label: ClassVar[Label]

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    uid = models.CharField(max_length=UID_LENGTH, default=generate_uid)

    class Meta:
        abstract = True
        constraints = [build_uid_constraint("%(app_label)s_%(class)s")]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if not hasattr(cls, "label"):
            raise TypeError(f"{cls.__name__} must declare who can view it: `label = Label(...)`.")
