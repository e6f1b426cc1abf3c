"""Rules for scenes, with their truths, handouts and cast."""

from tests.confidentiality import storage
from tests.confidentiality.entities import (
    CastMember,
    Character,
    Handout,
    Resolution,
    Scene,
    SceneTruth,
    Session,
)
from tests.confidentiality.labels import GM_ONLY, GMS, TABLE, build_label
from tests.confidentiality.markers import Entity, build_dialog_request
from tests.confidentiality.rules import register_rule, send_undo
from tests.confidentiality.sheet_tracking import add_character
from tests.support.scenes import build_image_upload

NOTE_FIELDS = ("notes", "forces", "pressures", "if_nobody_acts", "promises")


def choose_scene_seats(game):
    """Return the seats of a limited scene, or none for the whole table."""
    seats = [seat for seat in game.model.list_seats() if not seat.is_gm]
    return game.choose_subset(seats) if game.draw_boolean(0.55) else []


def build_scene_audience(seats):
    return build_label(GMS, *seats) if seats else TABLE


def add_scene(game, uid, **fields):
    scene = game.add_subject(Scene(uid=uid, **fields))
    home = build_dialog_request("scene_notes", scene=uid)
    scene.notes = game.model.add_entity(Entity(audience=GM_ONLY, home=home))
    return scene


def find_live_scenes(game):
    uids = storage.list_live_scene_uids(game)
    return [scene for scene in game.model.list_entities(Scene) if scene.uid in uids]


@register_rule("scene.create", weight=1.2)
def create_scene(game, seats=None, is_live=None):
    seats = choose_scene_seats(game) if seats is None else seats
    is_live = game.draw_boolean() if is_live is None else is_live
    texts = game.create_markers("title", "description")
    truths = game.create_markers("truths", "frame_factors")
    fields = {"seats": [seat.uid for seat in seats], "live": is_live, **texts, **truths}
    answer = game.send_command(game.gm, beside=game.is_seeding or game.draw_boolean(), **fields)
    audience = build_scene_audience(seats)
    scene = add_scene(game, answer["uid"], audience=audience, is_prepared=not is_live)
    scene.set_texts(**texts)
    for field_name, wording in truths.items():
        uid = storage.get_latest_value(game, "resolution.SceneTruth", wording=wording.text)
        truth = SceneTruth(uid=uid, parent=scene, is_frame_factor=field_name == "frame_factors")
        game.model.add_entity(truth).set_texts(wording=wording)


@register_rule("scene.open", weight=2.5)
def open_scene(game):
    scene = game.choose_subject(Scene)
    game.send_command(game.gm, scene=scene.uid, beside=game.draw_boolean(0.7))
    mark_scene_open(game, scene)


def list_sheet_showing_members(game, scene):
    members = game.model.entities_by_class[CastMember]
    return [member for member in members if member.parent is scene and member.has_shown_sheet]


def mark_scene_open(game, scene):
    """A scene that was hidden again reopens with its cast as it was."""
    if scene.is_prepared:
        for member in list_sheet_showing_members(game, scene):
            member.has_shown_sheet = scene.audience == TABLE
            if member.has_shown_sheet:
                member.character.set_hidden(False)
    scene.is_prepared = False


@register_rule("scene.close", weight=0.5)
def close_scene(game):
    game.subject = game.choose_item(find_live_scenes(game))
    game.send_command(game.gm, scene=game.subject.uid)


@register_rule("scene.hide", weight=1.2)
def hide_scene(game):
    scene = game.choose_subject(Scene, is_prepared=False)
    game.send_command(game.gm, scene=scene.uid)
    scene.is_prepared = scene.was_opened = True
    for member in list_sheet_showing_members(game, scene):
        member.has_shown_sheet = hide_shown_sheet(game, member.character)


@register_rule("scene.unhide", weight=0.5)
def unhide_scene(game):
    """A scene that was never opened stays prepared."""
    scene = game.choose_subject(Scene, is_prepared=True)
    game.send_command(game.gm, scene=scene.uid, closed=game.draw_boolean(0.5))
    if scene.was_opened:
        mark_scene_open(game, scene)


@register_rule("scene.update_past", weight=0.3)
def update_past_sessions(game):
    game.send_command(game.gm, scene=game.choose_subject(Scene).uid)


@register_rule("scene.limit", weight=2)
def limit_scene(game):
    """Saving the same selection changes nothing, even if the scene's players have all left."""
    scene = game.choose_subject(Scene)
    selection = [seat for seat in game.model.list_seats(scene.audience) if not seat.is_gm]
    is_limited = scene.audience != TABLE
    is_resaved = is_limited and game.draw_boolean(0.2 if selection else 0.7)
    seats = selection if is_resaved else choose_scene_seats(game)
    is_whole_table = not seats and not is_resaved
    seat_uids = [seat.uid for seat in seats]
    game.send_command(game.gm, scene=scene.uid, seats=seat_uids, whole_table=is_whole_table)
    previous_seats = game.model.list_seats(scene.get_label())
    if is_whole_table or not is_limited or seats != selection:
        scene.audience = build_scene_audience(seats)
    has_new_seat = not set(game.model.list_seats(scene.get_label())) <= set(previous_seats)
    if has_new_seat and game.model.list_entities(Resolution, parent=scene, state="open"):
        assert game.was_confirmed, "scene.limit revealed an open resolution without asking"


def send_with_optional_image(game, texts, **fields):
    """Send the command. Return its answer, and `texts` plus the marker of its image, if any."""
    if not game.draw_boolean(0.3):
        return game.send_command(game.gm, **texts, **fields), texts
    answer = game.send_command(game.gm, image=build_image_upload(), **texts, **fields)
    return answer, {**texts, "image": game.create_image_marker(game.gm)}


@register_rule("scene.edit")
def edit_scene(game):
    scene, texts = game.choose_subject(Scene), game.create_markers("title", "description")
    _answer, texts = send_with_optional_image(game, texts, scene=scene.uid)
    scene.set_texts(**texts)


@register_rule("scene.note", weight=0.5)
def edit_scene_notes(game):
    scene, texts = game.choose_subject(Scene), game.create_markers(*NOTE_FIELDS)
    game.send_command(game.gm, scene=scene.uid, **texts)
    game.subject = scene.notes.set_texts(**texts)


@register_rule("scene.set", weight=0.2)
def set_scene_conditions(game):
    game.send_command(game.gm, scene=game.choose_subject(Scene).uid, moon="full")


@register_rule("scene.move", "scene.archive", "scene.restore", weight=0.5)
def organize_scene(game):
    game.send_command(game.gm, scene=game.choose_subject(Scene, is_prepared=True).uid)


@register_rule("scene.file", weight=0.3)
def file_scene(game):
    session = game.choose_item(game.model.list_entities(Session))
    game.send_command(game.gm, scene=game.choose_subject(Scene).uid, session=session.uid)


@register_rule("scene_truth.add", weight=1.5)
def add_scene_truth(game, is_hidden=None, is_world=None):
    is_hidden = game.draw_boolean(0.7) if is_hidden is None else is_hidden
    is_world = game.draw_boolean(0.25) if is_world is None else is_world
    scene = None if is_world else game.choose_subject(Scene)
    wording = game.create_marker("wording")
    answer = game.send_command(
        game.gm, scene=scene.uid if scene else "", wording=wording, hidden=is_hidden
    )
    truth = SceneTruth(uid=answer["uid"], parent=scene, audience=GM_ONLY if is_hidden else TABLE)
    game.add_subject(truth).set_texts(wording=wording)


@register_rule("scene_truth.edit")
def edit_scene_truth(game):
    truth, wording = game.choose_subject(SceneTruth), game.create_marker("wording")
    game.send_command(game.gm, truth=truth.uid, wording=wording)
    truth.set_texts(wording=wording)


@register_rule("scene_truth.reveal", weight=1.5)
def reveal_scene_truth(game):
    truth = game.choose_subject(SceneTruth, audience=GM_ONLY)
    game.send_command(game.gm, truth=truth.uid)
    truth.reveal_truth()


@register_rule("scene_truth.hide", weight=1.5)
def hide_scene_truth(game):
    truth = game.choose_subject(SceneTruth, audience=TABLE)
    game.send_command(game.gm, truth=truth.uid)
    truth.audience = GM_ONLY


@register_rule("scene_truth.remove", "scene_truth.restore", weight=0.5)
def toggle_scene_truth(game):
    truth = game.choose_subject(SceneTruth, is_removed=game.command == "scene_truth.restore")
    game.send_command(game.gm, truth=truth.uid)
    truth.is_removed = not truth.is_removed


@register_rule("handout.add")
def add_handout(game):
    scene, texts = game.choose_subject(Scene), game.create_markers("title", "text")
    answer, texts = send_with_optional_image(game, texts, scene=scene.uid)
    game.add_subject(Handout(uid=answer["uid"], parent=scene, audience=GM_ONLY)).set_texts(**texts)


@register_rule("handout.edit", weight=0.7)
def edit_handout(game):
    handout, texts = game.choose_subject(Handout), game.create_markers("title", "text")
    _answer, texts = send_with_optional_image(game, texts, handout=handout.uid)
    handout.set_texts(**texts)


@register_rule("handout.reveal", "handout.hide", weight=1.3)
def toggle_handout(game):
    before, after = (GM_ONLY, TABLE) if game.command == "handout.reveal" else (TABLE, GM_ONLY)
    handout = game.choose_subject(Handout, audience=before)
    game.send_command(game.gm, handout=handout.uid)
    handout.audience = after


@register_rule("handout.remove", weight=0.3)
def remove_handout(game):
    handout = game.choose_subject(Handout)
    game.send_command(game.gm, handout=handout.uid)
    handout.is_removed = True


@register_rule("cast.add")
def add_cast_member(game):
    scene = game.choose_subject(Scene)
    if game.is_seeding or game.draw_boolean(0.4):
        name = game.create_marker("name")
        answer = game.send_command(game.gm, scene=scene.uid, name=name)
        uid = storage.get_latest_value(game, "sheets.Character")
        character = add_character(game, Character(uid=uid, is_hidden=True))
    else:
        cast = [each.character for each in game.model.list_entities(CastMember, parent=scene)]
        character = game.choose_subject(Character, lambda character: character not in cast)
        answer = game.send_command(game.gm, scene=scene.uid, characters=character.uid)
    member = CastMember(uid=answer["uid"], parent=scene, audience=GM_ONLY, character=character)
    game.add_subject(member)


@register_rule("cast.reveal", weight=1.3)
def reveal_cast_member(game):
    """In a scene open to the whole table this shows the sheet, and elsewhere only the name."""
    member = game.choose_subject(CastMember, audience=GM_ONLY)
    game.send_command(game.gm, member=member.uid)
    member.audience = TABLE
    member.has_shown_sheet = member.character.is_hidden and member.get_label() == TABLE
    if member.has_shown_sheet:
        member.character.set_hidden(False)


@register_rule("cast.hide")
def hide_cast_member(game):
    member = game.choose_subject(CastMember, audience=TABLE)
    game.send_command(game.gm, member=member.uid)
    member.audience = GM_ONLY
    if member.has_shown_sheet:
        hide_shown_sheet(game, member.character)
    member.has_shown_sheet = False


def hide_shown_sheet(game, character):
    """Hide `character` unless the table has another reason to see it. Return whether it did."""
    members = game.model.list_entities(CastMember, character=character)
    is_revealed_elsewhere = any(member.get_label() == TABLE for member in members)
    if character.is_hidden or is_revealed_elsewhere or character.players or character.is_shared:
        return False
    character.set_hidden(True)
    return True


@register_rule("cast.remove", weight=0.5)
def remove_cast_member(game):
    member = game.choose_subject(CastMember)
    game.send_command(game.gm, member=member.uid)
    member.is_removed = True


@register_rule("cast.restore", weight=10)
def restore_cast_member(game):
    member, _fields = send_undo(game)
    cast = game.model.list_entities(CastMember, parent=member.parent, character=member.character)
    member.is_removed = bool(cast)
