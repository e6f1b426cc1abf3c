"""Adds portraits, scene pictures, handouts and the controls of dice to the entries of the story."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from campaigns.access import ViewContext
from campaigns.bounded_cache import MEGABYTE, cache_by_size
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.log import LogEntry
from campaigns.visibility import Viewer
from chat.components.oracles import build_oracle_entry
from chat.events import DICE_KINDS
from resolution.data.scenes import Illustration
from resolution.selectors.illustrations import get_illustrations
from sheets.selectors.characters import list_visible_characters


@dataclass(frozen=True)
class IllustratedEntry(LogEntry):
    """A `scene.opened` or `handout.revealed` entry, with the content of its subject."""

    template = "chat/illustrated_entry.html"
    illustration: Illustration = field(kw_only=True)


def illustrate_entries(context: ViewContext, entries: Sequence[LogEntry]) -> tuple[LogEntry, ...]:
    illustrations = get_illustrations(context, entries)
    portraits = _get_portraits(context.snapshot, context.viewer)
    illustrated_entries = []
    for entry in entries:
        if illustration := illustrations.get(entry.uid):
            entry = IllustratedEntry(**vars(entry), illustration=illustration)
        elif entry.kind in DICE_KINDS:
            entry = build_oracle_entry(context, entry)
        elif entry.character in portraits and entry.speaker:
            entry = _attach_portrait(entry, portraits[entry.character])
        illustrated_entries.append(entry)
    return tuple(illustrated_entries)


@cache_by_revision
def _get_portraits(snapshot: Snapshot, viewer: Viewer) -> Mapping[str, str]:
    characters = list_visible_characters(ViewContext(snapshot, viewer))
    return {character.uid: character.portrait for character in characters if character.portrait}


# Each new entry rebuilds the story. The others stay identical, so the diff skips them.
@cache_by_size(4 * MEGABYTE)
def _attach_portrait(entry: LogEntry, portrait: str) -> LogEntry:
    return replace(entry, portrait=portrait)
