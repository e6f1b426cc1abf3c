"""Commands that roll dice or a random table, ask the oracle, and keep a result as a truth."""

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_found
from campaigns.commands import GM, PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.event_types import EventPayload
from campaigns.fields import SingleLineField, UidField
from campaigns.labels import includes_audience
from campaigns.models import Event
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE, build_audience
from chat.components.oracles import build_result_dialog
from chat.events import DICE_DRAWN, DICE_ORACLE, DICE_ROLLED, KEEPABLE_KINDS, ThrownDieParams
from chat.selectors.voices import Voice, compute_post_scope
from resolution.bets.actions.guards import reject_on_rules_error
from resolution.choices import ResultForm
from resolution.scenes.actions.truths import create_scene_truths
from resolution.selectors.scene_truths import list_visible_scene_truths
from resolution.selectors.scenes import get_scene
from rulesets import dice
from rulesets.oracles import notation, yes_no
from rulesets.oracles.table_references import roll_table
from rulesets.selectors.random_tables import find_random_table, list_random_tables

MAX_TEXT_LENGTH = 300


class RollScopeForm(forms.Form):
    scene = UidField(required=False)
    # If true, only the author and the GMs read the result.
    secret = forms.BooleanField(required=False)


class RollDiceForm(RollScopeForm):
    text = SingleLineField(MAX_TEXT_LENGTH, label=gettext_lazy("Dice, or a random table"))
    # Set on a page that does not show the story.
    show = forms.BooleanField(required=False)


class AskOracleForm(RollScopeForm):
    question = SingleLineField(MAX_TEXT_LENGTH, required=False, label=gettext_lazy("Question"))
    chance = forms.IntegerField(label=gettext_lazy("Chance of a Yes"))


class KeepResultForm(forms.Form):
    entry = UidField()


@register_command("dice.roll", RollDiceForm, by=PLAYERS, rate="post")
def roll_dice(
    context: CommandContext, text: str, scene: str, secret: bool, show: bool = False
) -> CommandResult:
    """`text` is the name of a random table, or dice notation with an optional label."""
    with reject_on_rules_error():
        if table := find_random_table(context, text):
            payload = _draw_from_table(context, table.name, secret)
        else:
            payload = _roll_notation(text, secret)
    event = _create_result_event(context, payload, scene)
    dialog = build_result_dialog(context, event.uid, payload, text, secret) if show else None
    return CommandResult(uid=event.uid, dialog=dialog)


@register_command("oracle.ask", AskOracleForm, by=PLAYERS, rate="post")
def ask_oracle(
    context: CommandContext, question: str, chance: int, scene: str, secret: bool
) -> CommandResult:
    if not yes_no.MIN_CHANCE <= chance <= yes_no.MAX_CHANCE:
        message = _("The chance of a Yes is from %(least)d to %(most)d percent.")
        params = {"least": yes_no.MIN_CHANCE, "most": yes_no.MAX_CHANCE}
        raise CommandRejectedError(message % params, field="chance")
    face = dice.throw_die(notation.PERCENTILE_SIDE_COUNT)
    answer = yes_no.compute_answer(chance, face)
    payload = DICE_ORACLE(question=question, chance=chance, face=face, answer=answer, secret=secret)
    return CommandResult(uid=_create_result_event(context, payload, scene).uid)


@register_command("oracle.keep", KeepResultForm, by=GM)
def keep_result(context: CommandContext, entry: str) -> CommandResult:
    """Add the result to its scene, or to the world. It gets no new reader."""
    events = context.query_visible(Event).filter(uid=entry, kind__in=KEEPABLE_KINDS)
    event = require_found(events.first())
    wording = _format_truth(event)
    if any(truth.wording == wording for truth in list_visible_scene_truths(context, event.scene)):
        return CommandResult(notice=_("“%(truth)s” is already a truth.") % {"truth": wording})
    scope_audience = get_scene(context, event.scene).audience if event.scene else TABLE
    is_hidden = event.params["secret"] or not includes_audience(event.audience, scope_audience)
    [truth] = create_scene_truths(
        context, event.scene, [wording], audience=GMS if is_hidden else TABLE
    )
    notice = _("“%(truth)s” is now a hidden truth.") if is_hidden else _("“%(truth)s” is now true.")
    return CommandResult(
        uid=truth.uid,
        notice=notice % {"truth": wording},
        undo=("scene_truth.remove", {"truth": truth.uid}),
    )


def _roll_notation(text: str, secret: bool) -> EventPayload:
    if not (parsed := notation.parse_labeled_expression(text)):
        message = _(
            "Give dice as in “2d8+1”, the name of a random table or, after “/roll”, the dice for "
            "and against, as in “/roll 3 2”."
        )
        raise CommandRejectedError(message, field="text")
    expression, label = parsed
    result = notation.roll_expression(expression, dice.throw_die)
    return DICE_ROLLED(
        notation=expression.format_notation(),
        label=label,
        thrown=[
            ThrownDieParams(face=die.face, is_subtracted=die.sign < 0, is_kept=die.is_kept)
            for die in result.dice
        ],
        modifier=expression.modifier,
        total=result.total,
        secret=secret,
    )


def _draw_from_table(context: CommandContext, name: str, secret: bool) -> EventPayload:
    """Follow only the tables that the author can read. A hidden one makes the result secret."""
    tables = list_random_tables(context)
    result = roll_table(name, {table.name: table.parsed for table in tables}, dice.throw_die)
    is_from_hidden_table = any(table.hidden for table in tables if table.name in result.table_names)
    return DICE_DRAWN(name=name, result=result.text, secret=secret or is_from_hidden_table)


def _create_result_event(context: CommandContext, payload: EventPayload, scene_uid: str) -> Event:
    scope = compute_post_scope(context, Voice.ASIDE, scene_uid, ())
    audience = scope.audience
    if payload.params["secret"]:
        viewer = context.viewer
        audience = GMS if viewer.is_gm else build_audience(GMS, viewer.seat_uid)
    return context.create_event(payload, audience=audience, scene=scope.scene_uid)


def _format_truth(event: Event) -> str:
    if event.kind == DICE_DRAWN.kind:
        return str(event.params["result"])
    answer = ResultForm(event.params["answer"]).label
    return f"{event.params['question'][:MAX_TEXT_LENGTH]} — {answer}".removeprefix(" — ")
