"""Precondition checks shared by resolution commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Model
from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_found
from campaigns.commands import CommandRejectedError
from campaigns.transactions import CommandContext
from resolution.choices import ResolutionState
from resolution.data.balance import BetData, ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.balance import get_balance
from resolution.loaders.bets import find_contribution, list_bets
from resolution.loaders.rolls import find_current_roll
from resolution.selectors.resolutions import get_resolution
from rulesets import engine
from rulesets.presentation.error_messages import format_rules_error
from sheets.selectors.characters import can_control


def get_unsettled_resolution(context: ViewContext, uid: str) -> ResolutionData:
    resolution = get_resolution(context, uid)
    if resolution.state not in (ResolutionState.OPEN, ResolutionState.PREPARED):
        raise CommandRejectedError(_("This resolution is over."))
    return resolution


def get_unrolled_resolution(context: ViewContext, uid: str) -> ResolutionData:
    resolution = get_unsettled_resolution(context, uid)
    if find_current_roll(context.snapshot, resolution):
        raise CommandRejectedError(
            _("The dice are already thrown, so the balance can no longer change.")
        )
    return resolution


def get_contribution(
    context: ViewContext, resolution: ResolutionData, uid: str
) -> ContributionData:
    return require_found(find_contribution(context.snapshot, resolution.pk, uid))


def get_bet(context: ViewContext, resolution: ResolutionData, uid: str) -> BetData:
    resolution_bets = list_bets(context.snapshot, resolution.pk)
    return require_found(next((bet for bet in resolution_bets if bet.uid == uid), None))


def require_character_control(context: ViewContext, character_uid: str) -> None:
    """Reject unless the viewer controls the character. An obstacle has none, and requires a GM."""
    if not (context.viewer.is_gm or can_control(context, character_uid)):
        raise CommandRejectedError(_("Only that character's player, or the GM, can do that."))


@contextmanager
def reject_on_rules_error() -> Iterator[None]:
    try:
        yield
    except engine.RulesError as error:
        raise CommandRejectedError(format_rules_error(error)) from None


def validate_balance_limits(context: CommandContext, resolution: ResolutionData) -> None:
    """Reject a balance that exceeds the engine's dice or contribution limits."""
    balance = get_balance(context.snapshot, resolution.uid)
    with reject_on_rules_error():
        for entry in balance.entries:
            engine.validate_dice_count(balance.dice_counts[entry.contribution.uid])
            # A set-aside Bet adds no die, so the check above does not bound the number of Bets.
            # Subtracting MAX_DICE_COUNT sets that bound to 2 * MAX_DICE_COUNT: a full pool, and
            # as many set-aside Bets.
            engine.validate_dice_count(max(0, len(entry.bets) - engine.MAX_DICE_COUNT))
        engine.validate_contribution_count(max(map(len, balance.sides)))


def has_written(context: CommandContext, *models: type[Model]) -> bool:
    """Return whether the current transaction wrote to the table of any of `models`."""
    table_revisions = context.snapshot.table_revisions
    return any(table_revisions.get(model._meta.db_table) == context.revision for model in models)
