"""Filters that select the events that a viewer gets in any chronicle output."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from archive.chronicle.loaders import query_chapter_events
from archive.chronicle.selectors.chapters import Chapter
from campaigns.access import ViewContext
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet
from campaigns.viewer_queries import compile_viewer_query
from campaigns.visibility import PUBLIC
from campaigns.visibility.policy import build_row_filter
from resolution.choices import ConsequenceChange
from resolution.loaders.narrations import build_voided_narration_filter
from resolution.models import Consequence, Contribution, Resolution
from sheets.selectors.characters import get_character


@dataclass(frozen=True)
class EntryFilter:
    """The reader's display options. The public always gets the default `EntryFilter()`."""

    is_transcript: bool = False
    character_uid: str = ""

    @classmethod
    def from_context(cls, context: ViewContext) -> EntryFilter:
        # Authorize the character, or filtering by a hidden one's uid would reveal its entries.
        character_uid = context.get_param("character")
        if character_uid:
            character_uid = get_character(context, character_uid).uid
        return cls(context.get_param("read") == "transcript", character_uid)

    @property
    def query_params(self) -> dict[str, str]:
        params = {
            "read": "transcript" if self.is_transcript else "",
            "character": self.character_uid,
        }
        return {name: value for name, value in params.items() if value}


def filter_chronicle_events(
    context: ViewContext, events: QuerySet[Event], entry_filter: EntryFilter
) -> QuerySet[Event]:
    visible_events = events.filter(build_row_filter(context.viewer, Event))
    if context.viewer == PUBLIC:
        return _filter_story_events(context, visible_events)
    if entry_filter.character_uid:
        character_filter = _build_character_filter(context, entry_filter.character_uid)
        visible_events = visible_events.filter(character_filter)
    if entry_filter.is_transcript:
        return visible_events
    return _filter_story_events(context, visible_events)


def list_first_entries(
    context: ViewContext,
    chapter: Chapter,
    entry_filter: EntryFilter,
    count: int | None,
    first_event_id: int = 0,
) -> list[tuple[int, str]]:
    """Return (pk, uid) of up to `count` matching entries, starting at `first_event_id`."""
    return _select_first_entries(
        context,
        chapter.pk or 0,
        first_event_id,
        entry_filter=entry_filter,
        count=count,
        has_session=bool(chapter.pk),
    )


@compile_viewer_query
def _select_first_entries(
    context: ViewContext,
    session_pk: int,
    first_event_id: int,
    entry_filter: EntryFilter,
    count: int | None,
    has_session: bool,
) -> ValuesQuerySet:
    events = query_chapter_events(context.snapshot, session_pk if has_session else None)
    entries = filter_chronicle_events(context, events, entry_filter).filter(pk__gte=first_event_id)
    return entries.order_by("pk").values_list("pk", "uid")[:count]


def _filter_story_events(context: ViewContext, visible_events: QuerySet[Event]) -> QuerySet[Event]:
    """Keep story events, except those retracted, superseded, dropped or undone by a void."""
    verdict_kinds = list_event_kinds(EventFlag.VERDICT)
    verdicts = context.query_visible(Event).filter(kind__in=verdict_kinds)
    superseded = verdicts.filter(resolution=OuterRef("resolution"), pk__gt=OuterRef("pk"))
    dropped = Resolution.objects.filter(
        campaign=context.snapshot.pk, uid=OuterRef("resolution"), state="dropped"
    )
    illumination_consequences = Consequence.objects.filter(
        resolution__campaign=context.snapshot.pk,
        resolution__uid=OuterRef("resolution"),
        character=OuterRef("character"),
        change=ConsequenceChange.ILLUMINATE,
    )
    is_illumination = Q(kind="consequence.written", params__change=ConsequenceChange.ILLUMINATE)
    return visible_events.filter(
        Q(kind__in=list_event_kinds(EventFlag.STORY)),
        ~Q(kind__in=list_event_kinds(EventFlag.POST | EventFlag.STORY), text=""),
        ~Q(kind__in=verdict_kinds) | (~Exists(superseded) & ~Exists(dropped)),
        ~build_voided_narration_filter(context.snapshot.pk),
        ~is_illumination | Exists(illumination_consequences),
    )


def _build_character_filter(context: ViewContext, character_uid: str) -> Q:
    """Match the character's own events, and all events of each resolution it contributed to."""
    contributions = Contribution.objects.filter(
        resolution__campaign=context.snapshot.pk,
        resolution__uid=OuterRef("resolution"),
        character=character_uid,
    )
    return Q(character=character_uid) | Q(Exists(contributions))
