"""Asks a GM for confirmation before a resolution's audience gains members."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from campaigns.confirmation import require_confirmation
from campaigns.selectors import get_seats
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from resolution.data.resolutions import ResolutionData
from resolution.scenes.components.disclosure import DisclosureDialog, build_disclosed_resolution


def require_disclosure_confirmation(
    context: CommandContext,
    resolutions: Sequence[ResolutionData],
    previous_audience: str,
    audience: str,
    confirmed: str,
    *,
    command: str,
    fields: Mapping[str, Any],
) -> None:
    """Reject with a dialog that lists what `audience` would see, and sends `command` again.

    `confirmed` is a token of that list, so a Bet placed in the meantime asks again.
    """
    disclosed = tuple(build_disclosed_resolution(context, resolution) for resolution in resolutions)
    if not disclosed:
        return
    new_seat_names = _list_new_seat_names(context, previous_audience, audience)
    require_confirmation(
        confirmed,
        state=(audience, disclosed),
        command=command,
        fields=fields,
        message=_("This reveals a resolution. Confirm it first."),
        build_dialog=lambda confirmed_command: DisclosureDialog(
            "disclosure", confirmed_command, new_seat_names, disclosed
        ),
    )


def _list_new_seat_names(
    context: CommandContext, previous_audience: str, audience: str
) -> tuple[str, ...] | None:
    """Return the names of the seats that only `audience` includes, or None if it is `TABLE`."""
    if audience == TABLE:
        return None
    return tuple(
        seat.name
        for seat in get_seats(context.snapshot).values()
        if seat.uid in audience and seat.uid not in previous_audience
    )
