"""Selectors for a campaign's characters and their current sheets, with visibility checks."""

from collections.abc import Collection, Iterator

from campaigns.access import ViewContext, require_found
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.selectors import get_seats
from campaigns.visibility import GMS, Viewer, build_audience
from campaigns.visibility.quotes import resolve_quotes
from campaigns.visibility.sources import register_source_kind
from sheets.change_origin import ChangeOrigin
from sheets.character_data import CharacterData
from sheets.document.secrecy import get_secret_levels, redact_sheet
from sheets.document.sheet import Entry, Secrecy, Sheet
from sheets.loaders import (
    get_characters,
    get_unredacted_sheet,
    list_consequence_versions,
)
from sheets.quotes import ENTRY_SOURCE_KIND


def list_visible_characters(context: ViewContext) -> list[CharacterData]:
    return [
        character
        for character in get_characters(context.snapshot).values()
        if context.viewer.can_view(character.audience)
    ]


def list_player_characters(context: ViewContext) -> list[CharacterData]:
    """Return the visible, non-retired characters that are assigned to a player or shared."""
    return [
        character
        for character in list_visible_characters(context)
        if character.is_player_character and not character.retired
    ]


def list_own_characters(context: ViewContext) -> list[CharacterData]:
    """Return the non-retired characters that the viewer plays, with shared ones last."""
    characters = (
        character
        for character in list_player_characters(context)
        if character.is_played_by(context.viewer)
    )
    return sorted(characters, key=lambda character: character.shared)


def can_control(context: ViewContext, character_uid: str) -> bool:
    """Return whether the viewer can play and edit the character: its players and the GM can."""
    character = get_characters(context.snapshot).get(character_uid)
    return character is not None and character.get_clearance(context.viewer) > Secrecy.TABLE


def get_character(context: ViewContext, character_uid: str) -> CharacterData:
    character = require_found(get_characters(context.snapshot).get(character_uid))
    return require_found(character if context.viewer.can_view(character.audience) else None)


def get_sheet(context: ViewContext, character_uid: str) -> Sheet:
    """Return the current sheet, redacted for the viewer."""
    character = get_character(context, character_uid)
    clearance = character.get_clearance(context.viewer)
    return _get_redacted_sheet(context.snapshot, character.pk, clearance)


def get_truth(context: ViewContext, character_uid: str, truth_id: str) -> Entry:
    entry = require_found(get_sheet(context, character_uid).find_entry(truth_id))
    return require_found(entry if entry.is_truth else None)


def get_secrecy_audience(snapshot: Snapshot, character: CharacterData, secrecy: Secrecy) -> str:
    """Return the audience of an Event that quotes a part of this sheet with `secrecy`."""
    if secrecy is Secrecy.TABLE:
        return character.audience
    viewers = (Viewer(seat.uid, seat.role) for seat in get_seats(snapshot).values())
    owner_seat_uids = (viewer.seat_uid for viewer in viewers if character.is_played_by(viewer))
    return build_audience(GMS, *owner_seat_uids) if secrecy is Secrecy.OWNER else GMS


@register_source_kind(ENTRY_SOURCE_KIND)
def _load_entry_audiences(snapshot: Snapshot, keys: Collection[str]) -> Iterator[tuple[str, str]]:
    for key in keys:
        character_uid, _separator, entry_id = key.partition(":")
        if character := get_characters(snapshot).get(character_uid):
            secret_levels = get_secret_levels(get_unredacted_sheet(snapshot, character.pk))
            secrecy = secret_levels.get(entry_id, Secrecy.TABLE)
            yield key, get_secrecy_audience(snapshot, character, secrecy)


def get_truth_origins(context: ViewContext, character_uid: str) -> dict[str, ChangeOrigin]:
    """Return, by truth id, the last visible resolution that added or transformed the truth."""
    character = get_character(context, character_uid)
    clearance = character.get_clearance(context.viewer)
    consequences = list_consequence_versions(context.snapshot, character.pk)
    quotes = (quote for _audience, _touched, origin in consequences for quote in origin.quotes)
    masks = resolve_quotes(context.snapshot, context.viewer, quotes)
    return {
        truth_id: origin
        for audience, touched, origin in consequences
        if masks.keys().isdisjoint(origin.quotes)
        if context.viewer.can_view(audience) and context.viewer.can_view(origin.audience)
        for truth_id, secrecy in touched
        if secrecy <= clearance
    }


@cache_by_revision
def _get_redacted_sheet(snapshot: Snapshot, character_pk: int, clearance: Secrecy) -> Sheet:
    return redact_sheet(get_unredacted_sheet(snapshot, character_pk), clearance)
