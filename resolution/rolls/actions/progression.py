"""Applies a decision to a stored roll and logs the newly visible steps."""

from collections.abc import Mapping
from dataclasses import asdict

from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError
from campaigns.event_types import EventPayload
from campaigns.fields import UidField
from campaigns.transactions import CommandContext
from campaigns.value_types import Quote
from resolution.bets.actions.event_logging import create_resolution_event, is_gm_acting_for_player
from resolution.bets.actions.guards import (
    get_contribution,
    get_unsettled_resolution,
    reject_on_rules_error,
)
from resolution.bets.forms import ResolutionForm
from resolution.choices import ConsequenceState
from resolution.data.resolutions import ResolutionData
from resolution.loaders.rolls import RollData, find_current_roll, list_rolls
from resolution.models import Consequence, Resolution, Roll
from resolution.rolls.actions.illumination import sync_illumination
from resolution.rolls.events import (
    ROLL_DECIDED,
    ROLL_DECLINED,
    ROLL_PATTERNED,
    ROLL_READ,
    ROLL_REREAD,
    ROLL_STATED,
    ROLL_STRUCK,
    ROLL_VOIDED,
    ActorParams,
    RevealedDice,
)
from rulesets import dice, engine
from rulesets.engine import steps
from sheets.loaders import get_characters

PlayerDecision = (
    engine.PlayEffectDecision
    | engine.DeclineDecision
    | engine.PlayPatternDecision
    | engine.PlaySuggestedDecision
)
LoggedStep = steps.Read | steps.Struck | steps.Declined | steps.PatternPlayed | steps.Stated


class RollForm(ResolutionForm):
    roll = UidField()


def get_roll_in_progress(
    context: CommandContext, resolution_uid: str, roll_uid: str
) -> tuple[ResolutionData, RollData]:
    resolution = get_unsettled_resolution(context, resolution_uid)
    current_roll = find_current_roll(context.snapshot, resolution)
    if not current_roll or current_roll.uid != roll_uid:
        raise CommandRejectedError(_("That roll is over."))
    return resolution, current_roll


def apply_roll_decision(
    context: CommandContext, resolution: ResolutionData, roll: RollData, decision: engine.Decision
) -> engine.RollView:
    """Return the public view of the updated `roll`, which the pages then find in the cache."""
    with reject_on_rules_error():
        state = engine.advance_roll(roll.state, decision, dice.throw_die).roll
    context.update_row(Roll, roll.uid, state=engine.serialize_roll(state))
    rolls = list_rolls(context.snapshot, resolution.pk)
    return next(each.public_view for each in rolls if each.uid == roll.uid)


def advance_stored_roll(
    context: CommandContext, resolution: ResolutionData, roll: RollData, decision: engine.Decision
) -> None:
    roll_view = apply_roll_decision(context, resolution, roll, decision)
    create_step_events(
        context,
        resolution,
        roll_view,
        len(roll.public_view.steps),
        _get_chooser_seat_uids(context, roll_view, decision),
        roll.typists,
    )
    if roll_view.verdict or roll_view.voided or roll.public_view.verdict:
        sync_illumination(context, resolution)


def discard_verdict_choices(context: CommandContext, resolution: ResolutionData) -> None:
    """Withdraw the unanswered proposals and reset the result forms."""
    proposals = Consequence.objects.filter(
        resolution=resolution.pk, state=ConsequenceState.PROPOSED
    )
    proposals.update(state=ConsequenceState.DECLINED)
    context.update_row(Resolution, resolution.uid, left_form="", right_form="")


def create_step_events(
    context: CommandContext,
    resolution: ResolutionData,
    roll_view: engine.RollView,
    start_index: int,
    choosers: Mapping[str, str],
    typists: Mapping[str, str],
) -> None:
    """Log the steps from `start_index`.

    `roll_view` must be the public view, so that no die leaks.
    """
    if roll_view.voided:
        voided_dice = [
            serialize_dice(contribution, _get_name_quote(context, resolution, contribution))
            for contribution in roll_view.contributions
            if contribution.dice
        ]
        create_resolution_event(context, resolution, ROLL_VOIDED(dice=voided_dice))
        return
    for step in roll_view.steps[start_index:]:
        if isinstance(step, steps.Judged):
            if not step.verdict.stated:
                _create_final_count_events(context, resolution, roll_view)
            frame = resolution.frame
            embodied = (False, False) if step.verdict.stated else roll_view.balance.embodied
            payload = ROLL_DECIDED(
                focus=frame.focus,
                outcomes=frame.outcomes,
                embodied=embodied,
                **asdict(step.verdict),
            )
            create_resolution_event(context, resolution, payload)
        elif isinstance(step, LoggedStep):
            actor = roll_view.get_contribution(step.key)
            seat_uid = (typists if isinstance(step, steps.Read) else choosers).get(step.key, "")
            character_uid, params = _describe_actor(context, resolution, actor, seat_uid)
            if step_payload := _build_step_payload(step, actor, params):
                create_resolution_event(context, resolution, step_payload, character=character_uid)


def _create_final_count_events(
    context: CommandContext, resolution: ResolutionData, roll_view: engine.RollView
) -> None:
    """Log each count that changed since the first reading, so that the log matches the verdict."""
    for contribution in roll_view.contributions:
        if not contribution.first or contribution.stated or contribution.successes is None:
            continue
        if contribution.successes != contribution.first.successes:
            character_uid, params = _describe_actor(context, resolution, contribution, "")
            payload = ROLL_REREAD(**params, successes=contribution.successes)
            create_resolution_event(context, resolution, payload, character=character_uid)


def serialize_dice(
    contribution: engine.ContributionView, name: Quote, *, first_reading: bool = False
) -> RevealedDice:
    """Return the dice for a log entry: current faces, or original faces if `first_reading`."""
    count = contribution.first if first_reading else contribution.count
    scoring = dict(count.scoring if count else ())
    face_values = (
        die.previous_faces[-1] if first_reading and die.absorbed else die.face
        for die in contribution.dice
    )
    faces = [(face, index in scoring) for index, face in enumerate(face_values)]
    return {
        "name": name,
        "side": contribution.side,
        "size": contribution.size,
        "faces": faces,
    }


def _build_step_payload(
    step: LoggedStep, actor: engine.ContributionView, params: ActorParams
) -> EventPayload | None:
    """Return None for a `step` that is not logged."""
    match step:
        case steps.Read(first=True) if actor.dice:
            faces = serialize_dice(actor, params["name"], first_reading=True)["faces"]
            return ROLL_READ(
                **params,
                size=actor.size,
                faces=faces,
                successes=step.count.successes,
                typed=actor.typed,
            )
        case steps.Struck():
            return ROLL_STRUCK(
                **params,
                used=step.used_faces[0],
                face=step.face,
                absorbed=step.absorbed,
                paired=len(step.used) > 1,
            )
        case steps.Declined():
            return ROLL_DECLINED(**params)
        case steps.PatternPlayed():
            return ROLL_PATTERNED(**params, pattern=step.pattern, wyrm=step.wyrm)
        case steps.Stated():
            return ROLL_STATED(**params, successes=step.successes, note=step.note)
    return None


def _get_chooser_seat_uids(
    context: CommandContext, roll_view: engine.RollView, decision: engine.Decision
) -> dict[str, str]:
    """Map contribution uids to the deciding seat's uid. Automatic steps have no entry."""
    if not isinstance(decision, PlayerDecision):
        return {}
    keys = (
        contribution.key
        for contribution in roll_view.contributions
        if decision.key in ("", contribution.key)
    )
    return dict.fromkeys(keys, context.viewer.seat_uid)


def _get_name_quote(
    context: CommandContext, resolution: ResolutionData, contribution: engine.ContributionView
) -> Quote:
    """The steps being logged belong to the latest roll."""
    return list_rolls(context.snapshot, resolution.pk)[-1].get_name_quote(contribution)


def _describe_actor(
    context: CommandContext,
    resolution: ResolutionData,
    actor: engine.ContributionView,
    seat_uid: str,
) -> tuple[str, ActorParams]:
    """Return the uid of the character of `actor`, empty if it is hidden, and the event params."""
    contribution = get_contribution(context, resolution, actor.key)
    character = get_characters(context.snapshot).get(contribution.character)
    params = ActorParams(name=_get_name_quote(context, resolution, actor), side=actor.side)
    if not character or character.hidden:
        return "", params
    params["stood_in"] = is_gm_acting_for_player(context, seat_uid, character.uid)
    return character.uid, params
