"""Records the rows that an import writes, so that Undo can tell which ones have changed since."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, TypedDict

from django.apps import apps
from django.db.models import F, Q, QuerySet

from campaigns.models import CampaignScopedModel
from campaigns.transactions import CommandContext
from resolution.models import Bet, CastMember, Contribution, Handout, Resolution, Scene, SceneTruth
from sheets.models import Character, SheetVersion


class RowChange(TypedDict):
    model: str
    uid: str
    # The overwritten column values, or None if the import created the row.
    previous: dict[str, Any] | None
    digest: str


@dataclass
class ChangeLog:
    context: CommandContext
    _changes: list[RowChange] = field(default_factory=list)

    def save_row(self, model: type[CampaignScopedModel], uid: str | None, **values: Any) -> str:
        """Overwrite the row `uid` or, if it is None, create one. Return its uid."""
        previous = None
        if uid:
            previous = self.context.get_queryset(model).values(*values).get(uid=uid)
            self.context.update_row(model, uid, **values)
        else:
            uid = self.context.create_row(model, **values).uid
        self.record_row(model, uid, previous)
        return uid

    def record_row(
        self, model: type[CampaignScopedModel], uid: str, previous: dict[str, Any] | None = None
    ) -> None:
        self._changes.append(
            RowChange(model=model._meta.label, uid=uid, previous=previous, digest="")
        )

    def list_changes(self) -> list[RowChange]:
        """Call it once every row is written, since it computes their digests."""
        for model, changes in group_changes_by_model(self._changes):
            digests = compute_row_digests(
                self.context, model, [change["uid"] for change in changes]
            )
            for change in changes:
                change["digest"] = digests[change["uid"]]
        return self._changes


def group_changes_by_model(
    changes: Iterable[RowChange],
) -> Iterator[tuple[type[CampaignScopedModel], list[RowChange]]]:
    """Group consecutive changes, so that their order is kept."""
    for label, group in groupby(changes, key=itemgetter("model")):
        yield apps.get_model(label), list(group)


def list_owned_querysets(
    context: CommandContext, model: type[CampaignScopedModel], uids: Sequence[str]
) -> list[tuple[QuerySet[Any], str]]:
    """Return the dependents of the rows `uids` and then those rows, in a valid deletion order.

    Each queryset comes with the lookup of its owner's uid.
    """
    query = context.get_queryset
    dependents: list[tuple[QuerySet[Any], str]] = []
    if model is Scene:
        campaign_filter = Q(campaign=context.snapshot.pk)
        dependents = [
            (query(Bet), "resolution__scene__uid"),
            (query(Contribution), "resolution__scene__uid"),
            (Resolution.objects.filter(campaign_filter), "scene__uid"),
            (Handout.objects.filter(campaign_filter), "scene__uid"),
            (SceneTruth.with_removed.filter(campaign_filter), "scene__uid"),
            (CastMember.with_removed.filter(campaign_filter), "scene__uid"),
        ]
    elif model is Character:
        dependents = [(query(SheetVersion), "character__uid")]
    return [
        (queryset.filter(**{f"{lookup}__in": uids}), lookup)
        for queryset, lookup in [*dependents, (query(model), "uid")]
    ]


def compute_row_digests(
    context: CommandContext, model: type[CampaignScopedModel], uids: Sequence[str]
) -> dict[str, str]:
    """Return a digest of each row with its dependents, by uid."""
    hashes = {uid: hashlib.blake2s(digest_size=8) for uid in uids}
    for queryset, lookup in list_owned_querysets(context, model, uids):
        names = [field.attname for field in queryset.model._meta.concrete_fields]
        for row in queryset.order_by("pk").values_list(*names, F(lookup)):
            hashes[row[-1]].update(repr(row).encode())
    return {uid: row_hash.hexdigest() for uid, row_hash in hashes.items()}
