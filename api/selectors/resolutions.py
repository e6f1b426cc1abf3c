from api.selectors.characters import get_visible_character_uids
from api.selectors.pagination import ListParams, build_listing, select_page_rows
from api.selectors.resources import Listing, OptionalUid, Resource, Text, copy_fields
from api.selectors.rolls import Roll, build_roll
from campaigns.access import ViewContext
from resolution import models
from resolution.choices import ResolutionState
from resolution.data.resolutions import ResolutionData, ResolutionFrame
from resolution.loaders.resolutions import build_resolution_data
from resolution.selectors import rolls
from resolution.selectors.balance import get_visible_balance
from resolution.selectors.consequences import list_visible_consequences
from resolution.selectors.resolutions import get_resolution
from rulesets import engine


class Resolution(Resource):
    uid: str
    scene: OptionalUid
    state: ResolutionState
    round: int
    frame: ResolutionFrame


class Bet(Resource):
    uid: str
    wording: Text
    round: int
    determination: bool
    set_aside: bool
    embodied: bool
    mattered: bool


class Contribution(Resource):
    uid: str
    name: Text
    side: engine.Side
    character: OptionalUid
    """Null for an obstacle, and for a character that the seat cannot view."""
    dice_count: int
    bets: list[Bet]


class Narration(Resource):
    uid: str
    author: str
    text: str


class Consequence(Resource):
    uid: str
    state: str
    place: str
    change: str
    name: str
    was: str
    wording: str


class ResolutionDetail(Resolution):
    phase: rolls.Phase
    ready_seat_uids: list[str]
    contributions: list[Contribution]
    seen: str | None
    """The version token for `roll.throw`. Null unless the seat is a GM."""
    roll: Roll | None
    """The roll of the current round."""
    narrations: list[Narration]
    consequences: list[Consequence]


def list_resolutions(
    context: ViewContext, params: ListParams, state: ResolutionState | None
) -> Listing[Resolution]:
    resolutions = context.query_visible(models.Resolution).select_related("scene")
    if state:
        resolutions = resolutions.filter(state=state)
    rows = select_page_rows(context, resolutions, params)
    items = [
        copy_fields(Resolution, resolution, scene=resolution.scene_uid)
        for resolution in map(build_resolution_data, rows)
    ]
    return build_listing(context, models.Resolution, items, params.limit)


def read_resolution(context: ViewContext, uid: str) -> ResolutionDetail:
    resolution = get_resolution(context, uid)
    snapshot = context.snapshot
    roll = rolls.find_visible_roll(context, resolution)
    return copy_fields(
        ResolutionDetail,
        resolution,
        scene=resolution.scene_uid,
        phase=rolls.get_phase(snapshot, resolution),
        contributions=_list_contributions(context, resolution),
        seen=rolls.compute_throw_token(snapshot, resolution) if context.viewer.is_gm else None,
        roll=build_roll(roll) if roll else None,
        narrations=rolls.list_unvoided_narrations(context, resolution),
        consequences=list_visible_consequences(context, resolution),
    )


def _list_contributions(context: ViewContext, resolution: ResolutionData) -> list[Contribution]:
    balance = get_visible_balance(context, resolution)
    character_uids = get_visible_character_uids(context)
    contributions = []
    for entry in balance.entries:
        character_uid = entry.contribution.character
        contribution = copy_fields(
            Contribution,
            entry.contribution,
            name=entry.viewpoint.name,
            character=character_uid if character_uid in character_uids else None,
            dice_count=balance.dice_counts[entry.contribution.uid],
            bets=entry.bets,
        )
        contributions.append(contribution)
    return contributions
