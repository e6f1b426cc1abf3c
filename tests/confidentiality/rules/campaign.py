"""Rules for the campaign, its seats, its settings and its public link."""

from django.contrib.auth import SESSION_KEY
from django.urls import reverse

from accounts.models import User
from tests.confidentiality import storage
from tests.confidentiality.entities import PUBLICATION_KINDS, Post, Prism, SafetyLimit, Session
from tests.confidentiality.game import NotApplicableError
from tests.confidentiality.labels import (
    DISCORD,
    GM_ONLY,
    PUBLIC,
    SEATS,
    SEATS_ONLY,
    Reader,
    build_label,
)
from tests.confidentiality.markers import Entity, Request, build_dialog_request
from tests.confidentiality.rules import register_rule
from tests.support.seat_requests import create_guest_seat, request_seat
from tests.support.users import DownloadingClient, SeatClient

# Steps that are not commands.
JOIN_LATE = "(join late)"
REPLACE_HOLDER = "(give a seat a new holder)"
RESTORE_CAMPAIGN = "(restore the campaign)"

# The test allows this origin. No outbox worker runs, so nothing is sent to it.
WEBHOOK_ORIGIN = "https://chat.invalid"


def get_singleton(game, name, **fields):
    if name not in game.singletons:
        game.singletons[name] = game.model.add_entity(Entity(**fields))
    game.subject = game.singletons[name]
    return game.subject


@register_rule("campaign.rename", weight=0.3)
def rename_campaign(game):
    name = game.create_marker("name")
    name.is_campaign_name = True
    game.send_command(game.gm, name=name)
    get_singleton(game, "campaign", home=Request("people")).set_texts(name=name)


@register_rule("campaign.starting_chapters", weight=0.3)
def set_starting_chapters(game):
    titles = game.create_marker("titles")
    game.send_command(game.gm, titles=titles)
    home = build_dialog_request("starting-chapters")
    entity = get_singleton(game, "starting chapters", audience=GM_ONLY, home=home)
    entity.set_texts(titles=titles)


@register_rule("campaign.finish", weight=0.2)
def finish_campaign(game):
    game.send_command(game.gm)
    game.model.is_finished = True


@register_rule("campaign.reopen", weight=400)
def reopen_campaign(game):
    if not game.model.is_finished:
        raise NotApplicableError
    game.send_command(game.gm)
    game.model.is_finished = False


@register_rule("campaign.delete", weight=0.15)
def delete_campaign(game):
    game.send_command(game.gm)
    game.model.is_deleted = True
    game.model.is_link_open = False


@register_rule(RESTORE_CAMPAIGN, weight=0)
def restore_campaign(game):
    game.history.append(f"{game.gm.name}: {RESTORE_CAMPAIGN}")
    game.gm.seat_client.client.post(reverse("restore_campaign", args=[game.campaign.uid]))
    game.model.is_deleted = False
    game.model.overlay_token = ""


@register_rule(JOIN_LATE, weight=1.5)
def join_late(game):
    if len(game.model.seats) > len(game.campaign.members):
        raise NotApplicableError
    role = game.random.choice(["player", "player", "spectator"])
    game.history.append(f"Lea ({role}): {JOIN_LATE}")
    seat_client = SeatClient("Lea").join_campaign(game.campaign.uid, role)
    game.model.seats.append(Reader("Lea", role, seat_client, is_seated=True))


def choose_other_seat(game):
    return game.choose_item(seat for seat in game.model.list_seats() if seat is not game.gm)


@register_rule(REPLACE_HOLDER, weight=0.6)
def replace_seat_holder(game):
    """A new device takes a guest's seat by a GM's link, and reads none of its earlier whispers."""
    seat = game.choose_item(seat for seat in game.model.list_seats() if not seat.is_gm)
    if game.model.is_finished:
        raise NotApplicableError
    game.history.append(f"{seat.name} ({seat.role}): {REPLACE_HOLDER}")
    seat_client = seat.seat_client
    User.objects.filter(pk=seat_client.user.pk).update(is_guest=True)
    link_url = game.gm.seat_client.run_command("seat.link", seat=seat.uid).dialog.url
    seat_client.client = DownloadingClient(headers={"accept-language": seat_client.language})
    assert seat_client.client.post(link_url).status_code == 302
    seat_client.user = User.objects.get(pk=seat_client.client.session[SESSION_KEY])
    # The other rules need an account: a guest cannot become the only GM.
    User.objects.filter(pk=seat_client.user.pk).update(is_guest=False)
    for whisper in game.model.entities_by_class[Post]:
        if whisper.is_whisper and seat.is_in_label(whisper.audience):
            whisper.audience = frozenset(term - {seat} for term in whisper.audience)
            game.subject = whisper


@register_rule("seat.rename", weight=0.4)
def rename_seat(game):
    seat, name = game.random.choice(game.model.list_seats()), game.create_marker("name")
    game.send_command(seat, seat=seat.uid, name=name)
    # Discord names the seats that the table waits on. The public pages name none.
    audience = build_label(SEATS, DISCORD)
    get_singleton(game, seat.uid, audience=audience).set_texts(name=name)


@register_rule("seat.set_role", weight=0.8)
def set_seat_role(game):
    seat = choose_other_seat(game)
    role = game.random.choice(["gm", "spectator"]) if seat.role == "player" else "player"
    game.send_command(game.gm, seat=seat.uid, role=role)
    seat.role = role


@register_rule("seat.pass_gm", weight=0.3)
def pass_gm_role(game):
    gm, seat = game.gm, choose_other_seat(game)
    game.send_command(gm, seat=seat.uid)
    gm.role, seat.role = "player", "gm"


@register_rule("seat.remove", weight=0.3)
def remove_seat(game):
    seat = choose_other_seat(game)
    game.send_command(game.gm, seat=seat.uid)
    seat.is_seated = False


@register_rule("seat.leave", weight=0.3)
def leave_campaign(game):
    seat = choose_other_seat(game)
    game.send_command(seat)
    seat.is_seated = False


@register_rule("seat.restore", weight=12)
def restore_seat(game):
    seat = game.choose_item(seat for seat in game.model.seats if not seat.is_seated)
    game.send_command(game.gm, seat=seat.uid)
    seat.is_seated = True


@register_rule("seat.link", "seat.link_device", "seat.sign_out", weight=0.2)
def manage_guest_seat(game):
    """Use a new guest, who is not a viewer: these commands apply only to a guest's seat."""
    guest = create_guest_seat(game.campaign.uid, f"Guest {len(game.history)}", "spectator")
    if game.command == "seat.link_device":
        game.send_command(Reader(guest.name, "spectator", guest, is_seated=True))
    else:
        game.send_command(game.gm, seat=guest.seat_uid)


@register_rule("seat.admit", "seat.decline", weight=0.2)
def answer_seat_request(game):
    """Use a new guest, who is not a viewer: `REPLACE_HOLDER` models the effect on whispers."""
    if game.model.is_finished:
        raise NotApplicableError
    guest = create_guest_seat(game.campaign.uid, f"Guest {len(game.history)}", "spectator")
    invite = game.gm.seat_client.run_command("invite.create")
    game.send_command(game.gm, request=request_seat(invite.dialog.url, guest.name).uid)
    game.gm.seat_client.run_command("invite.revoke", invite=invite.uid)


@register_rule("invite.create", weight=0.4)
@register_rule("safety.pause", "safety.resume", "discord.remove", weight=0.2)
def send_without_fields(game):
    game.send_command(game.gm)


@register_rule("invite.revoke", weight=2)
def revoke_invite(game):
    game.send_command(game.gm, invite=game.choose_item(storage.list_uids(game, "campaigns.Invite")))


@register_rule("discord.save", weight=0.8)
def save_webhook(game):
    address = f"{WEBHOOK_ORIGIN}/hook"
    game.send_command(game.gm, address=address, results=True, scenes=True, waits=True)


@register_rule("notifications.choose", weight=0.4)
def choose_notification_level(game, seat=None, level=None):
    level = level or game.random.choice(["everything", "everything", "concerns", "nothing"])
    game.send_command(seat or game.random.choice(game.model.list_seats()), level=level)


@register_rule("safety.add", weight=0.3)
def add_safety_limit(game):
    limit, topic = game.random.choice(["lines", "veils"]), game.create_marker("topic")
    game.send_command(game.random.choice(game.model.list_seats()), limit=limit, topic=topic)
    game.add_subject(SafetyLimit(audience=SEATS_ONLY, limit=limit)).set_texts(topic=topic)


@register_rule("safety.remove", weight=1)
def remove_safety_limit(game):
    entity = game.choose_subject(SafetyLimit)
    game.send_command(game.gm, limit=entity.limit, topic=entity.list_markers("topic")[0])
    entity.is_removed = True


@register_rule("rules.preset", weight=0.2)
def apply_preset(game):
    game.send_command(game.gm, game="glorantha")


@register_rule("rules.restore", weight=0.2)
def restore_table_rules(game):
    worldviews = ["mysticism", "draconic"]
    game.send_command(game.gm, ties="escalate", worldviews=worldviews, influences=True)


@register_rule("rules.set", weight=0.6)
def set_table_rules(game):
    options = ("dominance", "reveal_at_once", "players_see_odds", "gm_writes_directly")
    fields = {name: game.draw_boolean(0.25) for name in options}
    fields |= dict.fromkeys(("influences", "fate_gauge", "embodied_bets", "real_dice"), True)
    worldviews = ["theism", "animism", "logic", "mysticism", "draconic"]
    game.send_command(game.gm, ties="escalate", worldviews=worldviews, **fields)


@register_rule("rules.correct_gauge", weight=0.2)
def correct_gauge(game):
    game.send_command(game.gm, left=game.random.randrange(3), right=game.random.randrange(3))


@register_rule("prism.save", weight=0.5)
def save_prism(game):
    name = game.create_marker("name")
    answer = game.send_command(game.gm, name=name, size=8, score_7=1, score_8=2)
    game.add_subject(Prism(uid=answer["uid"], audience=SEATS_ONLY)).set_texts(name=name)


@register_rule("prism.remove", "prism.restore", weight=1.5)
def toggle_prism(game):
    prism = game.choose_subject(Prism, is_removed=game.command == "prism.restore")
    game.send_command(game.gm, prism=prism.uid)
    prism.is_removed = not prism.is_removed


def is_publishable(entity):
    if isinstance(entity, Session):
        return entity.is_ended
    return PUBLIC.is_in_label(entity.get_label())


@register_rule("publishing.choose")
def publish_item(game):
    entity_class = game.random.choice(list(PUBLICATION_KINDS))
    entity, is_chosen = game.choose_subject(entity_class, is_publishable), game.draw_boolean(0.8)
    kind = PUBLICATION_KINDS[entity_class]
    game.send_command(game.gm, kind=kind, subject=entity.uid, chosen=is_chosen)
    others = [other for other in game.model.published_entities if other is not entity]
    game.model.published_entities = [*others, entity] if is_chosen else others


@register_rule("publishing.choose_all", weight=1.5)
def publish_all_items(game, entity_class=None):
    entity_class = entity_class or game.random.choice([Session, *PUBLICATION_KINDS])
    is_chosen = game.is_seeding or game.draw_boolean(0.9)
    game.send_command(game.gm, kind=PUBLICATION_KINDS[entity_class], chosen=is_chosen)
    published = [each for each in game.model.published_entities if type(each) is not entity_class]
    if is_chosen:
        published += filter(is_publishable, game.model.list_entities(entity_class))
    game.model.published_entities = published


@register_rule("publishing.open", weight=10)
def open_public_link(game):
    if game.model.is_link_open:
        raise NotApplicableError
    game.send_command(game.gm)
    game.model.is_link_open = True
    game.public_tokens.append(storage.get_latest_value(game, "archive.PublicLink", "token"))


@register_rule("publishing.close", weight=0.2)
def close_public_link(game):
    game.send_command(game.gm)
    game.model.is_link_open = False
