"""The search index. It is derived data, so campaign exports omit it."""

from django.db import models

from campaigns.models import Campaign


class IndexEntry(models.Model):
    """The terms of one searchable text, secrets included. It only selects candidates.

    Migration 0002 adds the engine's full-text index over `terms`. On SQLite, triggers maintain
    it: a migration that rebuilds this table drops them, and must create them again.
    """

    # See `search.encoding.encode_entry_id`.
    id = models.BigIntegerField(primary_key=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    # Separated by spaces, and identical on both engines, so that backups are portable.
    terms = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["campaign", "id"], name="search_entry_order")]


class IndexVersion(models.Model):
    """The format of the entries. Its single row is written when a full rebuild completes."""

    number = models.PositiveIntegerField(primary_key=True)
