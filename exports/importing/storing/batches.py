"""Writes an import in short transactions, so that no other campaign waits for SQLite's lock."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.choices import Role
from campaigns.commands import CommandRejectedError
from campaigns.transactions import CommandContext, lock_campaign
from campaigns.visibility import Viewer
from exports.choices import ItemKind, RunState
from exports.models import ImportedItem, ImportRun
from exports.throttling import WriteThrottle

# How many values are computed before the lock is taken.
PREFETCH_COUNT = 20


class RunWriter:
    def __init__(self, run: ImportRun, throttle: WriteThrottle | None = None) -> None:
        self.run = run
        self._campaign_uid = run.campaign.uid
        self.viewer = Viewer(run.seat.uid, Role.GM)
        self._throttle = throttle or WriteThrottle()

    @contextmanager
    def open_transaction(self) -> Iterator[CommandContext]:
        """The run's seat was authorized when the run started. A rollback must not depend on it."""
        with self._throttle.open_transaction(), lock_campaign(self._campaign_uid) as context:
            context.viewer = self.viewer
            running_run = ImportRun.objects.filter(pk=self.run.pk, state=RunState.RUNNING)
            if not running_run.update(updated_at=timezone.now()):
                raise CommandRejectedError(_("The site stopped before it had finished. Try again."))
            yield context

    def write_values[T](
        self, values: Iterable[T], write: Callable[[CommandContext, T], None]
    ) -> None:
        for batch in batched(values, PREFETCH_COUNT, strict=False):
            pending_values = deque(batch)
            while pending_values:
                with self.open_transaction() as context:
                    deadline = time.monotonic() + self._throttle.work_budget_seconds
                    write(context, pending_values.popleft())
                    while pending_values and time.monotonic() < deadline:
                        write(context, pending_values.popleft())

    def record_item(self, context: CommandContext, kind: ItemKind, **fields: Any) -> None:
        context.create_row(ImportedItem, run_id=self.run.pk, kind=kind, **fields)

    def load_latest_items(self, kind: ItemKind) -> dict[str, ImportedItem]:
        """Return the campaign's latest item of `kind` for each source."""
        return {item.source: item for item in self.load_items(kind)}

    def load_items(self, kind: ItemKind) -> list[ImportedItem]:
        items = ImportedItem.objects.filter(campaign=self.run.campaign_id, kind=kind)
        return list(items.defer("previous").order_by("pk"))
