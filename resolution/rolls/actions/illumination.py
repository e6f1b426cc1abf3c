"""Applies a first Illumination automatically, without the player's consent."""

from datetime import datetime

from django.db.models import QuerySet

from campaigns.models import Event
from campaigns.query_cache import select_rows
from campaigns.transactions import CommandContext
from campaigns.visibility import NOBODY, intersect_audiences
from campaigns.visibility.quotes import serialize_quotes
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.choices import ConsequenceChange, ConsequencePlace, ConsequenceState
from resolution.consequences.events import CONSEQUENCE_WRITTEN
from resolution.data.resolutions import ResolutionData
from resolution.loaders.resolutions import find_resolution
from resolution.models import Consequence
from resolution.rolls.events import ROLL_DECIDED
from resolution.selectors.consequences import list_character_traces
from sheets.actions.consequences import set_illuminated
from sheets.character_data import CharacterData
from sheets.loaders import get_characters
from sheets.quotes import quote_name

ILLUMINATION_TRACE = "illumination"


def sync_illumination(context: CommandContext, resolution: ResolutionData) -> None:
    """Apply Illumination after a verdict, and revert it if its roll is voided or corrected."""
    traces = list_character_traces(context.snapshot, resolution)
    expected_uids = {
        character_uid for character_uid, trace in traces if trace == ILLUMINATION_TRACE
    }
    applied_uids = {
        row.character for row in select_rows(_query_illumination_consequences, resolution.pk)
    }
    for character_uid in sorted(applied_uids - expected_uids):
        _revert_illumination(context, resolution, character_uid)
    for character_uid in sorted(expected_uids - applied_uids):
        character = get_characters(context.snapshot)[character_uid]
        if not character.worldview.illuminated:
            _apply_illumination(context, resolution, character)


def _revert_illumination(
    context: CommandContext, resolution: ResolutionData, character_uid: str
) -> None:
    """Also hide its log event, which would otherwise appear in the session recap."""
    consequences = _query_illumination_consequences(resolution.pk).filter(character=character_uid)
    applied_at = consequences.earliest("created_at").created_at
    consequences.delete()
    successor = _find_later_illumination(context, resolution, character_uid, applied_at)
    is_applied_by_successor = successor and (
        _query_illumination_consequences(successor.pk).filter(character=character_uid).exists()
    )
    if not is_applied_by_successor:
        set_illuminated(context, character_uid, resolution.change_origin, illuminated=False)
        if successor:
            _apply_illumination(context, successor, get_characters(context.snapshot)[character_uid])
    character_events = context.get_queryset(Event).filter(
        resolution=resolution.uid, character=character_uid
    )
    illumination_events = character_events.filter(
        kind=CONSEQUENCE_WRITTEN.kind, params__change=ConsequenceChange.ILLUMINATE
    )
    illumination_events.update(audience=NOBODY, touched=context.revision)


def _find_later_illumination(
    context: CommandContext, resolution: ResolutionData, character_uid: str, since: datetime
) -> ResolutionData | None:
    """Return another resolution, with a verdict after `since`, that illuminates the character."""
    verdicts = context.get_queryset(Event).filter(kind=ROLL_DECIDED.kind, created_at__gte=since)
    uids = verdicts.exclude(resolution=resolution.uid).order_by("pk").values_list("resolution")
    expected_trace = character_uid, ILLUMINATION_TRACE
    for (uid,) in dict.fromkeys(uids):
        other = find_resolution(context.snapshot, uid)
        if other and expected_trace in list_character_traces(context.snapshot, other):
            return other
    return None


def _query_illumination_consequences(resolution_pk: int) -> QuerySet[Consequence]:
    return Consequence.objects.filter(resolution=resolution_pk, trace=ILLUMINATION_TRACE)


def _apply_illumination(
    context: CommandContext, resolution: ResolutionData, character: CharacterData
) -> None:
    name = quote_name(character.uid, character.name)
    row = context.create_row(
        Consequence,
        audience=intersect_audiences(resolution.audience, character.audience),
        place=ConsequencePlace.SHEET,
        character=character.uid,
        **serialize_quotes(context.snapshot, name=name),
        change=ConsequenceChange.ILLUMINATE,
        resolution_id=resolution.pk,
        seat_id=context.seat_id,
        trace=ILLUMINATION_TRACE,
        state=ConsequenceState.WRITTEN,
        version=set_illuminated(context, character.uid, resolution.change_origin),
    )
    payload = CONSEQUENCE_WRITTEN(place=row.place, name=name, change=row.change)
    create_resolution_event(
        context, resolution, payload, limited_to=row.audience, character=character.uid
    )
