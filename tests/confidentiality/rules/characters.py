"""Rules that create, import, assign and hide characters."""

import re

from tests.confidentiality.entities import FOR_GMS, FOR_PLAYERS, FOR_TABLE, Character
from tests.confidentiality.markers import Request
from tests.confidentiality.rules import register_rule
from tests.confidentiality.sheet_tracking import (
    add_character,
    track_sheet,
)
from tests.support.scenes import build_image_upload

SECRECY_TAGS = ("", " {secret}", " {gm}")


def get_clearance(seat):
    return FOR_GMS if seat.is_gm else FOR_PLAYERS


def choose_secrecy(game, seat):
    return game.random.randint(FOR_TABLE, get_clearance(seat))


def choose_character(game):
    """Return a character, and a seat that may edit it."""
    character = game.choose_subject(Character)
    return character, game.choose_player(character, character.is_controlled_by)


def choose_players(game):
    players = [seat for seat in game.model.list_seats() if seat.role == "player"]
    return tuple(game.choose_subset(players))


def send_new_character(game, seat, secrecies=(), **fields):
    """A player's character is theirs. One that a GM makes for nobody is hidden."""
    players = choose_players(game) if seat.is_gm and game.draw_boolean(0.3) else ()
    answer = game.send_command(seat, players=[player.uid for player in players], **fields)
    players = players if seat.is_gm else (seat,)
    character = Character(uid=answer["uid"], players=players, is_hidden=not players)
    add_character(game, character, secrecies)


@register_rule("character.create", weight=0.4)
def create_character(game, seat=None):
    send_new_character(game, seat or game.choose_player(), name=game.create_marker("name"))


def build_chapter_text(game, seat):
    """Return the Markdown of a chapter with a truth per secrecy, and its markers' secrecies."""
    title = game.create_marker("chapter")
    lines, secrecies = [f"## {title}"], [(title, FOR_TABLE)]
    for secrecy in range(get_clearance(seat) + 1):
        wording = game.create_marker("wording")
        secrecies.append((wording, secrecy))
        lines.append(f"- {wording}{SECRECY_TAGS[secrecy]}")
        if game.draw_boolean(0.2):
            continuation = game.create_marker("second line")
            secrecies.append((continuation, secrecy))
            lines.append(f"  {continuation}")
        else:
            lines.append(f"  > {game.create_marker('note')}")
    return "\n".join(lines), secrecies


@register_rule("character.import", weight=0.6)
def import_sheet(game, seat=None):
    if seat or game.draw_boolean(0.4):
        seat = seat or game.choose_player()
        chapter_text, secrecies = build_chapter_text(game, seat)
        text = f"# {game.create_marker('name')}\n\n{chapter_text}"
        send_new_character(game, seat, secrecies, text=text)
        return
    character, seat = choose_character(game)
    chapter_text, secrecies = build_chapter_text(game, seat)
    current_text = game.fetch_html(seat, Request("sheet_export", (character.uid,)))
    fields = {"into": character.uid, "text": f"{current_text}\n{chapter_text}"}
    page = game.fetch_html(seat, Request("sheet_import", (), {"into": character.uid}))
    game.send_command(seat, seen=re.search(r'name="seen" value="(\w+)"', page)[1], **fields)
    track_sheet(game, character, secrecies, may_remove=True)


@register_rule("character.copy", weight=0.3)
def copy_character(game):
    original, seat = choose_character(game)
    answer = game.send_command(seat, character=original.uid)
    players = () if seat.is_gm else (seat,)
    copy = Character(uid=answer["uid"], players=players, is_hidden=seat.is_gm or original.is_hidden)
    secrecies = [
        (marker, part.secrecy)
        for part in original.list_parts()
        for marker in part.list_markers("wording")
    ]
    add_character(game, copy, secrecies)


@register_rule("character.assign")
def assign_character(game):
    character, seat = choose_character(game)
    players, is_shared = choose_players(game), game.draw_boolean(0.15)
    player_uids = [player.uid for player in players]
    game.send_command(seat, character=character.uid, players=player_uids, shared=is_shared)
    character.players, character.is_shared = players, is_shared
    if character.is_hidden:
        character.release_restored_sheet()
        character.set_hidden(not is_shared)
    track_sheet(game, character)


@register_rule("character.show", "character.hide", weight=1.3)
def toggle_character(game):
    character = game.choose_subject(Character, is_hidden=game.command == "character.show")
    game.send_command(game.gm, character=character.uid)
    character.set_hidden(not character.is_hidden)
    track_sheet(game, character)


@register_rule("character.retire", "character.bring_back", weight=0.2)
def toggle_retirement(game):
    character, seat = choose_character(game)
    game.send_command(seat, character=character.uid)


@register_rule("character.edit")
def edit_character(game):
    character, seat = choose_character(game)
    texts = game.create_markers("name", "voice")
    game.send_command(seat, character=character.uid, **texts)
    track_sheet(game, character.set_texts(**texts))


@register_rule("character.portrait", weight=0.3)
def set_portrait(game):
    character, seat = choose_character(game)
    game.send_command(seat, character=character.uid, picture=build_image_upload())
    game.create_image_marker(seat)
    track_sheet(game, character)


@register_rule("character.worldview", weight=0.3)
def set_worldview(game):
    character, seat = choose_character(game)
    prism = game.random.choice(["theism", "animism", "mysticism", "draconic"])
    game.send_command(seat, character=character.uid, prism=prism)
    track_sheet(game, character)
