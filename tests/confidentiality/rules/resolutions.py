"""Rules for framing a resolution, and for its Bets and contributions."""

from tests.confidentiality import storage
from tests.confidentiality.entities import (
    FOR_TABLE,
    Bet,
    CastMember,
    Character,
    Contribution,
    Resolution,
    Scene,
    SceneTruth,
    SheetPart,
)
from tests.confidentiality.game import NotApplicableError
from tests.confidentiality.html_forms import list_offers
from tests.confidentiality.labels import GM_ONLY, TABLE
from tests.confidentiality.rules import register_rule, send_undo
from tests.confidentiality.rules.scenes import find_live_scenes, mark_scene_open
from tests.confidentiality.sheet_tracking import set_part_secrecy, track_sheet

FRAME_FIELDS = ("focus", "left_outcome", "right_outcome", "stakes", "intentions", "frame_factors")
MAX_OPEN_COUNT = 3
NO_SCENE_PROBABILITY = 0.15


def is_taking_bets(resolution):
    return resolution.state in ("prepared", "open") and resolution.phase == "betting"


def choose_part(game, entity_class):
    """Return a Bet or a contribution that can still change, and the fields that name it."""
    part = game.choose_subject(entity_class, lambda part: is_taking_bets(part.parent))
    return part, {"resolution": part.parent.uid, entity_class.__name__.lower(): part.uid}


def create_quoted_markers(game, *field_names):
    """Return markers for a resolution's own texts, which its events quote."""
    markers = game.create_markers(*field_names)
    for marker in markers.values():
        marker.show_quote()
    return markers


def show_quotes(game, part):
    for marker in part.quotes:
        marker.add_quote(part, game.model.list_seats(part.get_label()))
        marker.seated_when_quoted.update(game.model.list_seats())


def track_balance(game, resolution):
    """Follow the contributions and the Bets that the product creates and deletes by itself."""
    rows = storage.query_rows(game, "resolution.Contribution", resolution__uid=resolution.uid)
    character_uids = dict(rows.values_list("uid", "character"))
    for contribution in game.model.list_entities(Contribution, parent=resolution):
        if character_uids.pop(contribution.uid, None) is None:
            mark_part_removed(contribution)
    for uid, character_uid in character_uids.items():
        contribution = game.model.add_entity(Contribution(uid=uid, parent=resolution))
        if character_uid:
            [contribution.character] = game.model.list_entities(Character, uid=character_uid)
            contribution.quotes = contribution.character.list_markers("name")
            show_quotes(game, contribution)
    bets = storage.query_rows(game, "resolution.Bet", resolution__uid=resolution.uid)
    uids_with_bets = set(bets.filter(set_aside=False).values_list("contribution__uid", flat=True))
    for contribution in game.model.list_entities(Contribution, parent=resolution):
        contribution.has_retained_bet = contribution.uid in uids_with_bets
        # An event may quote the character's present name to those who can read it.
        for marker in contribution.character.list_markers("name") if contribution.character else ():
            marker.add_quote(contribution)


def track_joined_characters(game):
    """A character joins an open resolution by itself if its player has Bets without a character."""
    for resolution in game.model.list_entities(Resolution, state="open"):
        uids = storage.list_uids(game, "resolution.Contribution", resolution__uid=resolution.uid)
        contributions = game.model.list_entities(Contribution, parent=resolution)
        if set(uids) - {contribution.uid for contribution in contributions}:
            track_balance(game, resolution)


def mark_part_removed(part):
    part.is_removed = True
    for occurrence in part.list_occurrences():
        occurrence.is_historical = True


def reveal_source(game, bet):
    """Betting reveals a truth, except one that would then be read outside a limited scene."""
    source, resolution = bet.source, bet.parent
    if source is None or source.is_removed or resolution.state != "open":
        return
    is_table_wide = resolution.get_label() == TABLE
    if isinstance(source, SceneTruth):
        if is_table_wide or source.parent:
            source.reveal_truth()
    elif is_table_wide:
        track_sheet(game, source.parent, set_part_secrecy(source, FOR_TABLE))


def mark_open(resolution):
    resolution.state, resolution.audience = "open", TABLE
    if resolution.parent:
        resolution.parent.has_play = True


def mark_closed(resolution, state):
    resolution.state, resolution.audience = state, resolution.get_label()


def require_open_capacity(game):
    if len(game.model.list_entities(Resolution, state="open")) >= MAX_OPEN_COUNT:
        raise NotApplicableError


@register_rule("resolution.start", weight=4)
def start_resolution(game, scene=None, is_prepared=None):
    is_prepared = game.draw_boolean(0.15) if is_prepared is None else is_prepared
    if is_prepared:
        scene = scene or game.choose_subject(Scene)
    else:
        require_open_capacity(game)
        if scene is None and not game.draw_boolean(NO_SCENE_PROBABILITY):
            scene = game.choose_item(find_live_scenes(game))
    texts = create_quoted_markers(game, *FRAME_FIELDS)
    scene_uid = scene.uid if scene else ""
    answer = game.send_command(game.gm, scene=scene_uid, prepared=is_prepared, **texts)
    resolution = game.add_subject(Resolution(uid=answer["uid"], parent=scene, audience=GM_ONLY))
    resolution.set_texts(**texts)
    if not is_prepared:
        mark_open(resolution)


@register_rule("resolution.open", weight=1.5)
def open_resolution(game):
    resolution = game.choose_subject(Resolution, state="prepared")
    game.send_command(game.gm, resolution=resolution.uid, with_scene=True)
    mark_scene_open(game, resolution.parent)
    mark_open(resolution)
    for contribution in game.model.list_entities(Contribution, parent=resolution):
        # A contribution opens with its character's current name.
        if contribution.character:
            contribution.quotes = contribution.character.list_markers("name")
            show_quotes(game, contribution)
    for bet in game.model.list_entities(Bet, parent=resolution):
        # A Bet opens in its truth's present wording, unless it was given its own.
        if bet.quotes and not bet.source.is_removed:
            bet.quotes = bet.source.list_markers("wording")
        for marker in bet.quotes:
            marker.add_quote(bet)
        reveal_source(game, bet)


@register_rule("resolution.frame")
def frame_resolution(game):
    resolution = game.choose_subject(Resolution, is_taking_bets)
    texts = create_quoted_markers(game, *game.random.sample(FRAME_FIELDS, 2))
    game.send_command(game.gm, resolution=resolution.uid, **texts)
    resolution.set_texts(**texts)


@register_rule("resolution.drop", weight=0.6)
def drop_resolution(game):
    resolution = game.choose_subject(Resolution, is_taking_bets)
    game.send_command(game.gm, resolution=resolution.uid)
    mark_closed(resolution, "discarded" if resolution.state == "prepared" else "dropped")


@register_rule("resolution.reopen")
def reopen_resolution(game):
    resolution = game.choose_subject(
        Resolution, lambda each: each.state not in ("prepared", "open")
    )
    game.send_command(game.gm, resolution=resolution.uid)
    if resolution.state == "discarded":
        resolution.state = "prepared"
    else:
        mark_open(resolution)


@register_rule("resolution.ready", weight=0.4)
def mark_ready(game):
    resolution = game.choose_subject(Resolution, is_taking_bets)
    game.send_command(game.choose_player(resolution), resolution=resolution.uid, ready=True)


def choose_source(game, resolution, seat):
    """Return a truth that `seat` can bet, preferably a secret one, and the fields that name it."""
    truths = [
        *game.model.list_entities(SceneTruth, parent=None, is_frame_factor=False),
        *game.model.list_entities(SceneTruth, parent=resolution.parent, is_frame_factor=False),
        *game.model.list_entities(SheetPart, is_truth=True),
    ]
    truths = [truth for truth in truths if seat.is_in_label(truth.get_label())]
    secrets = [truth for truth in truths if truth.get_label() != TABLE]
    if not truths:
        raise NotApplicableError
    source = game.random.choice(secrets if secrets and game.draw_boolean(0.6) else truths)
    sheet_uid = source.parent.uid if isinstance(source, SheetPart) else ""
    return source, {"truth": source.uid, "sheet": sheet_uid}


@register_rule("bet.add", weight=9)
def add_bet(game, resolution=None, side=None):
    resolution = resolution or game.choose_subject(Resolution, is_taking_bets)
    seat = game.choose_player(resolution)
    side = game.random.randrange(2) if side is None else side
    if game.draw_boolean(0.15):
        paste_bet_list(game, resolution, seat, side)
        return
    if game.draw_boolean(0.7):
        source, fields = choose_source(game, resolution, seat)
    else:
        source, fields = None, create_quoted_markers(game, "wording")
    answer = game.send_command(seat, resolution=resolution.uid, side=side, **fields)
    bet = game.add_subject(Bet(uid=answer["uid"], parent=resolution, author=seat, source=source))
    if source:
        bet.quotes = source.list_markers("wording")
    else:
        bet.set_texts(**fields)
    show_quotes(game, bet)
    reveal_source(game, bet)
    track_balance(game, resolution)


def paste_bet_list(game, resolution, seat, side):
    """A line may equal a truth. It keeps the lineage only if it is no secret, and reveals none."""
    source, _fields = choose_source(game, resolution, seat)
    lines = [[game.create_marker("wording")], source.list_markers("wording")]
    wording = "\n".join(f"- {' '.join(map(str, markers))}" for markers in lines)
    game.send_command(seat, resolution=resolution.uid, side=side, wording=wording)
    rows = list(storage.query_rows(game, "resolution.Bet", resolution__uid=resolution.uid))
    for row, markers in zip(rows[-len(lines) :], lines, strict=True):
        bet = game.add_subject(Bet(uid=row.uid, parent=resolution, author=seat))
        if row.truth:
            bet.source, bet.quotes = get_public_truth(game, row.sheet, row.truth), markers
            show_quotes(game, bet)
        else:
            bet.set_markers("wording", markers)
            for marker in markers:
                marker.show_quote()
    track_balance(game, resolution)


def get_public_truth(game, sheet_uid, truth_uid):
    if sheet_uid:
        [character] = game.model.list_entities(Character, uid=sheet_uid)
        truth = character.parts_by_id[truth_uid]
    else:
        [truth] = game.model.list_entities(SceneTruth, uid=truth_uid)
    audience = truth.get_label() if sheet_uid else truth.audience
    assert audience == TABLE, f"A pasted line was linked to the secret truth {truth_uid}."
    return truth


def choose_bet_editor(game, bet):
    return game.choose_player(bet, lambda seat: seat.is_gm or seat is bet.author)


@register_rule("bet.reword")
def reword_bet(game):
    bet, fields = choose_part(game, Bet)
    texts = create_quoted_markers(game, "wording")
    game.send_command(choose_bet_editor(game, bet), **fields, **texts)
    bet.set_texts(**texts).quotes = []
    bet.seated_when_reworded = tuple(game.model.list_seats())


@register_rule("bet.move", weight=0.7)
def move_bet(game):
    bet, fields = choose_part(game, Bet)
    game.send_command(choose_bet_editor(game, bet), **fields)
    track_balance(game, bet.parent)


@register_rule("bet.withdraw")
def withdraw_bet(game):
    bet, fields = choose_part(game, Bet)
    game.send_command(choose_bet_editor(game, bet), **fields)
    mark_part_removed(bet)
    track_balance(game, bet.parent)


@register_rule("bet.restore", weight=10)
def restore_bet(game):
    bet, _fields = send_undo(game)
    tracked_uids = [each.uid for each in game.model.list_entities(Bet, parent=bet.parent)]
    uids = storage.list_uids(game, "resolution.Bet", resolution__uid=bet.parent.uid)
    [bet.uid] = set(uids) - set(tracked_uids)
    bet.is_removed = False
    bet.release_restored_texts()
    show_quotes(game, bet)
    # Its event names the bettor, which may have left the resolution.
    bettor_uid = storage.query_rows(game, "resolution.Bet", uid=bet.uid).get().character
    for character in game.model.list_entities(Character, uid=bettor_uid):
        for marker in character.list_markers("name"):
            marker.add_quote(bet)
    track_balance(game, bet.parent)


@register_rule("bet.set_aside", "bet.embody", weight=0.5)
def flag_bet(game):
    bet, fields = choose_part(game, Bet)
    game.send_command(game.gm, set_aside=game.draw_boolean(), embodied=True, **fields)
    track_balance(game, bet.parent)


@register_rule("contribution.bring", weight=2)
def bring_character(game):
    resolution = game.choose_subject(Resolution, is_taking_bets)
    if game.model.list_entities(CastMember, parent=resolution.parent) and game.draw_boolean(0.3):
        # The button beside a cast member adds to the resolution on screen.
        offers = list_offers(game.fetch_html(game.gm, resolution.get_home()), game.command)
        game.send_command(game.gm, **game.choose_item(offers))
    else:
        character = game.choose_item(game.model.list_entities(Character))
        seat = game.choose_player(resolution, character.is_controlled_by)
        game.send_command(seat, resolution=resolution.uid, character=character.uid)
    track_balance(game, resolution)


@register_rule("contribution.add")
def add_obstacle(game, resolution=None, side=None):
    resolution = resolution or game.choose_subject(Resolution, is_taking_bets)
    side = game.random.randrange(2) if side is None else side
    texts = create_quoted_markers(game, "name")
    answer = game.send_command(game.gm, resolution=resolution.uid, side=side, **texts)
    game.add_subject(Contribution(uid=answer["uid"], parent=resolution)).set_texts(**texts)


@register_rule("contribution.back", "contribution.remove", weight=0.5)
def move_contribution(game):
    contribution, fields = choose_part(game, Contribution)
    game.send_command(game.gm, side=game.random.randrange(2), **fields)
    track_balance(game, contribution.parent)


@register_rule("contribution.restore", weight=10)
def restore_contribution(game):
    contribution, _fields = send_undo(game)
    contribution.is_removed = False
    contribution.release_restored_texts()
    track_balance(game, contribution.parent)


@register_rule("contribution.set_up", weight=4)
def set_up_contribution(game, contribution=None, prism=None):
    """Choose readings that stop the roll for a choice, or for typed dice."""
    contribution = contribution or choose_part(game, Contribution)[0]
    fields = {"resolution": contribution.parent.uid, "contribution": contribution.uid}
    texts = create_quoted_markers(game, "intention")
    prism = prism or game.random.choice(["mysticism", "standard", "draconic"])
    source = "typed" if game.draw_boolean(0.15) else "server"
    game.send_command(game.gm, prism=prism, source=source, unnamed_dice=10, **fields, **texts)
    contribution.set_texts(**texts)
    track_balance(game, contribution.parent)
