"""Follows the structure of a sheet: which part has which id and contains which markers.

The structure is read from the stored document, because the product generates the ids. Secrecy is
never read from it: a part has the secrecy that a rule gave it.
"""

from collections import defaultdict

from tests.confidentiality import storage
from tests.confidentiality.entities import FOR_TABLE, SheetPart


def add_character(game, character, secrecies=()):
    game.add_subject(character)
    track_sheet(game, character, secrecies)
    return character


def track_sheet(game, character, secrecies=(), *, may_remove=False, restored_secrecies=None):
    """Update the parts of `character` after a command.

    `secrecies` pairs the markers of new parts with their secrecy. Unless `may_remove` is true, a
    part that has disappeared stays required. After a restore, `restored_secrecies` is the restored
    version's entry in `secrecies_by_version`.
    """
    version_uid, sheet = storage.load_latest_sheet(game, character)
    tracker = _SheetTracker(game.model, character, secrecies, restored_secrecies)
    portrait_markers = [game.model.markers_by_text[sheet.portrait]] if sheet.portrait else []
    character.set_markers("portrait", portrait_markers, is_restored=tracker.is_restore)
    tracker.update_texts(character, name=sheet.name, voice=sheet.voice)
    present_parts = [part for chapter in sheet.chapters for part in tracker.track_chapter(chapter)]
    for part in character.list_parts():
        if may_remove and part not in present_parts:
            mark_part_removed(part)
    part_secrecies = {part.uid: part.secrecy for part in present_parts}
    character.secrecies_by_version[version_uid] = part_secrecies | get_marker_secrecies(character)


def get_marker_secrecies(character):
    return {
        occurrence.marker: part.secrecy
        for part in character.list_parts()
        for occurrence in part.list_occurrences()
    }


def mark_part_removed(part):
    part.is_removed = True
    part.set_markers("wording", [])
    part.set_markers("note", [])


def set_part_secrecy(part, secrecy):
    """Set `secrecy`. Return the `secrecies` of a note that a reveal leaves behind as prose."""
    detached_notes = []
    if secrecy < part.secrecy:
        detached_notes = [(marker, part.secrecy) for marker in part.list_markers("note")]
        part.set_markers("note", [])
    part.secrecy = secrecy
    part.release_restored_texts()
    return detached_notes


class _SheetTracker:
    def __init__(self, model, character, secrecies, restored_secrecies):
        self.model, self.character = model, character
        self.is_restore = restored_secrecies is not None
        self.restored_secrecies = restored_secrecies or {}
        self.pending_secrecies = defaultdict(list)
        for marker, secrecy in secrecies:
            self.pending_secrecies[marker].append(secrecy)
        self.previous_secrecies = get_marker_secrecies(character) | self.restored_secrecies

    def update_texts(self, entity, **texts):
        for field_name, text in texts.items():
            markers = self.model.find_markers(text)
            if entity is not self.character and markers != entity.list_markers(field_name):
                entity.secrecy = max(entity.secrecy, self.restored_secrecies.get(entity.uid, 0))
            entity.set_markers(field_name, markers, is_restored=self.is_restore)

    def track_chapter(self, stored_chapter):
        entries = []
        for stored_entry in stored_chapter.entries:
            markers = self.model.find_markers(stored_entry.wording)
            known = [self.previous_secrecies.get(marker, FOR_TABLE) for marker in markers]
            entry = self._get_or_create_part(stored_entry.id, markers, max(known))
            entry.is_truth = stored_entry.is_truth
            self.update_texts(entry, wording=stored_entry.wording, note=stored_entry.note)
            entries.append(entry)
        # A chapter that the product creates to hold some entries is as secret as they are.
        default_secrecy = min((entry.secrecy for entry in entries), default=FOR_TABLE)
        markers = self.model.find_markers(stored_chapter.title)
        chapter = self._get_or_create_part(stored_chapter.id, markers, default_secrecy)
        self.update_texts(chapter, wording=stored_chapter.title)
        for entry in entries:
            entry.chapter = chapter
            if markers:
                entry.secrecy = max(entry.secrecy, chapter.secrecy)
        return [chapter, *entries]

    def _get_or_create_part(self, part_id, markers, default_secrecy):
        part = self.character.parts_by_id.get(part_id)
        if part is None:
            pending = self.pending_secrecies[markers[0]] if markers else []
            secrecy = pending.pop(0) if pending else default_secrecy
            part = SheetPart(uid=part_id, parent=self.character, secrecy=secrecy)
            self.character.parts_by_id[part_id] = self.model.add_entity(part)
        part.is_removed = False
        return part
