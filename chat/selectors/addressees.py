"""The seats and characters that a viewer can whisper to or mention."""

from campaigns.access import ViewContext
from campaigns.choices import Role
from campaigns.selectors import get_seats
from campaigns.visibility import NOBODY, Viewer, includes_audience
from chat.syntax.names import Addressee
from sheets.selectors.characters import list_visible_characters


def list_gm_seat_uids(context: ViewContext) -> frozenset[str]:
    seats = get_seats(context.snapshot).values()
    return frozenset(seat.uid for seat in seats if seat.role == Role.GM)


def list_addressees(context: ViewContext, audience: str = NOBODY) -> list[Addressee]:
    """List the seats, then the characters that the viewer and all of `audience` can view.

    The GMs receive what is addressed to a character that nobody plays.
    """
    seats = get_seats(context.snapshot).values()
    viewers = [Viewer(seat.uid, seat.role) for seat in seats]
    gm_seat_uids = list_gm_seat_uids(context)
    addressees = [Addressee(seat.name, frozenset([seat.uid])) for seat in seats]
    for character in list_visible_characters(context):
        if includes_audience(character.audience, audience) and not character.retired:
            player_uids = [viewer.seat_uid for viewer in viewers if character.is_played_by(viewer)]
            addressees.append(Addressee(character.name, frozenset(player_uids) or gm_seat_uids))
    return addressees
