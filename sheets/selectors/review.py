"""The GM's edits of a sheet that its players have not yet kept or undone."""

from collections.abc import Iterator
from typing import NamedTuple

from campaigns.access import ViewContext
from sheets.character_data import CharacterData
from sheets.document.sheet import Sheet
from sheets.loaders import list_unreviewed_versions, load_version_document
from sheets.selectors.history import redact_version


class UnreviewedEdit(NamedTuple):
    version_uid: str
    before: Sheet
    after: Sheet


def iter_unreviewed_edits(
    context: ViewContext, character: CharacterData
) -> Iterator[UnreviewedEdit]:
    """Yield the edits with a change that the viewer can see, newest first."""
    for character_pk, uid, previous_uid, audience in list_unreviewed_versions(context.snapshot):
        if character_pk == character.pk and context.viewer.can_view(audience):
            before, after = (
                redact_version(context, character, load_version_document(character_pk, each_uid))
                for each_uid in (previous_uid, uid)
            )
            if before != after:
                yield UnreviewedEdit(uid, before, after)
