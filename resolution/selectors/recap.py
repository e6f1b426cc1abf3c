"""The log entries from which a recap is drafted."""

from django.db.models import Subquery

from campaigns.access import ViewContext
from campaigns.cache import Snapshot
from campaigns.components.log import LogEntry
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.log.selectors import list_log_entries
from campaigns.models import Event
from campaigns.visibility import PUBLIC
from resolution.choices import ResolutionState
from resolution.models import Resolution


def list_recap_entries(snapshot: Snapshot, session_uid: str) -> list[LogEntry]:
    """Use the public viewer, since a recap is published with its session."""
    events = Event.objects.filter(
        session__campaign=snapshot.pk,
        session__uid=session_uid,
        kind__in=list_event_kinds(EventFlag.RECAP),
    )
    return _drop_redundant_entries(
        snapshot, list_log_entries(ViewContext(snapshot, PUBLIC), events)
    )


def get_uids_before_last_end(snapshot: Snapshot, session_uid: str) -> set[str]:
    """Return the uids of the events logged before a resumed session last ended."""
    events = Event.objects.filter(session__campaign=snapshot.pk, session__uid=session_uid)
    last_end = events.filter(kind="session.ended").order_by("-pk").values("pk")[:1]
    return set(events.filter(pk__lt=Subquery(last_end)).values_list("uid", flat=True))


def _drop_redundant_entries(
    snapshot: Snapshot, visible_entries: tuple[LogEntry, ...]
) -> list[LogEntry]:
    """Drop superseded or reopened verdicts, and consecutive openings of the same scene."""
    verdict_entries = {
        entry.resolution: entry for entry in visible_entries if entry.kind == "resolution.settled"
    }
    settled = Resolution.objects.filter(
        campaign=snapshot.pk, uid__in=verdict_entries, state=ResolutionState.SETTLED
    )
    final_entry_uids = {verdict_entries[uid].uid for uid in settled.values_list("uid", flat=True)}
    retained_entries = []
    scene_uid = ""
    for entry in visible_entries:
        if entry.kind == "scene.opened":
            is_retained = entry.scene != scene_uid
            scene_uid = entry.scene
        else:
            is_retained = entry.kind != "resolution.settled" or entry.uid in final_entry_uids
        if is_retained:
            retained_entries.append(entry)
    return retained_entries
