"""The Bets of the previous resolution that a follow-on resolution offers again."""

from typing import NamedTuple

from campaigns.access import ViewContext
from campaigns.selectors import get_seats
from campaigns.visibility import includes_audience
from campaigns.visibility.quotes import resolve_quotes
from resolution.choices import ConsequenceChange, ConsequenceState
from resolution.data.balance import BetData, ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.balance import get_balance
from resolution.loaders.bets import list_contributions, list_previous_bets
from resolution.loaders.resolutions import find_previous_resolution
from resolution.selectors.consequences import list_visible_consequences
from sheets.selectors.characters import can_control


class EarlierBet(NamedTuple):
    bet: BetData
    contribution: ContributionData
    is_own: bool


def list_earlier_bets(context: ViewContext, resolution: ResolutionData) -> list[EarlierBet]:
    """Return a player's own Bets, or all of them for a GM, except those already bet again.

    There is none if `resolution` has a wider audience than the previous resolution.
    """
    snapshot, viewer = context.snapshot, context.viewer
    previous = find_previous_resolution(snapshot, resolution)
    if not previous or not includes_audience(previous.audience, resolution.audience):
        return []
    previous_bets = list_previous_bets(snapshot, resolution)
    masks = resolve_quotes(snapshot, viewer, (bet.wording_quote for bet in previous_bets))
    changed_keys = _list_changed_truths(context, previous)
    placed_keys = {
        (entry.contribution.side, _get_bet_key(bet))
        for entry in get_balance(snapshot, resolution.uid).entries
        for bet in entry.bets
    }
    contributions_by_pk = {each.pk: each for each in list_contributions(snapshot, previous.pk)}
    seat_pk = get_seats(snapshot)[viewer.seat_uid].pk
    earlier_bets = []
    for bet in previous_bets:
        if bet.set_aside or bet.determination or bet.wording_quote in masks:
            continue
        contribution, key = contributions_by_pk[bet.contribution_id], _get_bet_key(bet)
        if key in changed_keys or (contribution.side, key) in placed_keys:
            continue
        is_own = bet.seat_id == seat_pk
        if not viewer.is_gm and bet.character:
            is_own = can_control(context, bet.character)
        if is_own or viewer.is_gm:
            earlier_bets.append(EarlierBet(bet, contribution, is_own))
    return earlier_bets


def _get_bet_key(bet: BetData) -> tuple[str, str]:
    """Identify a Bet by its truth or, without one, by its character and wording."""
    return (bet.sheet, bet.truth) if bet.truth else (bet.character, bet.wording.casefold())


def _list_changed_truths(context: ViewContext, previous: ResolutionData) -> set[tuple[str, str]]:
    """Return the keys of the truths that a consequence of `previous` transformed or removed."""
    return {
        (consequence.character, consequence.truth)
        for consequence in list_visible_consequences(context, previous)
        if consequence.state == ConsequenceState.WRITTEN
        and consequence.change != ConsequenceChange.ADD
    }
