"""Rules for away seats, nudges, the next session's date and Discord user ids. None takes text."""

from tests.commands.attendance import build_date_fields
from tests.confidentiality.rules import register_rule

FIRST_DISCORD_USER_ID = 10**17


@register_rule("seat.set_away", weight=0.4)
def set_seat_away(game):
    seat = game.choose_item(seat for seat in game.model.list_seats() if seat.role == "player")
    game.send_command(seat, seat=seat.uid, is_away=game.draw_boolean(0.3))


@register_rule("seat.nudge", weight=1)
def nudge_seat(game):
    game.send_command(game.gm, seat=game.choose_item(game.model.list_seats()).uid)


@register_rule("session.schedule", weight=0.4)
def schedule_session(game):
    game.send_command(game.gm, **build_date_fields(days=game.random.randint(1, 30)))


@register_rule("session.cancel", weight=0.1)
def cancel_session(game):
    game.send_command(game.gm)


@register_rule("session.answer", weight=0.3)
def answer_session_date(game):
    seat = game.choose_item(game.model.list_seats())
    game.send_command(seat, answer=game.random.choice(["yes", "no"]))


@register_rule("discord.set_user", weight=0.4)
def set_discord_user(game, seat=None):
    user_id = str(FIRST_DISCORD_USER_ID + len(game.history))
    if not seat:
        seat = game.choose_item(game.model.list_seats())
        user_id = game.random.choice([user_id, user_id, ""])
    game.send_command(seat, user_id=user_id)
    seat.discord_user_id = user_id
