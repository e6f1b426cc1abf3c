"""Applies `QuoteUpgrade` to a campaign's rows, for a migration and for a format 1 import.

A released migration calls this module, so it must read only the columns of that migration's models.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import batched
from typing import Any

from campaigns.label_upgrade import PlainRecord
from campaigns.quote_upgrade import Columns, QuoteUpgrade

BATCH_SIZE = 300


def backfill_quotes(
    apps: Any,
    campaign_id: int,
    open_transaction: Callable[[], AbstractContextManager[Any]] = nullcontext,
) -> None:
    """`apps` is Django's app registry, or a migration's."""

    def query_rows(model_label: str) -> Any:
        rows = apps.get_model(model_label)._base_manager.filter(campaign=campaign_id)
        return rows.order_by("pk")

    def update_rows(rows: Any, derive: Callable[[PlainRecord], Columns], lookups: str) -> None:
        for records in _read_batches(rows, lookups):
            # Most rows of a batch get equal columns, so they share one UPDATE.
            pks_by_columns = defaultdict(list)
            for record in records:
                if any((columns := derive(record)).values()):
                    pks_by_columns[json.dumps(columns)].append(record["pk"])
            with open_transaction():
                for columns_json, pks in pks_by_columns.items():
                    rows.model._base_manager.filter(pk__in=pks).update(**json.loads(columns_json))

    seats = query_rows("campaigns.Seat").values("uid", "created_at", "removed_at")
    upgrade = QuoteUpgrade(seats)
    for truth in query_rows("resolution.SceneTruth").values("uid", "wording", "former_wordings"):
        upgrade.add_scene_truth(truth)
    # An event with an empty audience is the receipt of a command, or was undone.
    events = query_rows("campaigns.Event").exclude(audience="")
    betting_events = events.filter(kind__in=("resolution.opened", "bet.added"))
    for event in betting_events.values("resolution", "params", "created_at"):
        upgrade.add_betting_event(event)
    update_rows(
        query_rows("sheets.SheetVersion"),
        upgrade.derive_sheet_version,
        "character__uid name document resolution focus scene_title created_at",
    )
    update_rows(
        query_rows("resolution.Contribution"),
        upgrade.derive_contribution,
        "resolution__uid character name",
    )
    update_rows(
        query_rows("resolution.Bet"), upgrade.derive_bet, "resolution__uid sheet truth wording"
    )
    update_rows(
        query_rows("resolution.Roll"), upgrade.derive_roll, "resolution__uid state bets created_at"
    )
    update_rows(
        query_rows("resolution.Consequence"),
        upgrade.derive_consequence,
        "character truth was wording state created_at",
    )
    update_rows(
        events,
        upgrade.derive_event,
        "uid kind session audience logged_audience parent scene resolution character params "
        "created_at",
    )
    update_rows(
        query_rows("campaigns.PlaySession"), upgrade.derive_session, "recap started_at ended_at"
    )
    session_events = events.filter(kind__in=("session.started", "session.ended"))
    update_rows(session_events, upgrade.derive_session_event, "text")


def _read_batches(rows: Any, lookups: str) -> Iterator[list[PlainRecord]]:
    """`lookups` is space-separated. The key of `relation__uid` is `relation`."""
    names = ["pk", *lookups.split()]
    keys = [name.removesuffix("__uid") for name in names]
    for pks in batched(list(rows.values_list("pk", flat=True)), BATCH_SIZE, strict=False):
        batch = rows.filter(pk__in=pks).values_list(*names)
        yield [dict(zip(keys, values, strict=True)) for values in batch]
