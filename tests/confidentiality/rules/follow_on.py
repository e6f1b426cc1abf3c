"""Rules for a resolution that follows on from another, and for its repeated Bets."""

from tests.confidentiality import storage
from tests.confidentiality.entities import Bet, Character, Contribution, Resolution, Scene
from tests.confidentiality.html_forms import list_offers
from tests.confidentiality.rules import register_rule, resolutions


@register_rule("resolution.follow_on", weight=4)
def start_follow_on_resolution(game):
    resolutions.require_open_capacity(game)
    previous = game.choose_subject(Resolution, phase="decided")
    uid = game.send_command(game.gm, resolution=previous.uid)["uid"]
    if previous.state == "open":
        resolutions.mark_closed(previous, "settled")
    scene_uid = storage.query_rows(game, "resolution.Resolution", uid=uid).values_list("scene__uid")
    scene = next(iter(game.model.list_entities(Scene, uid=scene_uid.get()[0])), None)
    resolution = game.add_subject(Resolution(uid=uid, parent=scene, previous=previous))
    resolutions.mark_open(resolution)
    rows = storage.query_rows(game, "resolution.Contribution", resolution__uid=uid)
    for contribution_uid, character_uid, name in rows.values_list("uid", "character", "name"):
        contribution = game.model.add_entity(Contribution(uid=contribution_uid, parent=resolution))
        markers = game.model.find_markers(name)
        if character_uid:
            [contribution.character] = game.model.list_entities(Character, uid=character_uid)
            contribution.quotes = markers
            track_copied_quotes(game, contribution)
        else:
            contribution.set_markers("name", markers)


def track_copied_quotes(game, part):
    """A copy gives its text to no seat that could not already read it."""
    for marker in part.quotes:
        seats = game.model.list_seats(part.get_label())
        marker.add_quote(part, [seat for seat in seats if game.model.is_allowed(marker, seat)])


@register_rule("bet.repeat", weight=8)
def repeat_bet(game):
    resolution = game.choose_subject(
        Resolution, lambda each: each.previous and resolutions.is_taking_bets(each)
    )
    seat = game.choose_player(resolution)
    offers = list_offers(game.fetch_html(seat, resolution.get_home()), game.command)
    # The table shows an outsider another resolution, with offers of its own.
    fields = game.choose_item(
        offer for offer in offers if "bet" in offer and offer["resolution"] == [resolution.uid]
    )
    [original] = game.model.list_entities(Bet, uid=fields["bet"][0])
    known_uids = storage.list_uids(game, "resolution.Bet", resolution__uid=resolution.uid)
    game.send_command(seat, **fields)
    uids = storage.list_uids(game, "resolution.Bet", resolution__uid=resolution.uid)
    [uid] = set(uids) - set(known_uids)
    bet = Bet(uid=uid, parent=resolution, author=seat, source=original.source)
    game.add_subject(bet).copy_texts(original)
    bet.quotes = original.quotes
    track_copied_quotes(game, bet)
    resolutions.track_balance(game, resolution)
