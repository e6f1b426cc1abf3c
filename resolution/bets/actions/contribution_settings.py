"""The command that configures how a contribution is thrown and read."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.commands import PLAYERS, CommandRejectedError, register_command
from campaigns.edits import Edit, EditForm
from campaigns.fields import PartialUpdateForm, SingleLineField
from campaigns.transactions import CommandContext
from resolution.bets.actions.contribution_memory import (
    get_remembered_fields,
    has_remembered_settings,
)
from resolution.bets.actions.event_logging import create_resolution_event, is_gm_acting_for_player
from resolution.bets.actions.guards import (
    get_contribution,
    get_unrolled_resolution,
    reject_on_rules_error,
    require_character_control,
    validate_balance_limits,
)
from resolution.bets.events import CONTRIBUTION_INTENDED
from resolution.bets.forms import ContributionForm
from resolution.data.balance import READING_FIELDS, ContributionData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.balance import get_balance
from resolution.loaders.readings import get_viewpoints
from resolution.models import Contribution
from resolution.selectors.rolls import count_paid_fate_dice
from rulesets import engine
from rulesets.selectors.prisms import list_enabled_prisms
from rulesets.selectors.table_rules import get_table_rules

GM_ONLY_FIELDS = {"name", "unnamed_dice", *READING_FIELDS}
# Form fields stored as columns, with their defaults. The other fields are stored in `override`.
COLUMN_DEFAULTS = {
    "name": "",
    "intention": "",
    "source": "server",
    "unnamed_dice": 0,
    "fate_dice": 0,
}


def _build_choice_field(*values: str) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values], required=False)


def _build_integer_field(
    label: Any, min_value: int = 0, max_value: int = engine.MAX_DICE_COUNT
) -> forms.IntegerField:
    return forms.IntegerField(min_value=min_value, max_value=max_value, required=False, label=label)


class ReadingForm(forms.Form):
    # An empty reading field falls back to the sheet or the scene.
    prism = SingleLineField(20, required=False, label=gettext_lazy("Prism"))
    mode = _build_choice_field(*engine.MODES)
    scale = _build_integer_field(gettext_lazy("Heroic scale"), 1, engine.get_max_scale("mirror"))
    moon = _build_choice_field("none", "full", "dark")
    illuminated = _build_choice_field("yes", "no")


class ConfigureContributionForm(ContributionForm, ReadingForm, PartialUpdateForm, EditForm):
    intention = SingleLineField(500, required=False, label=gettext_lazy("Intention"))
    source = _build_choice_field("server", "typed", "stated")
    fate_dice = _build_integer_field(gettext_lazy("Fate dice"))
    keep_ones = forms.BooleanField(required=False)
    still_center = forms.BooleanField(required=False)
    invoke_chaos = forms.BooleanField(required=False)

    name = SingleLineField(120, required=False, label=gettext_lazy("Name"))
    unnamed_dice = _build_integer_field(gettext_lazy("Unnamed dice"))


@register_command("contribution.set_up", ConfigureContributionForm, by=PLAYERS)
def configure_contribution(
    context: CommandContext, resolution: str, contribution: str, edit: Edit, **field_values: Any
) -> None:
    resolution_data = get_unrolled_resolution(context, resolution)
    contribution_data = get_contribution(context, resolution_data, contribution)
    require_character_control(context, contribution_data.character)
    validate_contribution_settings(context, field_values)
    displayed_name = get_viewpoints(context.snapshot, resolution)[contribution].name
    current_texts = {"name": displayed_name, "intention": contribution_data.intention}
    submitted_texts = {
        name: field_values.pop(name) for name in current_texts if name in field_values
    }
    field_values |= edit.merge_changes(current_texts, submitted_texts)
    columns = {
        name: field_values[name] or COLUMN_DEFAULTS[name]
        for name in field_values.keys() & COLUMN_DEFAULTS
    }
    if "name" in columns:
        # The new name is typed text.
        columns["quotes"] = []
        recalled_reading = _recall_reading(
            context, resolution_data, contribution_data, field_values["name"]
        )
        field_values = recalled_reading | field_values
    override = {
        key: value
        for key, value in {**contribution_data.override, **field_values}.items()
        if value and key not in COLUMN_DEFAULTS
    }
    context.update_row(Contribution, contribution, override=override, **columns)
    validate_balance_limits(context, resolution_data)
    if field_values.get("fate_dice"):
        compute_fate_gauge_change(context, resolution_data)
    if intention := field_values.get("intention"):
        name = get_viewpoints(context.snapshot, resolution)[contribution].name_quote
        stood_in = is_gm_acting_for_player(
            context, context.viewer.seat_uid, contribution_data.character
        )
        payload = CONTRIBUTION_INTENDED(name=name, intention=intention, stood_in=stood_in)
        create_resolution_event(context, resolution_data, payload)


def _recall_reading(
    context: CommandContext, resolution: ResolutionData, contribution: ContributionData, name: str
) -> dict[str, Any]:
    """Return the last reading of the obstacle `name`, if `contribution` has none of its own."""
    if not name or contribution.character or contribution.name:
        return {}
    if contribution.override and not has_remembered_settings(context, resolution, contribution):
        return {}
    fields = get_remembered_fields(context, resolution, contribution.side, obstacle=True, name=name)
    return dict.fromkeys(READING_FIELDS) | fields["override"] if fields["override"] else {}


def validate_contribution_settings(context: CommandContext, field_values: dict[str, Any]) -> None:
    source = field_values.get("source")
    requires_gm = source == "stated" or not GM_ONLY_FIELDS.isdisjoint(field_values)
    if requires_gm and not context.viewer.is_gm:
        raise CommandRejectedError(_("Only the GM can do that."))
    if source == "typed" and not get_table_rules(context.snapshot).real_dice:
        raise CommandRejectedError(_("This campaign does not allow typed dice."), field="source")
    prism = field_values.get("prism")
    if prism and prism not in list_enabled_prisms(context.snapshot):
        raise CommandRejectedError(_("That Prism is not in play in this campaign."), field="prism")


def compute_fate_gauge_change(context: CommandContext, resolution: ResolutionData) -> int:
    """Return the gauge change that rolling would cause. Reject Fate dice that exceed the gauge."""
    balance = get_balance(context.snapshot, resolution.uid)
    table_rules = get_table_rules(context.snapshot)
    paid_counts = count_paid_fate_dice(context.snapshot, resolution)
    left, right = (
        max(0, balance.count_fate_dice(side) - paid_counts[side]) for side in engine.SIDES
    )
    if not table_rules.fate_gauge:
        if left or right:
            raise CommandRejectedError(
                _("This campaign plays without the Fate Gauge. Take the Fate dice off.")
            )
        return 0
    retained_counts = (
        balance.count_retained_bets(engine.LEFT),
        balance.count_retained_bets(engine.RIGHT),
    )
    if balance.standalone_side is not None:
        # There is no opposing side for the gauge to compensate.
        retained_counts = (0, 0)
    with reject_on_rules_error():
        return engine.compute_fate_change(
            table_rules.gauge, retained_counts, (left, right), resolution.round > 1
        )
