"""The truths that the Bet field suggests. They are in the page, so Enter never awaits a request."""

from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.components.base import Component, Slot, build_slot
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.selectors.bettable_truths import (
    BettableTruth,
    list_bettable_scene_truths,
    list_bettable_sheet_truths,
)
from resolution.selectors.scene_truths import WORLD_SCOPE
from sheets.selectors.characters import can_control, get_character


@dataclass(frozen=True)
class SheetSuggestions(Component):
    template = "resolution/bets/field.html#sheet"
    # The value of the composer's `by` field that selects this sheet.
    bettor: str
    name: str
    truths: tuple[BettableTruth, ...]


@dataclass(frozen=True)
class SceneSuggestions(Component):
    template = "resolution/bets/field.html#scene"
    is_world: bool
    truths: tuple[BettableTruth, ...]


def build_suggestions_slot(context: ResolutionContext, bettor_uids: Iterable[str]) -> Slot:
    """Each of `bettor_uids` is the uid of a character or of a contribution."""
    snapshot, viewer = context.snapshot, context.viewer
    characters_by_contribution = {
        entry.contribution.uid: entry.contribution.character for entry in context.participants
    }
    components: list[SheetSuggestions | SceneSuggestions] = []
    for bettor_uid in bettor_uids:
        character_uid = characters_by_contribution.get(bettor_uid, bettor_uid)
        if can_control(context, character_uid):
            name = get_character(context, character_uid).name
            truths = list_bettable_sheet_truths(snapshot, viewer, character_uid)
            components.append(SheetSuggestions(f"bettable-{bettor_uid}", bettor_uid, name, truths))
    for scene_uid in dict.fromkeys([context.resolution.scene_uid, WORLD_SCOPE]):
        truths = list_bettable_scene_truths(snapshot, viewer, scene_uid)
        is_world = scene_uid == WORLD_SCOPE
        components.append(SceneSuggestions(f"bettable-{scene_uid or 'world'}", is_world, truths))
    return build_slot("bettable-truths", (each for each in components if each.truths))
