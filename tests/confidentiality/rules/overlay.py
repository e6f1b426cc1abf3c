"""Rules for the stream overlay's link."""

from tests.confidentiality import storage
from tests.confidentiality.game import NotApplicableError
from tests.confidentiality.rules import register_rule


@register_rule("overlay.open", weight=10)
def open_overlay(game):
    if game.model.overlay_token:
        raise NotApplicableError
    game.send_command(game.gm)
    game.model.overlay_token = storage.get_latest_value(game, "table.OverlayLink", "token")
    game.overlay_tokens.append(game.model.overlay_token)


@register_rule("overlay.close", weight=0.3)
def close_overlay(game):
    game.send_command(game.gm)
    game.model.overlay_token = ""
