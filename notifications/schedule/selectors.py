"""The date of the next session, which every seat can view."""

from dataclasses import dataclass
from datetime import datetime

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.log import LogEntry
from campaigns.models import NextSession
from campaigns.query_cache import select_first_row
from notifications.schedule.events import SESSION_CANCELLED, SESSION_REMINDER


@dataclass(frozen=True)
class NextSessionData:
    uid: str
    starts_at: datetime
    time_zone: str
    sequence: int
    accepted_seat_uids: frozenset[str]
    declined_seat_uids: frozenset[str]

    @property
    def unix_time(self) -> int:
        return int(self.starts_at.timestamp())

    def get_answer(self, seat_uid: str) -> str:
        """Return "yes", "no", or an empty string if `seat_uid` has not answered."""
        if seat_uid in self.accepted_seat_uids:
            return "yes"
        return "no" if seat_uid in self.declined_seat_uids else ""


@cache_by_revision
def find_next_session(snapshot: Snapshot) -> NextSessionData | None:
    row = select_first_row(lambda pk: NextSession.objects.filter(campaign=pk), snapshot.pk)
    if row is None:
        return None
    return NextSessionData(
        uid=row.uid,
        starts_at=row.starts_at,
        time_zone=row.time_zone,
        sequence=row.sequence,
        accepted_seat_uids=frozenset(row.accepted),
        declined_seat_uids=frozenset(row.declined),
    )


def is_date_event_relevant(snapshot: Snapshot, entry: LogEntry, seat_uid: str) -> bool:
    """Return False if `entry` is superseded, or reminds a seat that has answered no."""
    session = find_next_session(snapshot)
    if session is None or session.unix_time != entry.params["starts_at"]:
        return entry.kind == SESSION_CANCELLED.kind
    if entry.kind == SESSION_REMINDER.kind:
        return seat_uid not in session.declined_seat_uids
    return entry.kind != SESSION_CANCELLED.kind
