"""Command transactions: all writes to a campaign are serialized and atomic."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.shortcuts import get_object_or_404

from campaigns import revisions, row_writing
from campaigns.access import ViewContext, build_viewer
from campaigns.cache import Snapshot
from campaigns.event_types import EventPayload
from campaigns.log.loaders import list_changed_entries
from campaigns.models import Campaign, CampaignScopedModel, Event
from campaigns.selectors import find_running_session, get_seats
from campaigns.signals import post_update, pre_commit, revision_committed
from campaigns.value_types import StoredQuote
from campaigns.visibility import NOBODY, PUBLIC, TABLE, includes_audience, intersect_audiences
from campaigns.visibility.quotes import get_seated_audience, serialize_quotes
from campaigns.visibility.sources import (
    get_source_audience,
    get_source_audiences,
    list_dependent_source_refs,
)
from campaigns.write_tracking import track_writes

# SQLite's busy handler sleeps and retries, which is slow and unfair, so writers queue on this lock.
_sqlite_write_lock = threading.RLock()


@dataclass
class CommandContext(ViewContext):
    command_id: str | None = None
    events: list[Event] = field(default_factory=list)

    @property
    def revision(self) -> int:
        """The revision that this transaction creates."""
        return self.snapshot.revision

    @property
    def seat_id(self) -> int | None:
        seat = get_seats(self.snapshot).get(self.viewer.seat_uid)
        return seat.pk if seat else None

    def get_queryset[R: CampaignScopedModel](self, model: type[R]) -> QuerySet[R]:
        """Return the campaign's rows, whatever their label."""
        return model._default_manager.filter(campaign=self.snapshot.pk)

    def require_row[R: CampaignScopedModel](self, model: type[R], uid: str) -> R:
        return get_object_or_404(self.get_queryset(model), uid=uid)

    def create_row[R: CampaignScopedModel](self, model: type[R], **fields: Any) -> R:
        row = row_writing.build_row(model, {"campaign_id": self.snapshot.pk, **fields})
        row_writing.insert_row(row)
        post_save.send(model, instance=row, created=True)
        return row

    def update_row[R: CampaignScopedModel](
        self, model: type[R], uid: str, /, **fields: Any
    ) -> None:
        row_writing.update_row(model, self.snapshot.pk, uid, fields)
        post_update.send(model, campaign_id=self.snapshot.pk, uid=uid, field_names=fields.keys())
        if "audience" in fields and model.label.source_kind:
            self._refresh_announcements(list_dependent_source_refs(self.snapshot, model, uid))

    def update_campaign(self, **fields: Any) -> None:
        Campaign.objects.filter(pk=self.snapshot.pk).update(**fields)

    def create_event(
        self,
        payload: EventPayload,
        /,
        *,
        audience: str,
        scene: str = "",
        resolution: str = "",
        character: str = "",
        text: str = "",
        text_quotes: Sequence[StoredQuote] = (),
    ) -> Event:
        """Append an Event to the log. Call a declared `EventType` to get its `payload`."""
        columns = serialize_quotes(self.snapshot, params=payload.params)
        return self._insert_event(
            kind=payload.kind,
            params=columns["params"],
            quotes=[*columns["quotes"], *text_quotes],
            shown_to=get_seated_audience(self.snapshot) if scene or resolution else TABLE,
            seat_id=self.seat_id,
            audience=audience,
            scene=scene,
            resolution=resolution,
            character=character,
            text=text,
        )

    def create_announcement(
        self,
        payload: EventPayload,
        /,
        *,
        parent: str,
        scene: str = "",
        resolution: str = "",
        character: str = "",
    ) -> Event:
        """Log an Event for the audience of the source `parent`, and hide it whenever that is."""
        audience = get_source_audience(self.snapshot, parent)
        return self._insert_event(
            kind=payload.kind,
            **serialize_quotes(self.snapshot, params=payload.params),
            # Its parent alone decides who keeps it.
            shown_to=TABLE,
            seat_id=self.seat_id,
            audience=audience,
            logged_audience=audience,
            parent=parent,
            scene=scene,
            resolution=resolution,
            character=character,
        )

    def is_announced(self, source_ref: str) -> bool:
        """Return whether the log has an announcement that the source's whole audience can view."""
        source_audience = get_source_audience(self.snapshot, source_ref)
        announcements = self.get_queryset(Event).filter(parent=source_ref)
        audiences = announcements.values_list("audience", flat=True)
        return any(includes_audience(audience, source_audience) for audience in audiences)

    def create_receipt(self, command_name: str) -> None:
        """Store `command_id` for a command that logged nothing, with no author and no audience."""
        self._insert_event(kind=command_name, audience=NOBODY)

    def update_event(self, event_uid: str, /, **fields: Any) -> None:
        """Update `fields` of an Event and set `touched`, by which open logs detect the change."""
        self.update_row(Event, event_uid, touched=self.revision, **fields)

    def _refresh_announcements(self, source_refs: list[str]) -> None:
        announcements = self.get_queryset(Event).filter(parent__in=source_refs)
        rows = list(announcements.values_list("uid", "parent", "logged_audience", "audience"))
        parent_audiences = get_source_audiences(self.snapshot, frozenset(row[1] for row in rows))
        for uid, parent, logged_audience, stored_audience in rows:
            audience = intersect_audiences(logged_audience, parent_audiences[parent])
            if audience != stored_audience:
                self.update_event(uid, audience=audience)

    def _insert_event(self, **fields: Any) -> Event:
        session = find_running_session(self.snapshot)
        event = self.create_row(
            Event,
            command=None if self.events else self.command_id,
            session_id=session.pk if session else None,
            revision=self.revision,
            touched=self.revision,
            **fields,
        )
        self.events.append(event)
        return event


@contextmanager
def lock_campaign(
    campaign_uid: str, seat_uid: str = "", command_id: str | None = None
) -> Iterator[CommandContext]:
    """Lock the campaign and yield a `CommandContext`, then increment and publish the revision.

    The lock orders a Bet strictly before or after a roll, and prevents duplicate concurrent rolls.
    """
    with get_write_lock(), transaction.atomic():
        campaign_id, last_revision, table_revisions = revisions.read_revision(
            campaign_uid, lock=True
        )
        snapshot = Snapshot(campaign_uid, campaign_id, last_revision + 1, table_revisions)
        context = CommandContext(
            snapshot,
            build_viewer(snapshot, seat_uid) if seat_uid else PUBLIC,
            command_id=command_id,
        )
        with track_writes(snapshot):
            yield context
            pre_commit.send(Campaign, context=context)
        # Every open page needs them. After the commit, they would take two more transactions.
        list_changed_entries(snapshot, last_revision)
        revisions.write_revision(campaign_id, snapshot.revision, snapshot.table_revisions)
        transaction.on_commit(lambda: _publish_revision(snapshot), robust=True)


def get_write_lock() -> AbstractContextManager[Any]:
    return _sqlite_write_lock if connection.vendor == "sqlite" else nullcontext()


def _publish_revision(snapshot: Snapshot) -> None:
    snapshot.store_entries()
    revision_committed.send(Campaign, campaign_uid=snapshot.uid, revision=snapshot.revision)
