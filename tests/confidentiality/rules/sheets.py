"""Rules for the chapters and entries of a sheet."""

from sheets.models import SheetVersion
from tests.confidentiality import storage
from tests.confidentiality.entities import FOR_TABLE, SheetPart
from tests.confidentiality.game import NotApplicableError
from tests.confidentiality.markers import Entity
from tests.confidentiality.rules import register_rule, send_undo
from tests.confidentiality.rules.characters import choose_character, choose_secrecy, get_clearance
from tests.confidentiality.sheet_tracking import (
    mark_part_removed,
    set_part_secrecy,
    track_sheet,
)


def choose_part(game, condition):
    """Return a part, a seat that may edit it, and the fields that name it."""
    part = game.choose_subject(SheetPart, condition)
    seat = game.choose_player(part, part.parent.is_controlled_by)
    return (
        part,
        seat,
        {"character": part.parent.uid, "entry" if part.chapter else "chapter": part.uid},
    )


def is_entry(part):
    return part.chapter is not None


def is_titled_chapter(part):
    return part.chapter is None and bool(part.list_markers("wording"))


def list_entries(chapter):
    return [part for part in chapter.parent.list_parts() if part.chapter is chapter]


@register_rule("truth.add", weight=2)
def add_truth(game):
    chapter, seat, fields = choose_part(game, is_titled_chapter)
    secrecy, is_prose = choose_secrecy(game, seat), game.draw_boolean(0.15)
    texts = game.create_markers("wording") if is_prose else game.create_markers("wording", "note")
    answer = game.send_command(seat, secrecy=secrecy, prose=is_prose, **fields, **texts)
    track_sheet(game, chapter.parent, [(texts["wording"], secrecy)])
    game.subject = chapter.parent.parts_by_id[answer["uid"]].set_texts(**texts)


@register_rule("truth.edit", weight=1.5)
def edit_truth(game):
    entry, seat, fields = choose_part(game, lambda part: part.is_truth)
    secrecy = choose_secrecy(game, seat) if game.draw_boolean(0.3) else entry.secrecy
    texts, token = game.create_markers("wording", "note"), storage.get_entry_token(game, entry)
    game.send_command(seat, seen=token, secrecy=secrecy, **fields, **texts)
    change_secrecy(game, entry.set_texts(**texts), secrecy)


def change_secrecy(game, entry, secrecy):
    is_revealed_truth = entry.is_truth and secrecy < entry.secrecy
    track_sheet(game, entry.parent, set_part_secrecy(entry, secrecy))
    if is_revealed_truth:
        # The "revealed" event has a fixed audience, and quotes the name and the wording.
        event = Entity(audience=entry.get_label())
        for marker in entry.parent.list_markers("name") + entry.list_markers("wording"):
            marker.add_quote(event, game.model.list_seats(event.audience))


@register_rule("truth.secrecy", weight=2)
def set_truth_secrecy(game):
    entry, seat, fields = choose_part(game, is_entry)
    secrecy = choose_secrecy(game, seat)
    game.send_command(seat, secrecy=secrecy, **fields)
    change_secrecy(game, entry, secrecy)


@register_rule("truth.move", weight=0.7)
def move_truth(game):
    entry, seat, fields = choose_part(game, is_entry)
    chapters = filter(is_titled_chapter, entry.parent.list_parts())
    chapter = game.choose_item(each for each in chapters if each.secrecy <= get_clearance(seat))
    game.send_command(seat, chapter=chapter.uid, **fields)
    track_sheet(game, entry.parent)


@register_rule("truth.remove", weight=0.6)
def remove_truth(game):
    entry, seat, fields = choose_part(game, is_entry)
    game.send_command(seat, **fields)
    mark_part_removed(entry)
    track_sheet(game, entry.parent)


@register_rule("chapter.add", weight=0.7)
def add_chapter(game):
    character, seat = choose_character(game)
    title, secrecy = game.create_marker("title"), choose_secrecy(game, seat)
    game.send_command(seat, character=character.uid, title=title, secrecy=secrecy)
    track_sheet(game, character, [(title, secrecy)])


@register_rule("chapter.retitle", weight=0.5)
def retitle_chapter(game):
    chapter, seat, fields = choose_part(game, is_titled_chapter)
    title = game.create_marker("title")
    game.send_command(seat, title=title, **fields)
    track_sheet(game, chapter.set_texts(wording=title).parent)


@register_rule("chapter.secrecy")
def set_chapter_secrecy(game):
    """Hiding a chapter hides its entries. Lowering its secrecy reveals only its title."""
    chapter, seat, fields = choose_part(game, is_titled_chapter)
    secrecy = choose_secrecy(game, seat)
    game.send_command(seat, secrecy=secrecy, **fields)
    set_part_secrecy(chapter, secrecy)
    track_sheet(game, chapter.parent)


@register_rule("chapter.unhide", weight=10)
def undo_hide_chapter(game):
    chapter, fields = send_undo(game)
    entry_ids = " ".join(fields.get("entries", ())).split()
    for part in (chapter, *(entry for entry in list_entries(chapter) if entry.uid in entry_ids)):
        part.secrecy = int(fields["secrecy"][0])
    track_sheet(game, chapter.parent)


@register_rule("chapter.reveal", weight=0.6)
def reveal_chapter(game):
    chapter, seat, fields = choose_part(game, lambda part: is_titled_chapter(part) and part.secrecy)
    game.send_command(seat, **fields)
    parts = [entry for entry in list_entries(chapter) if entry.secrecy == chapter.secrecy]
    notes = [note for part in (chapter, *parts) for note in set_part_secrecy(part, FOR_TABLE)]
    track_sheet(game, chapter.parent, notes)


@register_rule("chapter.move", weight=0.3)
def move_chapter(game):
    chapter, seat, fields = choose_part(game, is_titled_chapter)
    game.send_command(seat, **fields)
    track_sheet(game, chapter.parent)


@register_rule("chapter.remove", weight=0.4)
def remove_chapter(game):
    """The entries that its author cannot see stay on the sheet."""
    chapter, seat, fields = choose_part(game, is_titled_chapter)
    game.send_command(seat, **fields)
    for part in (chapter, *list_entries(chapter)):
        if part.secrecy <= get_clearance(seat):
            mark_part_removed(part)
    track_sheet(game, chapter.parent)


@register_rule("sheet.recover", weight=10)
def recover_part(game):
    part, _fields = send_undo(game)
    track_sheet(game, part.parent, may_remove=True)


def choose_unreviewed_edit(game):
    """Return a character, one of its players, and the fields that name its oldest GM edit."""
    character, seat = choose_character(game)
    versions = SheetVersion.objects.filter(
        campaign__uid=game.campaign.uid, character__uid=character.uid, needs_review=True
    )
    version_uid = versions.order_by("pk").values_list("uid", flat=True).first()
    if version_uid is None or seat.is_gm:
        raise NotApplicableError
    return character, seat, {"character": character.uid, "version": version_uid}


@register_rule("sheet.keep_edits", weight=4)
def keep_gm_edits(game):
    _character, seat, fields = choose_unreviewed_edit(game)
    game.send_command(seat, **fields)


@register_rule("sheet.undo_edits", weight=4)
def undo_gm_edits(game):
    """Undoing restores parts of the previous version, with the secrecy that they had in it."""
    character, seat, fields = choose_unreviewed_edit(game)
    _uid, sheet_before = storage.load_latest_sheet(game, character)
    version_uids = list(character.secrecies_by_version)
    previous_uid = version_uids[version_uids.index(fields["version"]) - 1]
    old_secrecies = character.secrecies_by_version[previous_uid]
    game.send_command(seat, **fields)
    _uid, sheet_after = storage.load_latest_sheet(game, character)
    track_sheet(game, character, may_remove=True, restored_secrecies=old_secrecies)
    # Undoing a reveal makes the part secret again.
    previous_secrecies = {part.id: part.secrecy for part in sheet_before.iter_parts()}
    for stored_part in sheet_after.iter_parts():
        if stored_part.secrecy > previous_secrecies.get(stored_part.id, stored_part.secrecy):
            part = character.parts_by_id[stored_part.id]
            part.secrecy = max(part.secrecy, old_secrecies[part.uid])
    if game.was_confirmed:
        character.release_restored_sheet()


@register_rule("sheet.restore")
def restore_sheet(game):
    """Restoring reveals nothing unless its author confirms, and keeps what they could not see."""
    character, seat = choose_character(game)
    version_uid = game.random.choice(list(character.secrecies_by_version))
    old_secrecies = character.secrecies_by_version[version_uid]
    kept_parts = [
        part
        for part in character.list_parts()
        if max(part.secrecy, old_secrecies.get(part.uid, FOR_TABLE)) > get_clearance(seat)
        and is_entry(part)
    ]
    game.send_command(seat, character=character.uid, moment=version_uid)
    track_sheet(game, character, may_remove=True, restored_secrecies=old_secrecies)
    if game.was_confirmed:
        character.release_restored_sheet()
    removed_ids = [part.uid for part in kept_parts if part.is_removed]
    assert not removed_ids, f"sheet.restore removed {removed_ids}, which {seat.name} could not see"
