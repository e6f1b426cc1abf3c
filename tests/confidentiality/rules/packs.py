"""Rules for game packs, and for the characters that start from their templates."""

from tests.confidentiality import storage
from tests.confidentiality.entities import FOR_TABLE, Character, SceneTruth
from tests.confidentiality.labels import GM_ONLY, TABLE
from tests.confidentiality.rules import register_rule
from tests.confidentiality.rules.scenes import add_scene
from tests.confidentiality.sheet_tracking import add_character
from tests.support.packs import (
    PACK_HEADER,
    SMALL_PACK,
    build_pack_upload,
    get_first_template,
    import_pack_source,
)

# Has no ready-made truth, since the model follows a sheet's parts by their markers.
TEMPLATES = """
[characters.ada]
name = "Ada"
[archetypes.scout]
name = "Scout"
chapters = [{ truths = ["Keen eyes"] }]
"""


def build_marked_pack(game):
    """Return a pack with one scene, and its markers."""
    markers = game.create_markers("title", "notes", "wording")
    scene = """
        [[scenes]]
        title = "{title}"
        notes = "{notes}"
        truths = [{{ text = "{wording}", secret = true }}]
    """
    return PACK_HEADER + TEMPLATES + scene.format(**markers), markers


def choose_template_uid(game, **filters):
    return game.choose_item(storage.list_uids(game, "packs.CharacterTemplate", **filters))


@register_rule("pack.upload", weight=0.1)
def upload_pack(game):
    game.send_command(game.gm, file=build_pack_upload(SMALL_PACK))


@register_rule("pack.import", weight=0.3)
def import_pack(game):
    source, markers = build_marked_pack(game)
    upload = game.gm.seat_client.run_command("pack.upload", file=build_pack_upload(source))
    game.send_command(game.gm, upload=upload.uid)
    scene_uid = storage.get_latest_value(game, "resolution.Scene")
    scene = add_scene(game, scene_uid, audience=TABLE, is_prepared=True)
    scene.set_texts(title=markers["title"])
    scene.notes.set_texts(notes=markers["notes"])
    truth_uid = storage.get_latest_value(game, "resolution.SceneTruth")
    truth = SceneTruth(uid=truth_uid, parent=scene, audience=GM_ONLY)
    game.model.add_entity(truth).set_texts(wording=markers["wording"])


@register_rule("pack.undo", weight=0.1)
def undo_import(game):
    """The model gets none of this pack's markers, so nobody may read one afterwards."""
    source, _markers = build_marked_pack(game)
    game.send_command(game.gm, pack_import=import_pack_source(game.gm.seat_client, source).uid)


@register_rule("character.take", weight=0.2)
def take_ready_made_character(game):
    seat = game.choose_player()
    template = choose_template_uid(game, kind="ready_made", removed=False)
    uid = game.send_command(seat, template=template)["uid"]
    add_character(game, Character(uid=uid, players=(seat,), is_hidden=False))


@register_rule("character.compose", weight=0.2)
def compose_character(game):
    seat = game.choose_player()
    template = choose_template_uid(game, kind="archetype", removed=False)
    [entry] = get_first_template(game.gm.seat_client, "archetype").sheet.truths
    name, wording = game.create_markers("name", "wording").values()
    entry_fields = {f"keep_{entry.id}": True, f"wording_{entry.id}": wording}
    uid = game.send_command(seat, template=template, name=name, **entry_fields)["uid"]
    character = Character(uid=uid, players=(seat,), is_hidden=False)
    add_character(game, character, [(wording, FOR_TABLE)])


@register_rule("template.remove", "template.restore", weight=0.1)
def toggle_template(game):
    is_removed = game.command == "template.restore"
    game.send_command(game.gm, template=choose_template_uid(game, removed=is_removed))
