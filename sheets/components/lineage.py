"""The lineage dialog: each wording that a truth has had, and each Bet on it."""

from dataclasses import dataclass
from datetime import datetime

from campaigns.access import ViewContext, require_found
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from campaigns.merging.words import Span, diff_words
from sheets.change_origin import ChangeOrigin
from sheets.document.sheet import Entry
from sheets.extension_points import TruthBet, get_game_provider
from sheets.selectors.characters import get_character
from sheets.selectors.history import LineageStep, get_lineage


@dataclass(frozen=True)
class LineageItem:
    kind: str  # written, transformed, removed or bet
    timestamp: datetime
    spans: tuple[Span, ...]
    origin: ChangeOrigin | None
    author: str = ""
    version: str = ""


@dataclass(frozen=True)
class LineageDialog(Component):
    template = "sheets/lineage.html"
    character: str
    name: str
    wordings: tuple[str, ...]
    items: tuple[LineageItem, ...]


@register_dialog("lineage")
def build_lineage_dialog(context: ViewContext) -> LineageDialog:
    character = get_character(context, context.get_param("character"))
    entry_id = context.get_param("entry")
    steps = require_found(get_lineage(context, character.uid, entry_id) or None)
    previous_entries = [None, *(step.entry for step in steps)]
    items = [
        _build_change_item(step, previous_entry)
        for step, previous_entry in zip(steps, previous_entries, strict=False)
    ]
    items += [
        _build_bet_item(bet, steps)
        for bet in get_game_provider().list_truth_bets(context, character.uid, entry_id)
    ]
    wordings = tuple(step.entry.wording for step in steps if step.entry)
    sorted_items = tuple(sorted(items, key=lambda item: item.timestamp))
    return LineageDialog("lineage", character.uid, character.name, wordings, sorted_items)


def _build_bet_item(bet: TruthBet, steps: list[LineageStep]) -> LineageItem:
    # A Bet has its resolution's timestamp, which can precede the wording, so use the later one.
    wording_timestamps = (
        step.version.created_at
        for step in steps
        if step.entry and step.entry.wording == bet.wording
    )
    timestamp = max(bet.timestamp, next(wording_timestamps, bet.timestamp))
    return LineageItem("bet", timestamp, (Span(bet.wording, "kept"),), bet.origin)


def _build_change_item(step: LineageStep, previous_entry: Entry | None) -> LineageItem:
    old_wording = previous_entry.wording if previous_entry else ""
    new_wording = step.entry.wording if step.entry else ""
    if not new_wording:
        kind = "removed"
    elif not old_wording:
        kind = "written"
    else:
        kind = "transformed"
    version = step.version
    spans = diff_words(old_wording or new_wording, new_wording)
    return LineageItem(kind, version.created_at, spans, version.origin, version.author, version.uid)
