"""The balance footer in the betting phase: the Bet composer, readiness and the Roll button."""

from dataclasses import dataclass

from campaigns.components.base import Component, Slot, build_slot
from campaigns.selectors import get_seats
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.bets.components.suggestions import build_suggestions_slot
from resolution.choices import ResolutionState, SceneState
from resolution.selectors.resolutions import list_bettor_seat_uids
from resolution.selectors.rolls import Phase, compute_throw_token
from rulesets import engine
from rulesets.presentation.outcomes import SplitOutcome, split_outcomes
from sheets.character_data import CharacterData
from sheets.selectors.characters import list_player_characters


@dataclass(frozen=True)
class Bettor:
    uid: str
    name: str
    # The side that it backs, or None for the scene.
    side: int | None = None


@dataclass(frozen=True)
class BetComposer(Component):
    template = "resolution/bets/betting.html#composer"
    resolution: str
    outcomes: tuple[str, str]
    bettors: tuple[Bettor, ...]
    # False after the throw, when the composer is rendered only to restore a rejected Bet's text.
    is_open: bool
    suggestions: Slot

    @property
    def named_outcomes(self) -> list[tuple[str, SplitOutcome]]:
        return list(zip(self.outcomes, split_outcomes(self.outcomes), strict=True))

    @property
    def default_side(self) -> int:
        return (self.bettors[0].side or 0) if self.bettors else 0


@dataclass(frozen=True)
class BettingControls(Component):
    template = "resolution/bets/betting.html#controls"
    resolution: str
    scene: str
    is_gm: bool
    prepared: bool
    # Whether opening the prepared resolution also opens its scene.
    opens_scene: bool
    escalated: bool
    can_view_odds: bool
    absent_characters: tuple[Bettor, ...]
    # None for a GM, who has no ready state.
    ready: bool | None
    roll: Slot


@dataclass(frozen=True)
class RollButton(Component):
    template = "resolution/bets/betting.html#roll"
    resolution: str
    version_token: str
    left: int
    right: int
    # The only side that would throw no dice, if any, and the text of its outcome.
    empty_side: int | None
    empty_outcome: str
    # A standalone result has no opposing side.
    is_standalone: bool


@dataclass(frozen=True)
class ReadinessPanel(Component):
    template = "resolution/bets/betting.html#readiness"
    ready: tuple[str, ...]
    unready: tuple[str, ...]
    can_nudge: bool


def build_betting_actions(context: ResolutionContext) -> list[Component | None]:
    return [
        _build_betting_controls(context) if context.viewer.can_play else None,
        _build_readiness_panel(context),
    ]


def build_bet_composer(context: ResolutionContext) -> BetComposer | None:
    if not context.viewer.can_play:
        return None
    resolution = context.resolution
    is_betting = context.phase == Phase.BETS
    bettors = _list_bettor_choices(context)
    return BetComposer(
        "composer",
        resolution.uid,
        resolution.frame.outcomes,
        bettors,
        is_betting,
        build_suggestions_slot(context, (bettor.uid for bettor in bettors)),
    )


def _list_bettor_choices(context: ResolutionContext) -> tuple[Bettor, ...]:
    sides_by_uid = {
        entry.contribution.character: entry.contribution.side for entry in context.participants
    }

    def build_bettor(character: CharacterData) -> Bettor:
        return Bettor(character.uid, character.name, sides_by_uid.get(character.uid, engine.LEFT))

    # A shared character (a clan, a ship) can bet only after it has joined the resolution.
    characters = (
        character
        for character in context.controlled_characters
        if character.uid in sides_by_uid or not character.shared
    )
    own_bettors = list(map(build_bettor, characters))
    if not context.viewer.is_gm:
        return tuple(own_bettors)
    heroes = list(map(build_bettor, list_player_characters(context)))
    obstacles = (
        Bettor(entry.contribution.uid, entry.viewpoint.name, entry.contribution.side)
        for entry in context.participants
        if entry.contribution.obstacle and entry.viewpoint.name
    )
    # The first choice is the default: the scene, unless the GM controls every hero (solo play).
    solo_bettors = own_bettors if own_bettors == heroes else []
    return tuple(dict.fromkeys([*solo_bettors, Bettor("", ""), *own_bettors, *heroes, *obstacles]))


def _build_betting_controls(context: ResolutionContext) -> BettingControls:
    resolution = context.resolution
    is_gm = context.viewer.is_gm
    participant_uids = {entry.contribution.character for entry in context.participants}
    prepared = resolution.state == ResolutionState.PREPARED
    roll_button = _build_roll_button(context) if is_gm and not prepared else None
    return BettingControls(
        "controls",
        resolution=resolution.uid,
        scene=resolution.scene_uid,
        is_gm=is_gm,
        prepared=prepared,
        opens_scene=bool(resolution.scene and resolution.scene.state != SceneState.LIVE),
        escalated=resolution.round > 1,
        can_view_odds=is_gm or context.rules.players_see_odds,
        absent_characters=tuple(
            Bettor(character.uid, character.name)
            for character in context.controlled_characters
            if character.uid not in participant_uids
        ),
        ready=None if is_gm else context.viewer.seat_uid in resolution.ready_seat_uids,
        roll=build_slot("roll-slot", roll_button),
    )


def _build_roll_button(context: ResolutionContext) -> RollButton:
    left, right = map(context.balance_data.count_dice, engine.SIDES)
    version_token = compute_throw_token(context.snapshot, context.resolution)
    is_standalone = context.balance_data.standalone_side is not None
    empty_side = None if is_standalone else _find_only_empty_side(context)
    return RollButton(
        "roll",
        resolution=context.resolution.uid,
        version_token=version_token,
        left=left,
        right=right,
        empty_side=empty_side,
        empty_outcome="" if empty_side is None else context.resolution.frame.outcomes[empty_side],
        is_standalone=is_standalone,
    )


def _find_only_empty_side(context: ResolutionContext) -> int | None:
    """Return None if both sides are empty, since the roll is then rejected."""
    balance = context.balance_data
    empty_sides = [
        side for side in engine.SIDES if not any(map(balance.can_score, balance.sides[side]))
    ]
    return empty_sides[0] if len(empty_sides) == 1 else None


def _build_readiness_panel(context: ResolutionContext) -> ReadinessPanel | None:
    resolution = context.resolution
    seats_by_uid = get_seats(context.snapshot)
    ready_names = []
    unready_names = []
    for seat_uid in list_bettor_seat_uids(context.snapshot, resolution):
        if seat_uid in resolution.ready_seat_uids:
            ready_names.append(seats_by_uid[seat_uid].name)
        else:
            unready_names.append(seats_by_uid[seat_uid].name)
    if not ready_names:
        return None
    can_nudge = context.viewer.is_gm and bool(unready_names)
    return ReadinessPanel("readiness", tuple(ready_names), tuple(unready_names), can_nudge)
