"""Selectors for the campaign, its seats and its running session, as immutable values."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.models import Campaign, PlaySession, Seat
from campaigns.query_cache import select_first_row, select_rows
from campaigns.vocabulary import Vocabulary


@dataclass(frozen=True)
class CampaignData:
    uid: str
    name: str
    game: str
    vocabulary: Vocabulary
    starting_chapters: tuple[str, ...]
    lines: str
    veils: str
    read_only: bool
    deleted: bool


@dataclass(frozen=True)
class SeatData:
    pk: int
    uid: str
    name: str
    role: str
    is_away: bool


@dataclass(frozen=True)
class SessionData:
    pk: int
    uid: str
    number: int
    title: str


@cache_by_revision
def get_campaign(snapshot: Snapshot) -> CampaignData:
    [row] = select_rows(lambda pk: Campaign.objects.filter(pk=pk), snapshot.pk)
    return CampaignData(
        uid=row.uid,
        name=row.name,
        game=row.game,
        vocabulary=Vocabulary.model_validate(row.vocabulary),
        starting_chapters=tuple(row.starting_chapters),
        lines=row.lines,
        veils=row.veils,
        read_only=row.read_only,
        deleted=row.deleted_at is not None,
    )


@cache_by_revision
def get_seats(snapshot: Snapshot) -> Mapping[str, SeatData]:
    """Return the active seats, keyed by uid."""
    rows = select_rows(
        lambda pk: Seat.objects.filter(campaign=pk, removed_at=None).order_by("pk"), snapshot.pk
    )
    return {
        row.uid: SeatData(row.pk, row.uid, row.name, row.role, row.is_away_player) for row in rows
    }


@cache_by_revision
def find_running_session(snapshot: Snapshot) -> SessionData | None:
    row = select_first_row(
        lambda pk: PlaySession.objects.filter(campaign=pk, ended_at=None), snapshot.pk
    )
    return SessionData(row.pk, row.uid, row.number, row.title) if row else None


@cache_by_revision
def find_latest_session_start(snapshot: Snapshot) -> datetime | None:
    return select_first_row(
        lambda pk: (
            PlaySession.objects.filter(campaign=pk, is_imported=False)
            .order_by("-number")
            .values_list("started_at", flat=True)
        ),
        snapshot.pk,
    )
