"""Commands that answer a roll's prompts: physical dice, effects and patterns."""

from dataclasses import replace

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import GM, PLAYERS, CommandRejectedError, register_command
from campaigns.fields import SingleLineField, UidField, VersionTokenField
from campaigns.transactions import CommandContext
from resolution.bets.actions.guards import get_contribution, require_character_control
from resolution.data.resolutions import ResolutionData
from resolution.loaders.rolls import RollData
from resolution.models import Roll
from resolution.rolls.actions.progression import RollForm, advance_stored_roll, get_roll_in_progress
from rulesets import engine


class PromptAnswerForm(RollForm):
    contribution = UidField()
    seen = VersionTokenField()


def _build_die_field() -> forms.CharField:
    return forms.CharField(max_length=20, required=False)


class EnterDiceForm(PromptAnswerForm):
    faces = SingleLineField(400, required=False, label=gettext_lazy("Dice"))
    die = _build_die_field()
    instead = forms.ChoiceField(
        choices=[(value, value) for value in ("keep", "throw")], required=False
    )


@register_command("roll.type", EnterDiceForm, by=PLAYERS)
def enter_dice(
    context: CommandContext, faces: str, die: str, instead: str, **answer_fields: str
) -> None:
    resolution_data, roll, key = _validate_prompt_answer(context, **answer_fields)
    decisions: dict[str, engine.Decision] = {
        "": engine.TypeDiceDecision(key, faces, die),
        "keep": engine.KeepOnesDecision(key),
        "throw": engine.AutoThrowDecision(key),
    }
    typists = dict(roll.typists)
    typists.pop(key, None)
    # Server-thrown dice stay unrevealed, even to the seat that requested the throw.
    if instead != "throw":
        typists[key] = context.viewer.seat_uid
    context.update_row(Roll, roll.uid, typists=typists)
    advance_stored_roll(
        context, resolution_data, replace(roll, typists=typists), decisions[instead]
    )


class PlayEffectForm(PromptAnswerForm):
    # If empty, the effect is declined.
    target = _build_die_field()
    die = _build_die_field()


@register_command("roll.play", PlayEffectForm, by=PLAYERS)
def play_effect(context: CommandContext, target: str, die: str, **answer_fields: str) -> None:
    resolution_data, roll, key = _validate_prompt_answer(context, **answer_fields)
    decision = (
        engine.PlayEffectDecision(key, target, die) if target else engine.DeclineDecision(key)
    )
    advance_stored_roll(context, resolution_data, roll, decision)


class PlayPatternForm(PromptAnswerForm):
    pattern = forms.CharField(max_length=20)
    wyrm = forms.BooleanField(required=False)


@register_command("roll.pattern", PlayPatternForm, by=PLAYERS)
def play_pattern(context: CommandContext, pattern: str, wyrm: bool, **answer_fields: str) -> None:
    resolution_data, roll, key = _validate_prompt_answer(context, **answer_fields)
    advance_stored_roll(
        context, resolution_data, roll, engine.PlayPatternDecision(key, pattern, wyrm)
    )


@register_command("roll.suggested", PromptAnswerForm, by=PLAYERS)
def play_suggested_choice(context: CommandContext, **answer_fields: str) -> None:
    resolution_data, roll, key = _validate_prompt_answer(context, **answer_fields)
    advance_stored_roll(context, resolution_data, roll, engine.PlaySuggestedDecision(key))


@register_command("roll.finish", RollForm, by=GM)
def finish_roll(context: CommandContext, resolution: str, roll: str) -> None:
    """Apply the suggested choice to every remaining prompt."""
    resolution_data, roll_data = get_roll_in_progress(context, resolution, roll)
    advance_stored_roll(context, resolution_data, roll_data, engine.PlaySuggestedDecision())


def _validate_prompt_answer(
    context: CommandContext, resolution: str, roll: str, contribution: str, seen: str
) -> tuple[ResolutionData, RollData, str]:
    """Accept only a prompt in the sender's own view, so that no error discloses a hidden die."""
    resolution_data, current_roll = get_roll_in_progress(context, resolution, roll)
    contribution_data = get_contribution(context, resolution_data, contribution)
    require_character_control(context, contribution_data.character)
    valid_tokens = (
        current_roll.compute_prompt_token(prompt, context.viewer)
        for prompt in current_roll.get_view(context.viewer).prompts
        if prompt.key == contribution
    )
    if seen not in valid_tokens:
        raise CommandRejectedError(_("The roll has moved on. Look at the dice again."))
    return resolution_data, current_roll, contribution
