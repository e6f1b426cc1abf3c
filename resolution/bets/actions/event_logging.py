"""Logs a resolution's events."""

from campaigns.access import ViewContext
from campaigns.choices import Role
from campaigns.event_types import EventPayload
from campaigns.selectors import get_seats
from campaigns.transactions import CommandContext
from campaigns.visibility import intersect_audiences
from resolution.choices import ResolutionState
from resolution.data.resolutions import ResolutionData
from sheets.loaders import get_characters


def is_gm_acting_for_player(context: ViewContext, seat_uid: str, character_uid: str) -> bool:
    """Return whether `seat_uid` is a GM acting for a character that another seat plays."""
    character = get_characters(context.snapshot).get(character_uid)
    seat = get_seats(context.snapshot).get(seat_uid)
    if not character or not seat or seat.role != Role.GM:
        return False
    return character.is_player_character and seat_uid not in character.players


def create_resolution_event(
    context: CommandContext,
    resolution: ResolutionData,
    payload: EventPayload,
    *,
    limited_to: str | None = None,
    character: str = "",
    text: str = "",
) -> None:
    """Create an event for the resolution's audience, unless the resolution is still prepared.

    `limited_to` narrows it for an event that quotes a secret.
    """
    audience = resolution.audience
    if limited_to is not None:
        audience = intersect_audiences(audience, limited_to)
    if resolution.state != ResolutionState.PREPARED:
        context.create_event(
            payload,
            audience=audience,
            scene=resolution.scene_uid,
            resolution=resolution.uid,
            character=character,
            text=text,
        )
