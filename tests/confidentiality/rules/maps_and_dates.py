"""Rules for map pins and in-world dates. A pin has no text, so its uid is its marker."""

from tests.confidentiality.entities import Character, MapPage, Page, Pin, Scene, Session, WorldDate
from tests.confidentiality.rules import register_rule
from tests.confidentiality.rules.journal import build_page_audience, choose_readers
from tests.support.scenes import build_image_upload


def create_map_page(game):
    seat = game.choose_player()
    readers = "table" if game.is_seeding else choose_readers(game, seat)
    command, game.command = game.command, "page.upload"
    game.send_command(seat, picture=build_image_upload())
    image = game.create_image_marker(seat)
    game.command = "page.create"
    answer = game.send_command(seat, title="Map", text=f"![](image:{image})", readers=readers)
    game.command = command
    page = MapPage(uid=answer["uid"], audience=build_page_audience(readers, seat))
    return game.model.add_entity(page).set_texts(image=image)


@register_rule("pin.add")
def add_pin(game, target=None):
    target_class = game.random.choice([Page, Scene, Character])
    target = target or game.choose_item(game.model.list_entities(target_class))
    pages = game.model.list_entities(MapPage)
    page = game.choose_item(pages) if pages and game.draw_boolean(0.8) else create_map_page(game)
    pin = Pin(parent=page, target=target)
    fields = {"page": page.uid, "image": page.image_uid, "target": target.uid, "x": 1, "y": 2}
    pin.uid = game.send_command(game.choose_player(pin), **fields)["uid"]
    game.add_subject(pin).set_texts(uid=game.model.create_uid_marker(pin.uid, "uid of a pin"))


@register_rule("pin.move", "pin.remove", weight=0.3)
def change_pin(game):
    pin = game.choose_subject(Pin)
    game.send_command(game.choose_player(pin), page=pin.parent.uid, pin=pin.uid, x=3, y=4)
    pin.is_removed = game.command == "pin.remove"


@register_rule("page.set_date", "session.set_date", weight=0.5)
def set_date(game, subject=None):
    is_page = game.command == "page.set_date"
    subject = subject or game.choose_item(game.model.list_entities(Page if is_page else Session))
    text = game.create_marker("text")
    if is_page:
        game.send_command(game.choose_player(subject), page=subject.uid, text=text)
    else:
        game.send_command(game.gm, session=subject.uid, text=text)
    dates = game.model.list_entities(WorldDate, parent=subject)
    game.subject = dates[0] if dates else game.add_subject(WorldDate(parent=subject))
    game.subject.set_texts(text=text)
