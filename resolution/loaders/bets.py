"""Unfiltered reads of a resolution's contributions and Bets."""

from typing import Any

from django.db.models import Q

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import ValuesQuerySet, select_parsed_rows, select_rows
from campaigns.visibility.quotes import parse_column_quote
from resolution.choices import ResolutionState
from resolution.data.balance import BetData, ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.resolutions import (
    build_resolution_data,
    find_previous_resolution,
    get_open_resolutions,
)
from resolution.models import Bet, Contribution
from sheets import extension_points

_BET_COLUMNS = (*BetData._fields[:-1], "quotes")


_WORDING_INDEX = _BET_COLUMNS.index("wording")


@cache_by_revision
def list_contributions(snapshot: Snapshot, resolution_pk: int) -> tuple[ContributionData, ...]:
    """Return characters first, then obstacles, each in creation order."""
    rows = select_rows(
        lambda pk: (
            Contribution.objects.filter(resolution=pk)
            .order_by("obstacle", "pk")
            .values_list(*ContributionData._fields)
        ),
        resolution_pk,
    )
    return tuple(map(ContributionData._make, rows))


def find_contribution(snapshot: Snapshot, resolution_pk: int, uid: str) -> ContributionData | None:
    contributions = list_contributions(snapshot, resolution_pk)
    return next((contribution for contribution in contributions if contribution.uid == uid), None)


@cache_by_revision
def list_bets(snapshot: Snapshot, resolution_pk: int) -> tuple[BetData, ...]:
    open_resolutions = get_open_resolutions(snapshot).values()
    resolution = next((each for each in open_resolutions if each.pk == resolution_pk), None)
    previous = find_previous_resolution(snapshot, resolution) if resolution else None
    return _load_bets(snapshot, resolution_pk, previous.pk if previous else resolution_pk)[0]


def list_previous_bets(snapshot: Snapshot, resolution: ResolutionData) -> tuple[BetData, ...]:
    previous = find_previous_resolution(snapshot, resolution)
    return _load_bets(snapshot, resolution.pk, previous.pk)[1] if previous else ()


@cache_by_revision
def _load_bets(
    snapshot: Snapshot, resolution_pk: int, previous_pk: int
) -> tuple[tuple[BetData, ...], tuple[BetData, ...]]:
    """Load the Bets of both resolutions in one query, since each new Bet invalidates both."""
    rows = select_parsed_rows(_query_bets, _parse_bet_row, resolution_pk, previous_pk)
    bets = tuple(bet for pk, bet in rows if pk == resolution_pk)
    return bets, tuple(bet for pk, bet in rows if pk != resolution_pk)


def _query_bets(resolution_pk: int, other_pk: int) -> ValuesQuerySet:
    bets = Bet.objects.filter(Q(resolution=resolution_pk) | Q(resolution=other_pk))
    return bets.order_by("pk").values_list(*_BET_COLUMNS, "resolution")


def _parse_bet_row(row: tuple[Any, ...]) -> tuple[int, BetData]:
    *values, stored_quotes, resolution_pk = row
    quote = parse_column_quote(values[_WORDING_INDEX], stored_quotes)
    return resolution_pk, BetData._make([*values, quote])


@cache_by_revision
def load_truth_bets(
    snapshot: Snapshot, character_uid: str, truth_id: str
) -> tuple[extension_points.TruthBet, ...]:
    truth_bets = Bet.objects.filter(
        campaign=snapshot.pk, sheet=character_uid, truth=truth_id, set_aside=False
    )
    played_bets = truth_bets.filter(
        resolution__state__in=(ResolutionState.OPEN, ResolutionState.SETTLED)
    )
    return tuple(
        extension_points.TruthBet(
            bet.wording,
            bet.resolution.created_at,
            build_resolution_data(bet.resolution).change_origin,
        )
        for bet in played_bets.select_related("resolution__scene").order_by("pk")
    )
