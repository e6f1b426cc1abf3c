"""Indexing in bulk: after an import, an upgrade or a restore."""

from collections.abc import Iterator
from itertools import batched
from typing import Any

from django.db import transaction

from campaigns.models import Campaign
from search.encoding import INDEX_VERSION
from search.indexing import build_entries, upsert_entries
from search.models import IndexEntry, IndexVersion
from search.sources.base import Source
from search.sources.registry import SOURCES

ROW_BATCH_SIZE = 500
MAX_BATCH_ENTRY_COUNT = 500


def rebuild_index_if_outdated() -> None:
    """Run before serving. The version is written last, so an interrupted rebuild restarts."""
    if IndexVersion.objects.filter(number=INDEX_VERSION).exists():
        return
    IndexVersion.objects.all().delete()
    IndexEntry.objects.all().delete()
    for campaign_id in list(Campaign.objects.values_list("pk", flat=True)):
        with transaction.atomic():
            index_campaign(campaign_id)
    IndexVersion.objects.get_or_create(number=INDEX_VERSION)


def index_campaign(campaign_id: int) -> None:
    """Index a campaign on which no command is running."""
    for batch in batched(iter_index_entries(campaign_id), MAX_BATCH_ENTRY_COUNT, strict=False):
        upsert_entries(campaign_id, dict(batch))


def iter_index_entries(campaign_id: int) -> Iterator[tuple[int, str]]:
    """Yield the id and the encoded terms of each of a campaign's entries."""
    for source in SOURCES:
        for row in _iterate_rows(campaign_id, source):
            yield from build_entries(campaign_id, source, source.build_document(row)).items()


def _iterate_rows(campaign_id: int, source: Source[Any]) -> Iterator[Any]:
    """Paginate by key: on SQLite, a write fails if an open cursor has an outdated snapshot."""
    queryset = source.get_indexed_queryset(campaign_id).order_by("pk")
    # Named tuples take a fraction of the time of model instances.
    columns = ("pk", *source.indexed_fields, *queryset.query.annotation_select)
    queryset = queryset.values_list(*columns, named=True)
    last_id = 0
    while rows := list(queryset.filter(pk__gt=last_id)[:ROW_BATCH_SIZE]):
        yield from rows
        last_id = rows[-1].pk
