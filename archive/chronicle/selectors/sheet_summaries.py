"""Character sheets as of the end of a session, with the changes made during it."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from archive.chronicle.selectors.chapters import Chapter
from campaigns.access import ViewContext
from campaigns.models import Event, PlaySession
from campaigns.query_cache import ValuesQuerySet, select_first_row, select_rows
from sheets.document.sheet import Sheet
from sheets.selectors.characters import get_sheet, list_visible_characters
from sheets.selectors.history import get_sheets_at_revision
from sheets.selectors.worldviews import format_worldview


@dataclass(frozen=True)
class TruthChange:
    """A change to one truth. `old_wording` is empty if it was added, `new_wording` if removed."""

    old_wording: str
    new_wording: str
    is_secret: bool


@dataclass(frozen=True)
class SheetSummary:
    character_uid: str
    sheet: Sheet
    worldview: str
    changes: tuple[TruthChange, ...]


def list_session_end_sheets(context: ViewContext, chapter: Chapter) -> list[SheetSummary]:
    """Summarize the player characters, except retired ones that took no part in `chapter`."""
    if chapter.pk is None or chapter.ended_revision is None:
        return []
    start_revision = select_first_row(
        _query_previous_session_end, context.snapshot.pk, chapter.number
    )
    entries = select_rows(_query_session_characters, chapter.pk)
    participant_uids = {
        character_uid for character_uid, audience in entries if context.viewer.can_view(audience)
    }
    player_characters = [
        character
        for character in list_visible_characters(context)
        if character.is_player_character
        and (not character.retired or character.uid in participant_uids)
    ]
    final_sheets = get_sheets_at_revision(context, player_characters, chapter.ended_revision)
    initial_sheets = get_sheets_at_revision(context, player_characters, start_revision or 0)
    return [
        _build_sheet_summary(
            context, character.uid, final_sheets[character.uid], initial_sheets.get(character.uid)
        )
        for character in player_characters
        if character.uid in final_sheets
    ]


def build_current_sheet_summary(context: ViewContext, character_uid: str) -> SheetSummary:
    return _build_sheet_summary(context, character_uid, get_sheet(context, character_uid))


def _query_previous_session_end(campaign_id: int, number: int) -> QuerySet[PlaySession, int | None]:
    earlier = PlaySession.objects.filter(campaign=campaign_id, number__lt=number)
    return earlier.order_by("-number").values_list("ended_revision", flat=True)[:1]


def _query_session_characters(session_id: int) -> ValuesQuerySet:
    return Event.objects.filter(session=session_id).values_list("character", "audience").distinct()


def _build_sheet_summary(
    context: ViewContext, character_uid: str, sheet: Sheet, before: Sheet | None = None
) -> SheetSummary:
    changes = tuple(_diff_truths(before, sheet)) if before else ()
    return SheetSummary(
        character_uid,
        sheet,
        format_worldview(context.snapshot, sheet.worldview),
        changes,
    )


def _diff_truths(before: Sheet, after: Sheet) -> Iterator[TruthChange]:
    old_truths = {truth.id: truth for truth in before.truths}
    for truth in after.truths:
        old_wording = old_truths.pop(truth.id).wording if truth.id in old_truths else ""
        if old_wording != truth.wording:
            yield TruthChange(old_wording, truth.wording, bool(truth.secrecy))
    for truth in old_truths.values():
        yield TruthChange(truth.wording, "", bool(truth.secrecy))
