"""The unmasked balance: each contribution with its Bets, reading and dice count."""

from collections.abc import Sequence

from campaigns.access import require_found
from campaigns.cache import Snapshot, cache_by_revision
from resolution.data.balance import (
    BalanceData,
    BalanceEntry,
    filter_rolled_entries,
)
from resolution.loaders.bets import list_bets, list_contributions
from resolution.loaders.readings import get_viewpoints
from resolution.loaders.resolutions import find_resolution
from rulesets import engine
from rulesets.selectors.table_rules import get_table_rules


@cache_by_revision
def list_entries_without_bets(snapshot: Snapshot, resolution_uid: str) -> tuple[BalanceEntry, ...]:
    """What depends only on these entries stays cached when a Bet changes."""
    resolution = require_found(find_resolution(snapshot, resolution_uid))
    viewpoints_by_uid = get_viewpoints(snapshot, resolution_uid)
    return tuple(
        BalanceEntry(contribution, viewpoints_by_uid[contribution.uid], bets=())
        for contribution in list_contributions(snapshot, resolution.pk)
    )


@cache_by_revision
def get_balance(snapshot: Snapshot, resolution_uid: str) -> BalanceData:
    resolution = require_found(find_resolution(snapshot, resolution_uid))
    bets = list_bets(snapshot, resolution.pk)
    entries = [
        BalanceEntry(
            entry.contribution,
            entry.viewpoint,
            tuple(bet for bet in bets if bet.contribution_id == entry.contribution.pk),
        )
        for entry in list_entries_without_bets(snapshot, resolution_uid)
    ]
    left, right = (
        tuple(entry for entry in entries if entry.contribution.side == side)
        for side in engine.SIDES
    )
    dice_counts = _compute_dice_counts(left, right) | _compute_dice_counts(right, left)
    readings = _compute_readings(left, filter_rolled_entries(right, dice_counts))
    readings |= _compute_readings(right, filter_rolled_entries(left, dice_counts))
    allows_embodied_bets = get_table_rules(snapshot).embodied_bets
    embodied = (
        allows_embodied_bets and _has_embodied_bet(left),
        allows_embodied_bets and _has_embodied_bet(right),
    )
    return BalanceData((left, right), dice_counts, readings, embodied)


def _compute_dice_counts(
    entries: Sequence[BalanceEntry], opposing_entries: Sequence[BalanceEntry]
) -> dict[str, int]:
    opposing_bet_count = sum(entry.retained_bet_count for entry in opposing_entries)
    return {
        entry.contribution.uid: engine.compute_dice_count(
            entry.viewpoint.reading,
            entry.retained_bet_count,
            opposing_bet_count,
            entry.contribution.fate_dice,
        )
        for entry in entries
    }


def _compute_readings(
    entries: Sequence[BalanceEntry], opposing_entries: Sequence[BalanceEntry]
) -> dict[str, engine.Reading]:
    opposing_readings = [entry.viewpoint.reading for entry in opposing_entries]
    return {
        entry.contribution.uid: engine.resolve_reading(entry.viewpoint.reading, opposing_readings)
        for entry in entries
    }


def _has_embodied_bet(entries: Sequence[BalanceEntry]) -> bool:
    entries_with_bets = (entry for entry in entries if entry.retained_bet_count)
    return any(
        bet.embodied and not bet.set_aside for entry in entries_with_bets for bet in entry.bets
    )
