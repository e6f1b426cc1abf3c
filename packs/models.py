from django.db import models

from campaigns.labels import GMS, TABLE, Label
from campaigns.models import CampaignScopedModel
from campaigns.models.campaign import UID_LENGTH
from packs.choices import TemplateKind
from rulesets.packs.fields import MAX_TRUTH_LENGTH


class CharacterTemplate(CampaignScopedModel):
    """A sheet from which a player starts a character. It holds no secret."""

    label = Label(audience=TABLE)

    kind = models.CharField(max_length=10, choices=TemplateKind)
    summary = models.CharField(max_length=MAX_TRUTH_LENGTH, blank=True)
    # A serialized `Sheet`.
    document = models.JSONField()
    # For a ready-made character: the uid of the character last created from it.
    character = models.CharField(max_length=UID_LENGTH, blank=True)
    # Soft delete, so that the removal can be undone.
    removed = models.BooleanField(default=False)


class PackUpload(CampaignScopedModel):
    """A valid pack file, between its preview and its import. A campaign keeps only the last one."""

    label = Label(audience=GMS)

    source = models.TextField()


class PackImport(CampaignScopedModel):
    """What an import wrote, for its Undo. A campaign keeps only the last one."""

    label = Label(audience=GMS)

    name = models.TextField()
    # A list of `packs.change_log.RowChange`.
    row_changes = models.JSONField()
    # Maps each setting that changed to its previous value and its imported value.
    setting_changes = models.JSONField()
