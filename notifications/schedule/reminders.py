"""Logs the one reminder of each scheduled session, and deletes dates that have passed."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from campaigns.models import NextSession
from campaigns.transactions import lock_campaign
from campaigns.visibility import TABLE
from notifications.schedule.events import SESSION_REMINDER
from realtime.executors import run_job_safely

# In order of preference.
REMINDER_LEAD_TIMES = (timedelta(hours=24), timedelta(hours=1), timedelta(minutes=10))
# A date stays on the table this long after it has passed, for those who are late.
EXPIRY_DELAY = timedelta(hours=3)


def compute_reminder_time(starts_at: datetime) -> datetime | None:
    """Use a lead time only if twice as much remains, since the announcement has just been sent."""
    remaining_time = starts_at - timezone.now()
    for lead_time in REMINDER_LEAD_TIMES:
        if remaining_time >= 2 * lead_time:
            return starts_at - lead_time
    return None


def process_due_dates() -> None:
    for campaign_uid in _query_due_rows().values_list("campaign__uid", flat=True):
        run_job_safely(_process_due_date, campaign_uid)


def _query_due_rows() -> QuerySet[NextSession]:
    now = timezone.now()
    is_due = Q(remind_at__lte=now) | Q(starts_at__lte=now - EXPIRY_DELAY)
    return NextSession.objects.filter(is_due, campaign__deleted_at=None)


def _process_due_date(campaign_uid: str) -> None:
    with lock_campaign(campaign_uid) as context:
        # Read again under the lock, because another process may have handled the row.
        row = _query_due_rows().filter(campaign=context.snapshot.pk).first()
        if row is None:
            return
        if row.starts_at <= timezone.now() - EXPIRY_DELAY:
            row.delete()
            return
        context.update_row(NextSession, row.uid, remind_at=None)
        # After downtime, the session may already have begun.
        if row.starts_at > timezone.now() and not row.campaign.read_only:
            payload = SESSION_REMINDER(
                starts_at=int(row.starts_at.timestamp()), time_zone=row.time_zone
            )
            context.create_event(payload, audience=TABLE)
