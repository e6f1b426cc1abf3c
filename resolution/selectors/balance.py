"""The current balance, as one viewer can read it."""

from dataclasses import replace

from campaigns.access import ViewContext, require_found
from campaigns.visibility.quotes import Masks, build_quote, resolve_quotes
from resolution.data.balance import (
    BalanceData,
    BalanceEntry,
    BetData,
)
from resolution.data.resolutions import ResolutionData
from resolution.loaders.balance import get_balance, list_entries_without_bets
from resolution.models import Bet


def get_visible_balance(context: ViewContext, resolution: ResolutionData) -> BalanceData:
    """Return the balance with the names and wordings that the viewer cannot read masked."""
    balance = get_balance(context.snapshot, resolution.uid)
    quotes = [entry.viewpoint.name_quote for entry in balance.entries]
    quotes += [bet.wording_quote for entry in balance.entries for bet in entry.bets]
    masks = resolve_quotes(context.snapshot, context.viewer, quotes)
    if not masks:
        return balance
    left, right = (tuple(_mask_entry(entry, masks) for entry in side) for side in balance.sides)
    return replace(balance, sides=(left, right))


def list_visible_participants(
    context: ViewContext, resolution: ResolutionData
) -> list[BalanceEntry]:
    """Return the entries of `get_visible_balance`, without their Bets."""
    entries = list_entries_without_bets(context.snapshot, resolution.uid)
    quotes = [entry.viewpoint.name_quote for entry in entries]
    masks = resolve_quotes(context.snapshot, context.viewer, quotes)
    return [_mask_entry(entry, masks) if masks else entry for entry in entries]


def get_bet_resolution_and_author(context: ViewContext, bet_uid: str) -> tuple[str, str]:
    """Return the uid of the Bet's resolution and the name of its seat, which may be removed."""
    bets = context.query_visible(Bet).filter(uid=bet_uid)
    return require_found(bets.values_list("resolution__uid", "seat__name").first())


def _mask_entry(entry: BalanceEntry, masks: Masks) -> BalanceEntry:
    """Replace the quotes too, because a `Quote` holds the unmasked text."""
    bets = tuple(_mask_bet(bet, masks) for bet in entry.bets)
    if entry.viewpoint.name_quote not in masks:
        return replace(entry, bets=bets)
    name = masks[entry.viewpoint.name_quote]
    viewpoint = replace(entry.viewpoint, name=name, name_quote=build_quote(name, ""))
    return BalanceEntry(entry.contribution._replace(name=name), viewpoint, bets)


def _mask_bet(bet: BetData, masks: Masks) -> BetData:
    if bet.wording_quote not in masks:
        return bet
    wording = masks[bet.wording_quote]
    return bet._replace(wording=wording, wording_quote=build_quote(wording, ""), truth="", sheet="")
