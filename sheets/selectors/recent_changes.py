"""The truths of a sheet that changed since the latest session started."""

from campaigns.access import ViewContext
from campaigns.selectors import find_latest_session_start
from sheets.loaders import find_version_before, load_version_document
from sheets.selectors.characters import get_character, get_sheet, get_truth_origins
from sheets.selectors.history import redact_version


def get_recent_truth_ids(context: ViewContext, character_uid: str) -> set[str]:
    """Return the ids of the truths that the viewer could not read, so worded, at that start.

    For a sheet that the viewer could not read then, return those that a resolution wrote.
    """
    character = get_character(context, character_uid)
    session_start = find_latest_session_start(context.snapshot)
    version = find_version_before(character, session_start) if session_start else None
    if not version or not context.viewer.can_view(version.audience):
        return set(get_truth_origins(context, character_uid))
    document = load_version_document(character.pk, version.uid)
    earlier_truths = redact_version(context, character, document).truths
    earlier_wordings = {truth.id: truth.wording for truth in earlier_truths}
    return {
        truth.id
        for truth in get_sheet(context, character_uid).truths
        if earlier_wordings.get(truth.id) != truth.wording
    }
