"""Which automatic backups are kept."""

from collections.abc import Sequence

from django.conf import settings

from regard_site.backups import snapshots
from regard_site.backups.snapshots import BackupSnapshot

DAILY_COUNT = 7
WEEKLY_COUNT = 4


def get_size_limit_bytes() -> int:
    return int(settings.BACKUP_LIMIT_MB * 2**20)


def select_by_age(candidates: Sequence[BackupSnapshot]) -> list[BackupSnapshot]:
    """Select the first and last of each recent day, then the first of each earlier week.

    Both lists are newest first. Only days and weeks that have a backup count, so a pause of any
    length expires nothing.
    """
    first_by_day = {snapshot.made_at.date(): snapshot for snapshot in candidates}
    last_by_day = {snapshot.made_at.date(): snapshot for snapshot in reversed(candidates)}
    days = list(first_by_day)
    first_by_week = {day.isocalendar()[:2]: first_by_day[day] for day in days[DAILY_COUNT:]}
    selected = set(list(first_by_week.values())[:WEEKLY_COUNT])
    for day in days[:DAILY_COUNT]:
        selected |= {first_by_day[day], last_by_day[day]}
    return [snapshot for snapshot in candidates if snapshot in selected]


def delete_expired_snapshots(latest: BackupSnapshot) -> None:
    """Keep `latest`, whatever its size, and as many of `select_by_age` as the size limit allows."""
    candidates = snapshots.list_snapshots()
    # A snapshot dated after `latest` means that the clock was wrong then, or is wrong now.
    # Either group may be the correctly dated one, so neither expires the other.
    past_snapshots = [snapshot for snapshot in candidates if snapshot.made_at <= latest.made_at]
    future_snapshots = [snapshot for snapshot in candidates if snapshot.made_at > latest.made_at]
    selected = select_by_age(past_snapshots) + select_by_age(future_snapshots)
    retained = [snapshot for snapshot in selected if snapshot != latest]
    while retained and snapshots.compute_size([latest, *retained]) > get_size_limit_bytes():
        retained.pop()
    for snapshot in candidates:
        if snapshot != latest and snapshot not in retained:
            snapshot.path.unlink()
