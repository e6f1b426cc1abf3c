"""Carries an obstacle's reading, and dice thrown at home, from one resolution to the next.

Nothing is stored for this: a new contribution copies the last one that had the same identity.
"""

from collections.abc import Mapping
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from campaigns.transactions import CommandContext
from resolution.data.balance import READING_FIELDS, ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.bets import list_contributions
from resolution.loaders.readings import query_reusable_contributions
from resolution.models import Bet, Contribution, Resolution
from sheets.loaders import get_characters


def get_remembered_fields(
    context: CommandContext,
    resolution: ResolutionData,
    side: int,
    *,
    obstacle: bool = False,
    character: str = "",
    name: str = "",
) -> dict[str, Any]:
    """Return the `override` and `source` that a new contribution starts with."""
    identity = _build_identity_filter(context, resolution, side, obstacle, character, name)
    return _extract_fields(query_reusable_contributions(context.snapshot, resolution, identity))


def apply_memory_on_opening(context: CommandContext, resolution: ResolutionData) -> None:
    """Give a prepared resolution's default settings the values that were played since."""
    created_at = Resolution.objects.filter(pk=resolution.pk).values("created_at")
    for contribution in list_contributions(context.snapshot, resolution.pk):
        identity = _build_identity_filter(
            context,
            resolution,
            contribution.side,
            contribution.obstacle,
            contribution.character,
            contribution.name,
        )
        candidates = query_reusable_contributions(context.snapshot, resolution, identity)
        fields = _extract_fields(candidates.filter(Q(played_at__gt=created_at)))
        if filter_reading_fields(contribution.override):
            fields["override"] = {}
        fields["override"] |= contribution.override
        if contribution.source != "server":
            fields["source"] = contribution.source
        context.update_row(Contribution, contribution.uid, **fields)


def has_remembered_settings(
    context: CommandContext, resolution: ResolutionData, contribution: ContributionData
) -> bool:
    """Return whether the obstacle's `override` and `source` are those that it would start with."""
    fields = get_remembered_fields(
        context, resolution, contribution.side, obstacle=True, name=contribution.name
    )
    return fields == {"override": contribution.override, "source": contribution.source}


def filter_reading_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value and key in READING_FIELDS}


def _extract_fields(candidates: QuerySet[Contribution]) -> dict[str, Any]:
    latest = candidates.values_list("obstacle", "override", "source").first()
    obstacle, override, source = latest or (False, {}, "server")
    return {
        # A player character's reading is on its sheet, and an override lasts for one resolution.
        "override": filter_reading_fields(override) if obstacle else {},
        "source": "typed" if source == "typed" else "server",
    }


def _build_identity_filter(
    context: CommandContext,
    resolution: ResolutionData,
    side: int,
    obstacle: bool,
    character: str,
    name: str,
) -> Q:
    if not obstacle:
        # A stated answer says nothing about how the player throws dice.
        character_uids = _list_characters_with_same_players(context, character)
        return Q(obstacle=False, character__in=character_uids) & ~Q(source="stated")
    if character:
        return Q(obstacle=True, character=character)
    if name:
        return Q(obstacle=True, character="", name__iexact=name)
    # Quick rolls and escalations create unnamed obstacles too, but without an ordinary Bet.
    has_bet = Exists(Bet.objects.filter(contribution=OuterRef("pk"), determination=False))
    identity = Q(has_bet, obstacle=True, character="", name="", side=side)
    if resolution.scene and resolution.scene.place_prism:
        # A place of power takes precedence over what resisted elsewhere.
        return identity & Q(resolution__scene=resolution.scene.pk)
    return identity


def _list_characters_with_same_players(context: CommandContext, character_uid: str) -> list[str]:
    # A shared setting would tell the table who plays a hidden character.
    characters = get_characters(context.snapshot).values()
    players_by_uid = {
        character.uid: character.players for character in characters if not character.hidden
    }
    if not (players := players_by_uid.get(character_uid)):
        return [character_uid]
    return [uid for uid, other_players in players_by_uid.items() if other_players == players]
