"""Replaces the log entries of each settled resolution with its card."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from campaigns.access import ViewContext
from campaigns.components.base import Component, build_slot
from campaigns.components.log import LogEntry
from campaigns.components.registry import get_panel_slot
from campaigns.event_types import EventFlag
from resolution.bets.events import RESOLUTION_REOPENED
from resolution.consequences.events import (
    CONSEQUENCE_DECLINED,
    CONSEQUENCE_OBSOLETED,
    RESOLUTION_SETTLED,
)
from resolution.results.components.cards import (
    DETAILS_REGION,
    OutcomeResult,
    ResultCard,
    get_result_cards,
)

# A card omits a closed proposal, so these entries are its only record at the table.
UNFOLDED_KINDS = (CONSEQUENCE_DECLINED.kind, CONSEQUENCE_OBSOLETED.kind)


@dataclass(frozen=True)
class FoldedEntry(Component):
    """A hidden element, so that bookmarks and pagination can still refer to the entry's id."""

    template = "resolution/results/card.html#folded"
    seat: str
    is_settlement: bool
    # Set for the settlement only, which a screen reader announces with its outcome.
    winning_outcome: OutcomeResult | None
    answer: int | None


def fold_settled_resolutions(
    context: ViewContext, entries: Sequence[LogEntry], components: Iterable[Component]
) -> Iterable[Component]:
    """Fold `components`, which represent `entries` under the same ids.

    A card comes first if its verdict is older than `entries`.
    """
    cards = _get_cards(context, entries)
    return _insert_cards(cards, entries, components) if cards else components


def _insert_cards(
    cards: Mapping[str, ResultCard], entries: Sequence[LogEntry], components: Iterable[Component]
) -> Iterator[Component]:
    folded_entries = {
        entry.id: entry
        for entry in entries
        if entry.resolution in cards and not entry.is_post and entry.kind not in UNFOLDED_KINDS
    }
    anchors = _find_anchor_entries(folded_entries.values())
    yield from (cards[uid] for uid in sorted(cards.keys() - anchors.keys()))
    for component in components:
        entry = folded_entries.get(component.id)
        if entry is None:
            yield component
            continue
        card = cards[entry.resolution]
        is_settlement = entry.kind == RESOLUTION_SETTLED.kind
        winning_outcome = card.winning_outcome if is_settlement else None
        answer = card.answer if is_settlement else None
        yield FoldedEntry(entry.id, entry.seat, is_settlement, winning_outcome, answer)
        if entry is anchors.get(entry.resolution):
            yield card


def _get_cards(context: ViewContext, entries: Sequence[LogEntry]) -> Mapping[str, ResultCard]:
    settled_kind = RESOLUTION_SETTLED.kind
    uids = frozenset({entry.resolution for entry in entries if entry.kind == settled_kind})
    past_uid = context.get_param("past")
    if past_uid:
        uids |= {past_uid}
    if not uids:
        return {}
    cards = get_result_cards(context.snapshot, context.viewer, uids)
    if card := cards.get(past_uid):
        details = build_slot(card.details.id, get_panel_slot(context, DETAILS_REGION).components)
        return {**cards, past_uid: replace(card, is_expanded=True, details=details)}
    return cards


def _find_anchor_entries(entries: Iterable[LogEntry]) -> dict[str, LogEntry]:
    """Return each resolution's last verdict, which precedes its narration, or its reopening."""
    reopenings, verdicts = {}, {}
    for entry in entries:
        if entry.has_flag(EventFlag.VERDICT):
            verdicts[entry.resolution] = entry
        elif entry.kind == RESOLUTION_REOPENED.kind:
            reopenings[entry.resolution] = entry
    return reopenings | verdicts
