"""The balance's dialogs."""

from dataclasses import dataclass

from django.utils.translation import gettext

from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.selectors.balance import get_bet_resolution_and_author
from resolution.selectors.resolutions import get_resolution
from rulesets import engine, odds_pool
from rulesets.presentation.error_messages import format_rules_error
from rulesets.presentation.outcomes import UNNAMED_OUTCOMES
from rulesets.selectors.table_rules import get_table_rules

ODDS_TIMEOUT_SECONDS = 2


@dataclass(frozen=True)
class ContributionChoice:
    uid: str
    name: str
    side: int


@dataclass(frozen=True)
class BetDialog(Component):
    template = "resolution/bets/dialogs.html#bet"
    resolution: str
    uid: str
    wording: str
    author: str
    other_side: int
    other_outcome: str
    contribution_choices: tuple[ContributionChoice, ...]
    set_aside: bool
    # None where this viewer cannot embody a Bet.
    embodied: bool | None
    is_gm: bool


@dataclass(frozen=True)
class RulingDialog(Component):
    template = "resolution/bets/dialogs.html#ruling"
    resolution: str
    roll: str
    outcomes: tuple[str, str]
    contribution_choices: tuple[ContributionChoice, ...]


@dataclass(frozen=True)
class OddsDialog(Component):
    template = "resolution/bets/dialogs.html#odds"
    resolution: str
    outcomes: tuple[str, str]
    odds: engine.Odds | None
    error_message: str


@dataclass(frozen=True)
class FateGaugeDialog(Component):
    template = "resolution/bets/dialogs.html#gauge"
    outcomes: tuple[str, str]
    left: int
    right: int


def build_resolution_context(context: ViewContext, resolution_uid: str = "") -> ResolutionContext:
    resolution = get_resolution(context, resolution_uid or context.get_param("resolution"))
    return ResolutionContext(
        context.snapshot, context.viewer, context.params, resolution=resolution
    )


@register_dialog("bet")
def build_bet_dialog(context: ViewContext) -> BetDialog:
    bet_uid = context.get_param("bet")
    resolution_uid, author_name = get_bet_resolution_and_author(context, bet_uid)
    resolution_context = build_resolution_context(context, resolution_uid)
    entry, bet = resolution_context.balance_data.get_entry_and_bet(bet_uid)
    is_gm = context.viewer.is_gm
    other_side = 1 - entry.contribution.side
    return BetDialog(
        "bet",
        resolution=resolution_context.resolution.uid,
        uid=bet.uid,
        wording=bet.wording,
        author=author_name,
        other_side=other_side,
        other_outcome=resolution_context.resolution.frame.outcomes[other_side],
        contribution_choices=tuple(
            choice
            for choice in _list_contribution_choices(resolution_context)
            if is_gm and choice.uid != entry.contribution.uid
        ),
        set_aside=bet.set_aside,
        embodied=bet.embodied if is_gm and resolution_context.rules.embodied_bets else None,
        is_gm=is_gm,
    )


@register_dialog("ruling")
def build_ruling_dialog(context: ViewContext) -> RulingDialog:
    require_gm(context)
    resolution_context = build_resolution_context(context)
    resolution = resolution_context.resolution
    roll_view = resolution_context.required_roll_view
    contributions = () if roll_view.verdict else roll_view.contributions
    contribution_choices = tuple(
        ContributionChoice(contribution.key, contribution.name, contribution.side)
        for contribution in contributions
    )
    return RulingDialog(
        "ruling",
        resolution.uid,
        resolution_context.required_roll.uid,
        resolution.frame.outcomes,
        contribution_choices,
    )


@register_dialog("odds")
def build_odds_dialog(context: ViewContext) -> OddsDialog:
    resolution_context = build_resolution_context(context)
    if not resolution_context.rules.players_see_odds:
        require_gm(context)
    resolution = resolution_context.resolution
    odds = None
    error_message = ""
    entries = resolution_context.balance_data.entries
    if any(entry.contribution.source == "stated" for entry in entries):
        error_message = gettext("An answer that is stated by hand has no odds.")
    else:
        try:
            balance = resolution_context.balance_data.build_engine_balance(resolution_context.rules)
            odds = odds_pool.request_odds(
                balance,
                timeout_seconds=ODDS_TIMEOUT_SECONDS,
                refined=bool(context.get_param("refined")),
            )
        except engine.RulesError as error:
            error_message = format_rules_error(error)
    return OddsDialog("odds", resolution.uid, resolution.frame.outcomes, odds, error_message)


@register_dialog("gauge")
def build_fate_gauge_dialog(context: ViewContext) -> FateGaugeDialog:
    require_gm(context)
    gauge_value = get_table_rules(context.snapshot).gauge
    left, right = (engine.count_fate_dice(gauge_value, side) for side in engine.SIDES)
    outcomes = UNNAMED_OUTCOMES
    if resolution_uid := context.get_param("resolution"):
        outcomes = get_resolution(context, resolution_uid).frame.outcomes
    return FateGaugeDialog("gauge-dialog", outcomes, left, right)


def _list_contribution_choices(resolution_context: ResolutionContext) -> list[ContributionChoice]:
    return [
        ContributionChoice(entry.contribution.uid, entry.viewpoint.name, entry.contribution.side)
        for entry in resolution_context.balance_data.entries
    ]
