"""The two outcomes, each with its contributions and their Bets."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.components.base import Component, Slot, build_slot
from campaigns.selectors import get_seats
from campaigns.vocabulary import Vocabulary
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.data.balance import BalanceEntry, BetData
from resolution.rolls.components.panels import build_dice_components
from resolution.selectors.readings import find_usual_reading
from resolution.selectors.rolls import Phase
from rulesets import engine
from rulesets.selectors.prisms import list_enabled_prisms

_STANDARD_READING = engine.Reading()


@dataclass(frozen=True)
class SidePanel(Component):
    template = "table/side.html#side"
    resolution: str
    side: int
    outcome: str
    can_add_obstacle: bool
    betting: bool
    total: Slot
    cards: Slot


@dataclass(frozen=True)
class SideTotalBadge(Component):
    template = "table/side.html#total"
    total: str
    embodied: bool


@dataclass(frozen=True)
class ContributionCard(Component):
    template = "table/side.html#card"
    resolution: str
    uid: str
    name: str
    side: int
    obstacle: bool
    intention: str
    # None if the standard Prism is the only one in play.
    reading: engine.Reading | None
    # Set before the roll, if `reading` differs from the sheet's or the scene's.
    usual_reading: engine.Reading | None
    vocabulary: Vocabulary
    editable: bool
    # If true, it is only a name, for those who can set the contribution up.
    is_empty: bool
    bets: Slot
    dice: Slot


@dataclass(frozen=True)
class BetChip(Component):
    template = "table/side.html#bet"
    uid: str
    wording: str
    truth: str
    determination: bool
    set_aside: bool
    embodied: bool
    mattered: bool
    is_duplicate: bool
    # "edit", "mark", or "" if the chip is not clickable.
    click_action: str
    resolution: str


@dataclass(frozen=True)
class DicePoolSummary(Component):
    template = "table/side.html#pool"
    dice: int
    unnamed: int
    fate: int
    source: str


class _CardOptions(NamedTuple):
    """What the cards of one viewer have in common."""

    has_prism_choice: bool
    # The `click_action` of the viewer's Bets.
    click_action: str
    # If set, only the Bets of that seat are clickable.
    seat_pk: int | None


def build_side_panels(context: ResolutionContext) -> Iterator[SidePanel]:
    is_betting = context.phase == Phase.BETS
    options = context.get_cached(_build_card_options)
    rolled_uids = None
    if context.roll_view:
        rolled_uids = {contribution.key for contribution in context.roll_view.contributions}
    for side in engine.SIDES:
        cards = [
            _build_contribution_card(context, entry, options)
            for entry in context.balance_data.sides[side]
            if _is_displayed(context, entry, rolled_uids)
        ]
        yield SidePanel(
            f"side-{side}",
            resolution=context.resolution.uid,
            side=side,
            outcome=context.resolution.frame.outcomes[side],
            can_add_obstacle=is_betting and context.viewer.is_gm,
            betting=is_betting,
            total=build_slot(f"total-{side}", _build_side_total_badge(context, side)),
            cards=build_slot(f"cards-{side}", cards),
        )


def _is_displayed(
    context: ResolutionContext, entry: BalanceEntry, rolled_uids: set[str] | None
) -> bool:
    """`rolled_uids` is None before the throw."""
    contribution_uid = entry.contribution.uid
    if rolled_uids is not None:
        return contribution_uid in rolled_uids and not _is_empty(context, entry)
    return not _is_empty(context, entry) or context.can_control_contribution(contribution_uid)


def _is_empty(context: ResolutionContext, entry: BalanceEntry) -> bool:
    if entry.bets or entry.contribution.intention:
        return False
    if not context.roll_view:
        return not context.balance_data.can_score(entry)
    # A sheet edited after the throw can change the balance's dice count, but not the roll.
    rolled = context.roll_view.get_contribution(entry.contribution.uid)
    return not (rolled.dice or rolled.stated or context.balance_data.can_score(entry))


def format_running_total(side: engine.SideView) -> str:
    if side.complete:
        return str(side.total)
    if any(contribution.successes is not None for contribution in side.contributions):
        return f"{side.total}+"
    return "?"


def _build_side_total_badge(context: ResolutionContext, side: engine.Side) -> SideTotalBadge | None:
    if not context.roll_view:
        return None
    side_view = context.roll_view.sides[side]
    return SideTotalBadge(f"count-{side}", format_running_total(side_view), side_view.embodied)


def _build_contribution_card(
    context: ResolutionContext, entry: BalanceEntry, options: _CardOptions
) -> ContributionCard:
    contribution = entry.contribution
    contribution_uid = contribution.uid
    contribution_view = context.roll_view and context.roll_view.get_contribution(contribution_uid)
    is_empty = _is_empty(context, entry)
    if contribution_view:
        name = contribution_view.name
        reading = contribution_view.reading
        dice = tuple(build_dice_components(context, contribution_view))
    else:
        name = entry.viewpoint.name
        reading = context.balance_data.readings[contribution_uid]
        dice = () if is_empty else (_build_dice_pool_summary(context, entry),)
    return ContributionCard(
        f"c-{contribution_uid}",
        resolution=context.resolution.uid,
        uid=contribution_uid,
        name=name,
        side=contribution.side,
        obstacle=contribution.obstacle,
        intention=contribution.intention,
        reading=reading if options.has_prism_choice or reading != _STANDARD_READING else None,
        usual_reading=None if contribution_view else find_usual_reading(context, entry),
        vocabulary=context.rules.vocabulary,
        editable=not contribution_view and context.can_control_contribution(contribution_uid),
        is_empty=is_empty,
        bets=_get_bet_slot(context, entry, options),
        dice=Slot(f"dice-{contribution_uid}", dice),
    )


def _build_dice_pool_summary(context: ResolutionContext, entry: BalanceEntry) -> DicePoolSummary:
    contribution = entry.contribution
    dice_count = context.balance_data.dice_counts[contribution.uid]
    return DicePoolSummary(
        f"pool-{contribution.uid}",
        dice_count,
        contribution.unnamed_dice,
        contribution.fate_dice,
        entry.get_source(context.rules),
    )


def _build_card_options(context: ResolutionContext) -> _CardOptions:
    viewer = context.viewer
    click_actions = {Phase.BETS: "edit", Phase.READING: "", Phase.VERDICT: "mark"}
    click_action = click_actions[context.phase] if viewer.can_play else ""
    is_limited_to_seat = click_action == "edit" and not viewer.is_gm
    return _CardOptions(
        has_prism_choice=len(list_enabled_prisms(context.snapshot)) != 1,
        click_action=click_action,
        seat_pk=get_seats(context.snapshot)[viewer.seat_uid].pk if is_limited_to_seat else None,
    )


def _get_bet_slot(context: ResolutionContext, entry: BalanceEntry, options: _CardOptions) -> Slot:
    duplicate_bet_uids = context.balance_data.duplicate_bet_uids
    chip_states = [
        (bet, _get_click_action(bet, options), bet.uid in duplicate_bet_uids) for bet in entry.bets
    ]
    return _build_bet_slot(
        entry.contribution.uid, context.resolution.uid, context.rules.embodied_bets, *chip_states
    )


def _get_click_action(bet: BetData, options: _CardOptions) -> str:
    if options.click_action == "mark" and bet.set_aside:
        return ""
    return options.click_action if options.seat_pk in (None, bet.seat_id) else ""


# Seats and revisions with equal arguments get the identical slot, which the diff skips.
@cache_by_size(2 * MEGABYTE)
def _build_bet_slot(
    contribution_uid: str,
    resolution_uid: str,
    can_embody: bool,
    *chip_states: tuple[BetData, str, bool],
) -> Slot:
    chips = (
        BetChip(
            f"b-{bet.uid}",
            uid=bet.uid,
            wording=bet.wording,
            truth=bet.truth,
            determination=bet.determination,
            set_aside=bet.set_aside,
            embodied=bet.embodied and can_embody,
            mattered=bet.mattered,
            is_duplicate=is_duplicate,
            click_action=click_action,
            resolution=resolution_uid,
        )
        for bet, click_action, is_duplicate in chip_states
    )
    return build_slot(f"bets-{contribution_uid}", chips)
