"""Selects the contribution that receives a Bet, creating and deleting obstacles as needed."""

from typing import Any

from campaigns.access import require_found
from campaigns.transactions import CommandContext
from campaigns.visibility.quotes import serialize_quotes
from resolution.bets.actions.contribution_memory import (
    get_remembered_fields,
    has_remembered_settings,
)
from resolution.data.balance import ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.balance import get_balance
from resolution.loaders.bets import find_contribution, list_bets, list_contributions
from resolution.loaders.rolls import list_unvoided_rolls
from resolution.models import Bet, Contribution
from sheets.character_data import CharacterData
from sheets.quotes import quote_name


def create_contribution(
    context: CommandContext, resolution: ResolutionData, side: int, **fields: Any
) -> ContributionData:
    """`fields` take precedence over the settings remembered from earlier resolutions."""
    if "override" not in fields:
        identity = {key: fields[key] for key in fields.keys() & {"obstacle", "character", "name"}}
        fields = get_remembered_fields(context, resolution, side, **identity) | fields
    uid = context.create_row(Contribution, resolution_id=resolution.pk, side=side, **fields).uid
    return require_found(find_contribution(context.snapshot, resolution.pk, uid))


def get_or_create_character_contribution(
    context: CommandContext,
    resolution: ResolutionData,
    character: CharacterData,
    side: int | None = None,
) -> ContributionData:
    """A new contribution takes the character's Bets on `side`."""
    for contribution in list_contributions(context.snapshot, resolution.pk):
        if contribution.character == character.uid:
            return contribution
    is_obstacle = not character.is_player_character
    side = compute_default_side(context, resolution, character) if side is None else side
    fields = serialize_quotes(context.snapshot, name=quote_name(character.uid, character.name))
    fields |= {"character": character.uid, "obstacle": is_obstacle}
    side_contributions = _list_side_contributions(context, resolution, side)
    contribution = create_contribution(context, resolution, side, **fields)
    if _list_character_bet_sides(context, resolution, character):
        collect_character_bets(context, resolution, contribution)
    if is_obstacle or len(side_contributions) != 1:
        return contribution
    # Move the side's unattributed Bets to its only player character, as
    # `get_or_create_contribution` would.
    [other_contribution] = side_contributions
    if _is_implicit_obstacle(context, resolution, other_contribution):
        unattributed_bets = Bet.objects.filter(contribution=other_contribution.pk, character="")
        unattributed_bets.update(contribution=contribution.pk)
        prune_empty_obstacles(context, resolution)
    return contribution


def compute_default_side(
    context: CommandContext, resolution: ResolutionData, character: CharacterData
) -> int:
    """Return the side with most Bets of `character`. A tie is left only for a player character."""
    bet_sides = _list_character_bet_sides(context, resolution, character)
    tie_side = int(not character.is_player_character)
    return max((tie_side, 1 - tie_side), key=bet_sides.count)


def _list_character_bet_sides(
    context: CommandContext, resolution: ResolutionData, character: CharacterData
) -> list[int]:
    contributions = list_contributions(context.snapshot, resolution.pk)
    sides_by_pk = {contribution.pk: contribution.side for contribution in contributions}
    bets = list_bets(context.snapshot, resolution.pk)
    return [sides_by_pk[bet.contribution_id] for bet in bets if bet.character == character.uid]


def collect_character_bets(
    context: CommandContext, resolution: ResolutionData, contribution: ContributionData
) -> None:
    """Move to `contribution` the Bets that its character, if any, has on the same side."""
    if contribution.character:
        bets = Bet.objects.filter(resolution=resolution.pk, character=contribution.character)
        bets.filter(contribution__side=contribution.side).update(contribution=contribution.pk)
    prune_empty_obstacles(context, resolution)


def get_or_create_contribution(
    context: CommandContext, resolution: ResolutionData, side: int, bettor: CharacterData | None
) -> ContributionData:
    if bettor:
        contribution = get_or_create_character_contribution(context, resolution, bettor)
        if contribution.side == side:
            return contribution
    else:
        # A Bet without `bettor` joins the side's only contribution.
        candidates = _list_side_contributions(context, resolution, side)
        if len(candidates) == 1 and not is_in_still_center(context, resolution, candidates[0]):
            return candidates[0]
    return get_or_create_obstacle(context, resolution, side)


def is_in_still_center(
    context: CommandContext, resolution: ResolutionData, contribution: ContributionData
) -> bool:
    """A Bet added to a contribution in the Still Center would add no die."""
    return get_balance(context.snapshot, resolution.uid).readings[contribution.uid].still_center


def get_rolled_contribution_uids(context: CommandContext, resolution: ResolutionData) -> set[str]:
    """Return the contribution uids of earlier rounds, which cancelling an escalation restores."""
    return {key for roll in list_unvoided_rolls(context.snapshot, resolution) for key in roll.bets}


def get_or_create_obstacle(
    context: CommandContext, resolution: ResolutionData, side: int, excluded_pk: int | None = None
) -> ContributionData:
    for contribution in _list_side_contributions(context, resolution, side):
        if contribution.obstacle and contribution.pk != excluded_pk:
            return contribution
    return create_contribution(context, resolution, side, obstacle=True)


def reassign_bets(
    context: CommandContext, resolution: ResolutionData, source_contribution: ContributionData
) -> None:
    """Move the Bets of `source_contribution` to an obstacle on the same side."""
    orphaned_bets = Bet.objects.filter(contribution=source_contribution.pk)
    if orphaned_bets.exists():
        obstacle = get_or_create_obstacle(
            context, resolution, source_contribution.side, excluded_pk=source_contribution.pk
        )
        orphaned_bets.update(contribution=obstacle.pk)


def prune_empty_obstacles(context: CommandContext, resolution: ResolutionData) -> None:
    """Delete the implicitly created obstacles that no longer have Bets."""
    used_contribution_pks = {
        bet.contribution_id for bet in list_bets(context.snapshot, resolution.pk)
    }
    for contribution in list_contributions(context.snapshot, resolution.pk):
        has_bets = contribution.pk in used_contribution_pks
        if not has_bets and _is_implicit_obstacle(context, resolution, contribution):
            Contribution.objects.filter(pk=contribution.pk).delete()


def _is_implicit_obstacle(
    context: CommandContext, resolution: ResolutionData, contribution: ContributionData
) -> bool:
    if not contribution.obstacle or contribution.name or contribution.intention:
        return False
    if contribution.unnamed_dice or contribution.fate_dice:
        return False
    has_settings = contribution.override or contribution.source != "server"
    if has_settings and not has_remembered_settings(context, resolution, contribution):
        return False
    return contribution.uid not in get_rolled_contribution_uids(context, resolution)


def _list_side_contributions(
    context: CommandContext, resolution: ResolutionData, side: int
) -> list[ContributionData]:
    contributions = list_contributions(context.snapshot, resolution.pk)
    return [contribution for contribution in contributions if contribution.side == side]
