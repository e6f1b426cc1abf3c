"""Rules for posts, corrections and sessions."""

from tests.confidentiality import storage
from tests.confidentiality.entities import (
    Character,
    Correction,
    Post,
    Resolution,
    Scene,
    Session,
)
from tests.confidentiality.game import NotApplicableError
from tests.confidentiality.html_forms import read_form_fields
from tests.confidentiality.labels import (
    GM_ONLY,
    NOBODY,
    SEATS_ONLY,
    build_label,
    intersect_labels,
)
from tests.confidentiality.markers import Entity, build_dialog_request
from tests.confidentiality.rules import register_rule
from tests.confidentiality.rules.resolutions import mark_open, require_open_capacity, track_balance
from tests.support.scenes import build_image_upload


def add_post(game, uid, seat, text, audience, scene):
    running_sessions = game.model.list_entities(Session, is_ended=False)
    post = Post(
        uid=uid,
        author=seat,
        audience=audience,
        source=scene,
        witnesses=tuple(game.model.list_seats(audience)),
        session=next(iter(running_sessions), None),
    )
    if scene:
        scene.has_play = True
    game.add_subject(post).set_texts(text=text)


def send_post(game, seat, text, **fields):
    """Send `text`, sometimes as a reply, with a mention or an image. Return its uid and images."""
    readable_posts = [
        post for post in game.model.list_entities(Post) if seat.is_in_label(post.get_label())
    ]
    if readable_posts and game.draw_boolean(0.4):
        fields["reply_to"] = game.choose_item(readable_posts).uid
    images = []
    if seat.can_play and not game.model.is_finished and game.draw_boolean(0.15):
        seat.seat_client.run_command("page.upload", picture=build_image_upload())
        images.append(game.create_image_marker(seat))
    mentioned_seat = game.random.choice(game.model.list_seats())
    mention = f" @{mentioned_seat.name}" if game.draw_boolean(0.4) else ""
    image_uids = [image.text for image in images]
    answer = game.send_command(seat, text=f"{text}{mention}", images=image_uids, **fields)
    return answer["uid"], images


def write_whisper(game):
    if len(game.model.list_seats()) < 2:
        raise NotApplicableError
    text = game.create_marker("text")
    seat, recipient = game.random.sample(game.model.list_seats(), 2)
    is_attempt = seat.role == "player" and game.draw_boolean()
    typed_text = f"I try to {text}" if is_attempt else text
    recipients, fields = [recipient], {"voice": "whisper", "to": recipient.uid}
    if recipient.is_gm and game.draw_boolean():
        recipients = [each for each in game.model.list_seats() if each.is_gm]
        typed_text, fields = f"/gm {typed_text}", {"voice": "aside"}
    uid, images = send_post(game, seat, typed_text, **fields)
    add_post(game, uid, seat, text, build_label(seat, *recipients), None)
    game.subject.set_markers("images", images)
    game.subject.is_whisper, game.subject.is_attempt = True, is_attempt


@register_rule("post.write", weight=5)
def write_post(game, voice=None):
    voice = voice or game.random.choice(["narration", "character", "attempt", "aside", "whisper"])
    if voice == "whisper":
        write_whisper(game)
        return
    text = game.create_marker("text")
    scene = game.choose_subject(Scene)
    speaker = None
    if voice in ("character", "attempt"):
        speaker = game.choose_item(game.model.list_entities(Character))
    seat = game.choose_player(scene, speaker and speaker.is_controlled_by)
    speaker_uid = speaker.uid if speaker else ""
    uid, images = send_post(game, seat, text, voice=voice, scene=scene.uid, character=speaker_uid)
    audience = scene.get_label()
    if voice == "aside":
        audience = intersect_labels(audience, SEATS_ONLY)
    add_post(game, uid, seat, text, audience, scene)
    game.subject.set_markers("images", images)
    game.subject.is_attempt = voice == "attempt"
    for marker in speaker.list_markers("name") if speaker else ():
        marker.add_quote(game.subject, game.model.list_seats(audience))


@register_rule("post.resolve", weight=2)
def resolve_attempt(game):
    """Only after a confirmation can the Intention or the character reach a new reader."""
    require_open_capacity(game)
    post = game.choose_subject(
        Post, lambda post: game.gm.is_in_label(post.get_label()), is_attempt=True
    )
    uid = game.send_command(game.gm, post=post.uid)["uid"]
    post.is_attempt = False
    scene_uid = storage.get_latest_value(game, "resolution.Resolution", "scene__uid", uid=uid)
    scene = next(iter(game.model.list_entities(Scene, uid=scene_uid)), None)
    resolution = game.add_subject(Resolution(uid=uid, parent=scene, audience=GM_ONLY))
    if storage.get_latest_value(game, "resolution.Resolution", "state", uid=uid) == "open":
        mark_open(resolution)
    character_uid = storage.get_latest_value(
        game, "resolution.Contribution", "character", resolution__uid=uid
    )
    characters = game.model.list_entities(Character, uid=character_uid)
    names = [marker for character in characters for marker in character.list_markers("name")]
    for seat in () if game.was_confirmed else game.model.list_seats(resolution.get_label()):
        assert seat.is_in_label(post.audience)
        assert all(game.model.is_allowed(name, seat) for name in names)
    track_balance(game, resolution)
    resolution.set_markers("intentions", post.list_markers("text"))
    for marker in post.list_markers("text"):
        marker.show_quote()


def choose_own_post(game):
    return game.choose_subject(Post, lambda post: post.author.is_seated)


@register_rule("post.edit", weight=0.7)
def edit_post(game):
    post, text = choose_own_post(game), game.create_marker("text")
    game.send_command(post.author, post=post.uid, text=text)
    post.set_texts(text=text).set_markers("images", [])
    post.is_attempt = False


@register_rule("post.retract", weight=0.4)
def retract_post(game):
    """Retracting erases the words for everyone."""
    post = choose_own_post(game)
    game.send_command(post.author, post=post.uid)
    post.is_removed = True
    for occurrence in post.list_occurrences():
        occurrence.entity = Entity(audience=NOBODY)


@register_rule("correction.add", weight=0.8)
def add_correction(game):
    post = game.choose_subject(Post, lambda post: game.gm.is_in_label(post.get_label()))
    text = game.create_marker("text")
    game.send_command(game.gm, entry=post.uid, text=text)
    uid = storage.get_latest_value(game, "archive.Correction")
    game.add_subject(Correction(uid=uid, parent=post)).set_texts(text=text)


@register_rule("correction.remove", weight=0.3)
def remove_correction(game):
    correction = game.choose_subject(Correction)
    game.send_command(game.gm, correction=correction.uid)
    correction.is_removed, correction.audience = True, NOBODY


def adopt_posts(game, session):
    """A session takes in everything played since the last one ended."""
    for post in game.model.entities_by_class[Post]:
        post.session = post.session or session


@register_rule("session.start", weight=3)
def start_session(game):
    if game.model.list_entities(Session, is_ended=False):
        raise NotApplicableError
    session = game.add_subject(Session(uid=game.send_command(game.gm)["uid"]))
    home = build_dialog_request("session", session=session.uid)
    session.backstage = game.model.add_entity(Entity(audience=GM_ONLY, home=home))
    adopt_posts(game, session)


def send_session_texts(game, session, draft="", /, **fields):
    texts, backstage = game.create_markers("title", "recap"), game.create_marker("backstage")
    fields |= {"session": session.uid, "title": texts["title"], "backstage": backstage}
    game.send_command(game.gm, **fields | {"recap": f"{draft}\n\n{texts['recap']}"})
    session.set_texts(**texts).backstage.set_texts(backstage=backstage)


@register_rule("session.end", weight=1.2)
def end_session(game):
    """Save the drafted recap, whose lines are quotes, with one typed line after it."""
    session = game.choose_subject(Session, is_ended=False)
    dialog_html = game.fetch_html(game.gm, build_dialog_request("session_end"))
    fields = read_form_fields(dialog_html, game.command)
    [draft] = fields.pop("recap")
    send_session_texts(game, session, draft, **fields)
    session.is_ended = True
    for marker in game.model.find_markers(draft):
        marker.show_quote()


@register_rule("session.edit", weight=0.4)
def edit_session(game):
    send_session_texts(game, game.choose_subject(Session))


@register_rule("session.resume")
def resume_session(game):
    """A resumed session must be published again."""
    latest_sessions = game.model.list_entities(Session)[-1:]
    session = game.choose_subject(Session, latest_sessions.__contains__, is_ended=True)
    game.send_command(game.gm, session=session.uid)
    session.is_ended = False
    adopt_posts(game, session)
    if session in game.model.published_entities:
        game.model.published_entities.remove(session)
