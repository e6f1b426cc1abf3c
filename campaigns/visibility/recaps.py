"""Session recaps, without the drafted lines that a viewer cannot read."""

from collections.abc import Sequence

from campaigns.cache import Snapshot
from campaigns.models import PlaySession
from campaigns.visibility.quotes import apply_masks, parse_quotes, resolve_quotes
from campaigns.visibility.viewer import Viewer


def resolve_recaps(
    snapshot: Snapshot, viewer: Viewer, sessions: Sequence[PlaySession]
) -> list[str]:
    """Return the recap of each of `sessions`."""
    quotes_by_session = [parse_quotes(vars(session)) for session in sessions]
    all_quotes = (quote for quotes in quotes_by_session for quote in quotes)
    masks = resolve_quotes(snapshot, viewer, all_quotes)
    return [
        apply_masks({"recap": session.recap}, quotes, masks)["recap"].strip()
        for session, quotes in zip(sessions, quotes_by_session, strict=True)
    ]
