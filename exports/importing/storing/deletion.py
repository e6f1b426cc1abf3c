"""Deletes imported rows that nothing else has come to depend on."""

from collections.abc import Collection

from campaigns.models import CampaignScopedModel
from campaigns.transactions import CommandContext
from exports.format import RECORD_CLASSES
from exports.format.maps_and_dates import PIN_TARGET_TABLES
from exports.format.record import list_references
from journal.models import MapPin
from search.indexing import delete_entries
from search.sources.registry import SOURCES


def list_referenced_uids(
    context: CommandContext, table: str, uids: Collection[str], owned_tables: Collection[str] = ()
) -> set[str]:
    """Return those of `uids` that a row outside `owned_tables` references.

    The export format declares every reference to one table, even if it is not a foreign key.
    """
    referenced_uids: set[str] = set()
    if table in PIN_TARGET_TABLES:
        pins = context.get_queryset(MapPin).filter(target__in=uids)
        referenced_uids.update(pins.values_list("target", flat=True))
    for record_class in RECORD_CLASSES:
        for reference in list_references(record_class):
            if reference.table == table and record_class.table not in owned_tables:
                lookup = f"{reference.field}__uid" if reference.is_foreign_key else reference.field
                rows = record_class.orm_model._default_manager.filter(
                    campaign=context.snapshot.pk, **{f"{lookup}__in": uids}
                )
                referenced_uids.update(rows.values_list(lookup, flat=True))
    return referenced_uids


def delete_rows[R: CampaignScopedModel](
    context: CommandContext, model: type[R], primary_keys: Collection[int]
) -> None:
    delete_search_entries(model, primary_keys)
    context.get_queryset(model).filter(pk__in=primary_keys).delete()


def delete_search_entries(model: type[CampaignScopedModel], primary_keys: Collection[int]) -> None:
    for source in SOURCES:
        if source.model is model:
            for primary_key in primary_keys:
                delete_entries(source, primary_key)
