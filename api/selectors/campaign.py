from api.selectors.resources import Resource, Text, copy_fields
from api.selectors.scenes import SceneTruth
from campaigns.access import ViewContext
from campaigns.choices import Role
from campaigns.selectors import find_running_session, get_campaign, get_seats
from resolution.selectors.scene_truths import WORLD_SCOPE, list_visible_scene_truths
from rulesets.selectors.prisms import list_prism_choices
from rulesets.selectors.random_tables import list_random_tables


class Seat(Resource):
    uid: str
    name: str
    role: Role
    is_away: bool


class Session(Resource):
    uid: str
    number: int
    title: str


class Prism(Resource):
    code: str
    """The value of a command's `prism` field."""
    name: Text


class RandomTable(Resource):
    uid: str
    name: str
    hidden: bool


class Campaign(Resource):
    uid: str
    name: str
    game: str
    read_only: bool
    """Whether the campaign is finished."""
    lines: str
    veils: str
    seat: Seat
    """The seat that the token acts as."""
    seats: list[Seat]
    session: Session | None
    """The running session."""
    world_truths: list[SceneTruth]
    prisms: list[Prism]
    random_tables: list[RandomTable]


def read_campaign(context: ViewContext) -> Campaign:
    seats = get_seats(context.snapshot)
    return copy_fields(
        Campaign,
        get_campaign(context.snapshot),
        seat=seats[context.viewer.seat_uid],
        seats=list(seats.values()),
        session=find_running_session(context.snapshot),
        world_truths=list_visible_scene_truths(context, WORLD_SCOPE),
        prisms=[Prism(code=code, name=name) for code, name in list_prism_choices(context.snapshot)],
        random_tables=list_random_tables(context),
    )
