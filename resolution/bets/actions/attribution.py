"""Gives a character the Bets that its player placed before having one."""

from typing import Any

from django.dispatch import receiver

from campaigns.choices import Role
from campaigns.selectors import get_seats
from campaigns.signals import pre_commit
from campaigns.transactions import CommandContext
from resolution.bets.actions import contribution_assignment
from resolution.bets.actions.guards import has_written
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import list_bets, list_contributions
from resolution.loaders.resolutions import get_open_resolutions
from resolution.loaders.rolls import find_current_roll
from resolution.models import Bet, Resolution, Roll
from rulesets import engine
from sheets.character_data import CharacterData
from sheets.loaders import get_characters
from sheets.models import Character


@receiver(pre_commit)
def attribute_open_bets(context: CommandContext, **_kwargs: Any) -> None:
    """Run when a seat may have gained a character, or a resolution may take Bets again."""
    if has_written(context, Character, Resolution, Roll):
        for resolution in get_open_resolutions(context.snapshot).values():
            attribute_bets(context, resolution)


def attribute_bets(context: CommandContext, resolution: ResolutionData) -> None:
    """Move each player's Bets without a character to that player's character, until the roll."""
    bets = list_bets(context.snapshot, resolution.pk)
    seat_pks = {bet.seat_id for bet in bets if not bet.character}
    for seat in get_seats(context.snapshot).values():
        if seat.pk not in seat_pks or seat.role != Role.PLAYER:
            continue
        character = _find_seat_character(context, seat.uid)
        if not character or find_current_roll(context.snapshot, resolution):
            continue
        seat_bets = Bet.objects.filter(resolution=resolution.pk, seat=seat.pk, character="")
        seat_bets.update(character=character.uid)
        _join_resolution(context, resolution, character)


def _find_seat_character(context: CommandContext, seat_uid: str) -> CharacterData | None:
    """Skip a hidden character, because a contribution would reveal its name."""
    for character in get_characters(context.snapshot).values():
        is_eligible = not (character.hidden or character.retired or character.shared)
        if is_eligible and seat_uid in character.players:
            return character
    return None


def _join_resolution(
    context: CommandContext, resolution: ResolutionData, character: CharacterData
) -> None:
    """Do nothing if the side is full, since a rejection would fail an unrelated command."""
    contributions = list_contributions(context.snapshot, resolution.pk)
    for contribution in contributions:
        if contribution.character == character.uid:
            contribution_assignment.collect_character_bets(context, resolution, contribution)
            return
    side = contribution_assignment.compute_default_side(context, resolution, character)
    if sum(each.side == side for each in contributions) < engine.MAX_CONTRIBUTION_COUNT:
        contribution_assignment.get_or_create_character_contribution(context, resolution, character)
