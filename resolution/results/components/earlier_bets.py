"""The list of earlier Bets on the board of a follow-on resolution."""

from dataclasses import dataclass

from campaigns.components.base import Component, Slot, build_slot
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.selectors.earlier_bets import list_earlier_bets
from resolution.selectors.rolls import Phase


@dataclass(frozen=True)
class EarlierBetList(Component):
    template = "resolution/results/earlier_bets.html#list"
    resolution: str
    has_own_bets: bool
    bets: Slot


@dataclass(frozen=True)
class EarlierBetButton(Component):
    template = "resolution/results/earlier_bets.html#bet"
    resolution: str
    bet: str
    wording: str
    side: int


def build_earlier_bet_list(context: ResolutionContext) -> EarlierBetList | None:
    if not context.viewer.can_play or context.phase != Phase.BETS:
        return None
    earlier_bets = list_earlier_bets(context, context.resolution)
    if not earlier_bets:
        return None
    uid = context.resolution.uid
    buttons = (
        EarlierBetButton(f"earlier-{bet.uid}", uid, bet.uid, bet.wording, contribution.side)
        for bet, contribution, _is_own in earlier_bets
    )
    has_own_bets = any(each.is_own for each in earlier_bets)
    return EarlierBetList("earlier-bets", uid, has_own_bets, build_slot("earlier-list", buttons))
