"""Rules for random tables, dice notation and the oracle."""

from tests.confidentiality import storage
from tests.confidentiality.entities import DiceResult, RandomTable, Scene, SceneTruth
from tests.confidentiality.labels import (
    GM_ONLY,
    GMS,
    SEATS_ONLY,
    TABLE,
    build_label,
    intersect_labels,
)
from tests.confidentiality.rules import register_rule


@register_rule("random_table.create", weight=0.8)
def create_random_table(game):
    texts, hidden = game.create_markers("name", "text"), game.draw_boolean()
    uid = game.send_command(game.gm, hidden=hidden, **texts)["uid"]
    table = RandomTable(uid=uid, audience=GM_ONLY if hidden else SEATS_ONLY)
    game.add_subject(table).set_texts(**texts)


@register_rule("random_table.edit", weight=0.5)
def edit_random_table(game):
    table, texts = game.choose_subject(RandomTable), game.create_markers("name", "text")
    game.send_command(game.gm, table=table.uid, **texts)
    table.set_texts(**texts)


@register_rule("random_table.share", weight=0.5)
def share_random_table(game):
    table, hidden = game.choose_subject(RandomTable), game.draw_boolean()
    game.send_command(game.gm, table=table.uid, hidden=hidden)
    table.audience = GM_ONLY if hidden else SEATS_ONLY


@register_rule("random_table.remove", "random_table.restore", weight=0.6)
def toggle_random_table(game):
    table = game.choose_subject(RandomTable, is_removed=game.command == "random_table.restore")
    game.send_command(game.gm, table=table.uid)
    table.is_removed = not table.is_removed


def add_result(game, uid, seat, scene, is_secret):
    audience = intersect_labels(scene.get_label(), SEATS_ONLY)
    if is_secret:
        audience = GM_ONLY if seat.is_gm else build_label(GMS, seat)
    scene.has_play = True
    witnesses = tuple(game.model.list_seats(audience))
    result = DiceResult(uid=uid, author=seat, audience=audience, source=scene, witnesses=witnesses)
    result.is_secret = is_secret
    return game.add_subject(result)


@register_rule("dice.roll", weight=1.5)
def roll_dice(game):
    scene, is_secret = game.choose_subject(Scene), game.draw_boolean(0.3)
    seat = game.choose_player(scene)
    fields = {"scene": scene.uid, "secret": is_secret, "show": game.draw_boolean()}
    tables = game.model.list_entities(RandomTable)
    readable_tables = [table for table in tables if seat.is_in_label(table.get_label())]
    if not readable_tables or game.draw_boolean(0.3):
        label = game.create_marker("label")
        uid = game.send_command(seat, text=f"2d8+1 {label}", **fields)["uid"]
        add_result(game, uid, seat, scene, is_secret).set_texts(label=label)
        return
    table = game.choose_item(readable_tables)
    uid = game.send_command(seat, text=table.list_markers("name")[0], **fields)["uid"]
    result = add_result(game, uid, seat, scene, is_secret or table.audience == GM_ONLY)
    result.copy_texts(table)


@register_rule("oracle.ask", weight=0.6)
def ask_oracle(game):
    scene, is_secret = game.choose_subject(Scene), game.draw_boolean(0.3)
    seat, question = game.choose_player(scene), game.create_marker("question")
    answer = game.send_command(
        seat, scene=scene.uid, secret=is_secret, question=question, chance=50
    )
    add_result(game, answer["uid"], seat, scene, is_secret).set_texts(text=question)


@register_rule("oracle.keep", weight=1.5)
def keep_result(game):
    """The truth is hidden if the result was secret, or if its scene has gained readers."""
    result = game.choose_subject(DiceResult, lambda each: each.list_markers("text"))
    answer = game.send_command(game.gm, entry=result.uid)
    if "uid" not in answer:
        return
    is_hidden = storage.get_latest_value(game, "resolution.SceneTruth", "audience") == GMS
    assert is_hidden or not result.is_secret
    for seat in () if is_hidden else game.model.list_seats(result.source.get_label()):
        assert seat.is_in_label(result.audience)
    truth = SceneTruth(
        uid=answer["uid"], parent=result.source, audience=GM_ONLY if is_hidden else TABLE
    )
    game.add_subject(truth).set_markers("wording", result.list_markers("text"))
