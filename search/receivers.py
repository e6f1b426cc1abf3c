"""Updating the index in the transaction that changes the text.

`QuerySet.update` and bulk inserts send no signal, so commands must not write indexed fields with
them. `tests/search/test_indexing.py` checks this for every command.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from campaigns.models import CampaignScopedModel
from campaigns.query_cache import compile_query
from campaigns.signals import post_update, pre_discard
from search.indexing import delete_entries, index_changed_texts, index_document
from search.sources.base import Source
from search.sources.registry import SOURCES

_sources_by_model: dict[type[CampaignScopedModel], list[Source[Any]]] = defaultdict(list)


def index_saved_row(
    sender: type[CampaignScopedModel], instance: CampaignScopedModel, created: bool, **_kwargs: Any
) -> None:
    for source in _sources_by_model[sender]:
        if not source.should_index(instance):
            continue
        document = source.build_document(instance)
        previous_texts = source.list_previous_texts(instance)
        if previous_texts is None:
            index_document(instance.campaign_id, source, document, is_new=created)
        else:
            index_changed_texts(instance.campaign_id, source, document, previous_texts)


def index_updated_row(
    sender: type[CampaignScopedModel],
    campaign_id: int,
    uid: str,
    field_names: Collection[str],
    **_kwargs: Any,
) -> None:
    for source in _sources_by_model[sender]:
        if any(name in field_names for name in source.indexed_fields):
            for row in _compile_row_query(source)(campaign_id, uid):
                index_document(campaign_id, source, source.build_document(row), is_new=False)


def unindex_deleted_row(
    sender: type[CampaignScopedModel], instance: CampaignScopedModel, **_kwargs: Any
) -> None:
    for source in _sources_by_model[sender]:
        delete_entries(source, instance.pk)


@receiver(pre_discard)
def unindex_discarded_row(
    sender: type[CampaignScopedModel], instance: CampaignScopedModel, **_kwargs: Any
) -> None:
    for source in SOURCES:
        if source.model is sender:
            delete_entries(source, instance.pk)


@cache
def _compile_row_query(source: Source[Any]) -> Callable[[int, str], list[Any]]:
    return compile_query(
        lambda campaign_id, uid: source.get_indexed_queryset(campaign_id).filter(uid=uid)
    )


for _source in SOURCES:
    _model = _source.get_indexed_model()
    _sources_by_model[_model].append(_source)
    post_save.connect(index_saved_row, _model)
    post_update.connect(index_updated_row, _model)
    if _source.is_deletable:
        post_delete.connect(unindex_deleted_row, _model)
