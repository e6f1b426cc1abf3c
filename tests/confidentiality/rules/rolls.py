"""Rules for rolls, verdicts and consequences. Their tokens come from the GM's table."""

import re

from resolution.data.rolls import VisibleRoll
from rulesets import engine
from tests.confidentiality import storage
from tests.confidentiality.entities import (
    FOR_TABLE,
    Bet,
    Character,
    Contribution,
    Proposal,
    Resolution,
    SceneTruth,
)
from tests.confidentiality.html_forms import list_offers
from tests.confidentiality.markers import Entity
from tests.confidentiality.rules import register_rule, resolutions, send_undo
from tests.confidentiality.rules.posts import add_post
from tests.confidentiality.rules.resolutions import create_quoted_markers, track_balance
from tests.confidentiality.rules.scenes import find_live_scenes
from tests.confidentiality.sheet_tracking import mark_part_removed, track_sheet


def choose_open_resolution(game, *phases):
    return game.choose_subject(Resolution, lambda each: each.phase in phases, state="open")


def send_roll_command(game, resolution, /, **fields):
    """Send the command, then read the phase that the roll has reached."""
    roll_uid = storage.get_latest_value(game, "resolution.Roll", resolution__uid=resolution.uid)
    game.send_command(game.gm, **{"resolution": resolution.uid, "roll": roll_uid or "", **fields})
    track_roll_phase(game, resolution)


def track_roll_phase(game, resolution):
    track_balance(game, resolution)
    resolution.table_html = game.fetch_html(game.gm, resolution.get_home())
    if list_offers(resolution.table_html, "resolution.settle"):
        resolution.phase = "decided"
    elif list_offers(resolution.table_html, "roll.void"):
        resolution.phase = "rolling"
    else:
        resolution.phase = "betting"


def choose_offering_resolution(game):
    """Return a resolution whose table offered the step's command after its last roll command."""
    return game.choose_subject(
        Resolution, lambda each: f'"{game.command}?' in each.table_html, state="open"
    )


def send_offered_command(game, resolution):
    page_html = game.fetch_html(game.gm, resolution.get_home())
    fields = game.choose_item(list_offers(page_html, game.command))
    if game.command == "roll.type" and "instead" not in fields:
        # The prompt's text gives the number of dice, unless it is one.
        prompt = re.search(r'-faces" data-say="\D*(\d+) D\d', page_html)
        fields["faces"] = " ".join(game.random.choices("123456", k=int(prompt[1]) if prompt else 1))
    send_roll_command(game, resolution, **fields)


@register_rule("roll.throw", weight=4)
def throw_dice(game):
    resolution = game.choose_subject(
        Resolution,
        lambda each: len(game.model.list_entities(Bet, parent=each)) > 1,
        state="open",
        phase="betting",
    )
    send_offered_command(game, resolution)
    # A roll stores its Bets and names, even if they change after it is voided or escalated.
    record = game.model.add_entity(Entity(parent=resolution))
    for entity_class in (Bet, Contribution):
        for part in game.model.list_entities(entity_class, parent=resolution):
            resolution.rolled_quotes += part.quotes
            for marker in part.quotes:
                marker.add_quote(record)
            record.set_markers(part.uid, [each.marker for each in part.list_occurrences()])


@register_rule("roll.reveal", weight=12)
def reveal_roll(game):
    send_roll_command(game, choose_offering_resolution(game))


@register_rule("roll.type", "roll.play", "roll.pattern", "roll.suggested", weight=25)
@register_rule("roll.finish", weight=4)
def answer_prompt(game):
    send_offered_command(game, choose_offering_resolution(game))


@register_rule("roll.void", weight=0.6)
def void_roll(game):
    send_roll_command(game, choose_open_resolution(game, "rolling", "decided"))


@register_rule("roll.stand_down", weight=3)
def cancel_escalation(game):
    resolution = choose_offering_resolution(game)
    send_roll_command(game, resolution)
    uids = storage.list_uids(game, "resolution.Bet", resolution__uid=resolution.uid)
    bets = game.model.list_entities(Bet, parent=resolution)
    resolution.cancelled_bets = [bet for bet in bets if bet.uid not in uids]
    for bet in resolution.cancelled_bets:
        resolutions.mark_part_removed(bet)


@register_rule("roll.resume", weight=10)
def resume_escalation(game):
    resolution, _fields = send_undo(game)
    for bet in resolution.cancelled_bets:
        bet.is_removed = False
        bet.release_restored_texts()
    track_roll_phase(game, resolution)


@register_rule("roll.correct", weight=6)
def correct_dice(game):
    resolution = game.choose_subject(
        Resolution, lambda each: '"dice-correction?' in each.table_html, state="open"
    )
    roll_uid = storage.get_latest_value(game, "resolution.Roll", resolution__uid=resolution.uid)
    state = storage.get_latest_value(game, "resolution.Roll", "state", uid=roll_uid)
    throw = game.choose_item(step for step in state["steps"] if step.get("typed"))
    roll_view = engine.build_roll_view(engine.deserialize_roll(state), [throw["key"]])
    send_roll_command(
        game,
        resolution,
        contribution=throw["key"],
        seen=VisibleRoll(roll_uid, roll_view).compute_dice_token(throw["key"]),
        faces=" ".join(game.random.choices("1234", k=len(throw["faces"]))),
    )


@register_rule("roll.state_successes", "roll.state_verdict", weight=1.5)
def state_result(game):
    resolution = choose_open_resolution(game, "rolling")
    contribution = game.choose_item(game.model.list_entities(Contribution, parent=resolution))
    texts = create_quoted_markers(game, "note")
    # Without a winner the verdict is a tie, which can be escalated.
    fields = {
        "contribution": contribution.uid,
        "successes": 2,
        "winner": game.random.choice(["", 0]),
    }
    send_roll_command(game, resolution, **fields, **texts)
    game.model.add_entity(Entity(parent=resolution)).set_texts(**texts)


@register_rule("roll.escalate", weight=15)
def escalate_roll(game):
    resolution = choose_offering_resolution(game)
    texts = create_quoted_markers(game, "left_wording", "right_wording")
    send_roll_command(game, resolution, left=True, right=True, **texts)
    uids = storage.list_uids(game, "resolution.Bet", resolution__uid=resolution.uid)
    for uid, wording in zip(uids[-2:], texts.values(), strict=True):
        game.add_subject(Bet(uid=uid, parent=resolution, author=game.gm)).set_texts(wording=wording)


@register_rule("roll.quick", weight=0.4)
def roll_quickly(game):
    scene = game.subject = game.choose_item(find_live_scenes(game))
    game.send_command(game.choose_player(scene), scene=scene.uid, left=3, right=2)
    scene.has_play = True


@register_rule("resolution.narrate")
def narrate_resolution(game):
    resolution, text = game.choose_subject(Resolution, phase="decided"), game.create_marker("text")
    seat = game.choose_player(resolution)
    game.send_command(seat, resolution=resolution.uid, text=text)
    uid = storage.get_latest_value(game, "campaigns.Event", text=text.text)
    add_post(game, uid, seat, text, resolution.get_label(), resolution.parent)


@register_rule("bet.mark", weight=0.5)
def mark_bet(game):
    bet = game.choose_subject(Bet, lambda bet: bet.parent.phase == "decided")
    game.send_command(
        game.choose_player(bet), resolution=bet.parent.uid, bet=bet.uid, mattered=True
    )


@register_rule("resolution.set_form", weight=2)
def set_result_form(game):
    resolution = choose_open_resolution(game, "decided")
    # Each verdict allows other forms. All allow the empty one, which means the default.
    form = game.random.choice(["", "", "yes", "no"])
    game.send_command(game.gm, resolution=resolution.uid, left_form=form)


@register_rule("resolution.settle", weight=6)
def settle_resolution(game):
    resolution = choose_open_resolution(game, "decided")
    game.send_command(game.gm, resolution=resolution.uid)
    resolutions.mark_closed(resolution, "settled")


@register_rule("consequence.write", weight=4)
def write_consequence(game):
    resolution = game.choose_subject(Resolution, phase="decided")
    change = game.random.choice(["add", "add", "transform", "transform", "remove"])
    fields = {"resolution": resolution.uid, "change": change}
    texts = {} if change == "remove" else create_quoted_markers(game, "wording")
    if game.draw_boolean(0.7):
        write_on_sheet(game, resolution, fields, texts)
    else:
        write_on_scene_or_world(game, resolution, fields, texts)


def write_on_scene_or_world(game, resolution, fields, texts):
    scene = game.random.choice([resolution.parent, None])
    fields["place"] = "scene" if scene else "world"
    if fields["change"] == "add":
        game.send_command(game.gm, **fields, **texts)
        uid = storage.get_latest_value(game, "resolution.SceneTruth")
        truth = game.add_subject(SceneTruth(uid=uid, parent=scene))
    else:
        truth = game.choose_subject(SceneTruth, parent=scene)
        game.send_command(game.gm, truth=truth.uid, **fields, **texts)
        truth.list_markers("wording")[0].show_quote()
    truth.announced_labels.add(truth.get_label())
    truth.set_texts(**texts).is_removed = fields["change"] == "remove"


def write_on_sheet(game, resolution, fields, texts):
    character = game.choose_subject(Character)
    seat = game.choose_player(resolution, character.is_controlled_by)
    if fields["change"] == "add":
        target = character
        texts |= create_quoted_markers(game, "chapter")
    else:
        truths = [part for part in character.list_parts() if part.is_truth]
        target = game.choose_item(each for each in truths if seat.is_in_label(each.get_label()))
        fields["truth"] = target.uid
    uid = game.send_command(seat, place="sheet", character=character.uid, **fields, **texts)["uid"]
    proposal = Proposal(
        uid=uid, parent=resolution, character=character, target=target, change=fields["change"]
    )
    game.model.add_entity(proposal).set_texts(**texts)
    quote_target(proposal)
    if storage.get_latest_value(game, "resolution.Consequence", "state", uid=uid) == "written":
        apply_proposal(game, proposal)


def quote_target(proposal):
    for marker in proposal.character.list_markers("name") + proposal.target.list_markers("wording"):
        marker.add_quote(proposal.parent)


def apply_proposal(game, proposal):
    """From now on the consequence only quotes the sheet, which decides who reads its wordings."""
    quote_target(proposal)
    proposal.is_removed = True
    markers = [occurrence.marker for occurrence in proposal.list_occurrences()]
    for occurrence in proposal.list_occurrences():
        occurrence.marker.occurrences.remove(occurrence)
        occurrence.marker.add_quote(proposal.parent)
    if proposal.change == "remove":
        mark_part_removed(proposal.target)
    track_sheet(game, proposal.character, [(marker, FOR_TABLE) for marker in markers])
    game.subject = proposal.character


def choose_proposal(game):
    uids = storage.list_uids(game, "resolution.Consequence", state="proposed")
    proposal = game.choose_subject(Proposal, lambda proposal: proposal.uid in uids)
    return proposal, game.choose_player(None, proposal.character.is_controlled_by)


@register_rule("consequence.accept", weight=4)
def accept_proposal(game):
    proposal, seat = choose_proposal(game)
    is_reworded = proposal.change != "remove" and game.draw_boolean()
    texts = create_quoted_markers(game, "wording") if is_reworded else {}
    game.send_command(seat, consequence=proposal.uid, **texts)
    apply_proposal(game, proposal.set_texts(**texts))


@register_rule("consequence.decline", weight=2)
def decline_proposal(game):
    proposal, seat = choose_proposal(game)
    game.send_command(seat, consequence=proposal.uid)
    proposal.is_removed = True
