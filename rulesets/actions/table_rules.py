"""Commands for a campaign's rule settings: presets, individual settings and the Fate Gauge."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from campaigns.commands import GM, CommandResult, register_command
from campaigns.models.campaign import MAX_GAME_KEY_LENGTH
from campaigns.selectors import get_campaign
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from campaigns.vocabulary import Vocabulary
from rulesets.events import RULES_CHOSEN, RULES_GAUGE_CORRECTED, RULES_RESTORED
from rulesets.forms.table_rules import TableRulesForm
from rulesets.models import TableRules
from rulesets.packs.shipped import get_preset_vocabulary, get_presets
from rulesets.selectors.table_rules import get_table_rules

MAX_FATE_DICE_COUNT = 999


class RulesPresetForm(forms.Form):
    game = forms.ChoiceField(choices=[(key, key) for key in get_presets()], label=_("Game"))


@register_command("rules.preset", RulesPresetForm, by=GM)
def apply_rules_preset(context: CommandContext, game: str) -> CommandResult | None:
    campaign = get_campaign(context.snapshot)
    if game == campaign.game:
        return None
    preset = get_presets()[game]
    values = preset.rules.get_stated_values()
    undo_fields = {name: getattr(get_table_rules(context.snapshot), name) for name in values}
    undo_fields["game"] = campaign.game
    undo_fields["vocabulary"] = campaign.vocabulary.model_dump_json(exclude_defaults=True)
    set_game_rules(context, game, preset.vocabulary, **values)
    context.create_event(RULES_CHOSEN(game=game), audience=TABLE)
    notice = gettext("The preset is applied.")
    return CommandResult(notice=notice, undo=("rules.restore", undo_fields))


class RestoreRulesForm(forms.Form):
    """The values that a preset overwrites. `game` is empty if no pack was applied."""

    game = forms.SlugField(max_length=MAX_GAME_KEY_LENGTH, required=False, label=_("Game"))
    vocabulary = forms.JSONField(required=False, label=_("Vocabulary"))
    worldviews = TableRulesForm.base_fields["worldviews"]
    influences = TableRulesForm.base_fields["influences"]
    ties = TableRulesForm.base_fields["ties"]
    dominance = TableRulesForm.base_fields["dominance"]

    def clean_vocabulary(self) -> Vocabulary:
        if "vocabulary" not in self.data:
            return get_preset_vocabulary(self.cleaned_data.get("game", ""))
        try:
            return Vocabulary.model_validate(self.cleaned_data["vocabulary"] or {})
        except ValidationError as error:
            raise forms.ValidationError(
                self.fields["vocabulary"].error_messages["invalid"]
            ) from error


@register_command("rules.restore", RestoreRulesForm, by=GM)
def restore_game_rules(
    context: CommandContext, game: str, vocabulary: Vocabulary, **field_values: Any
) -> None:
    set_game_rules(context, game, vocabulary, **field_values)
    context.create_event(RULES_RESTORED(), audience=TABLE)


def set_game_rules(
    context: CommandContext, game: str, vocabulary: Vocabulary, **field_values: Any
) -> None:
    context.update_campaign(game=game, vocabulary=vocabulary.serialize_terms())
    _update_table_rules(context, **field_values)


@register_command("rules.set", TableRulesForm, by=GM)
def set_table_rules(context: CommandContext, **field_values: Any) -> None:
    _update_table_rules(context, **field_values)


class FateGaugeForm(forms.Form):
    left = forms.IntegerField(
        min_value=0, max_value=MAX_FATE_DICE_COUNT, label=_("For the first outcome")
    )
    right = forms.IntegerField(
        min_value=0, max_value=MAX_FATE_DICE_COUNT, label=_("For the second outcome")
    )


@register_command("rules.correct_gauge", FateGaugeForm, by=GM)
def correct_fate_gauge(context: CommandContext, left: int, right: int) -> None:
    """Store the difference `left - right`, since dice on opposite sides cancel."""
    gauge = left - right
    _update_table_rules(context, gauge=gauge)
    event = RULES_GAUGE_CORRECTED(left=max(0, gauge), right=max(0, -gauge))
    context.create_event(event, audience=TABLE)


def adjust_fate_gauge(context: CommandContext, delta: int) -> None:
    if delta:
        _update_table_rules(context, gauge=get_table_rules(context.snapshot).gauge + delta)


def _update_table_rules(context: CommandContext, **field_values: Any) -> None:
    TableRules.objects.update_or_create(campaign_id=context.snapshot.pk, defaults=field_values)
