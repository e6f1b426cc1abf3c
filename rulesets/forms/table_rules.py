"""The form of the table's rules, shared by the settings page and the `rules.set` command."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rulesets.choices import Ties, list_optional_worldviews
from rulesets.presentation.display_names import PRISM_TERMS


def _build_checkbox_field(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(required=False, label=label, help_text=help_text)


class TableRulesForm(forms.Form):
    worldviews = forms.MultipleChoiceField(
        choices=[(prism, PRISM_TERMS[prism].name) for prism in list_optional_worldviews()],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label=_("Worldviews in play"),
        help_text=_("A sheet whose Worldview is not in play is read as standard."),
    )
    influences = _build_checkbox_field(_("Influences"), _("The Moon, Illumination and Chaos."))
    ties = forms.ChoiceField(choices=Ties.choices, label=_("What a tie means"))
    dominance = _build_checkbox_field(
        _("Dominance"), _("A wide margin allows an Exploit and a Fiasco.")
    )
    fate_gauge = _build_checkbox_field(
        _("Fate Gauge"), _("The side with fewer Bets is owed the difference, to spend later.")
    )
    embodied_bets = _build_checkbox_field(
        _("Embodied Bets"), _("One Bet a side may add a sure Success.")
    )
    reveal_at_once = _build_checkbox_field(_("Reveal all the dice as soon as they are thrown"))
    real_dice = _build_checkbox_field(_("Dice may be thrown at home and typed in"))
    players_see_odds = _build_checkbox_field(_("Players may see the odds"))
    gm_writes_directly = _build_checkbox_field(
        _("The GM writes consequences on sheets directly"),
        _("Otherwise a character's player accepts or rewords each one."),
    )
    # Set by `data-autosend`. Only that rule is saved, so a concurrent change to another is kept.
    changed_field = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> dict[str, Any]:
        changed_name = self.cleaned_data.pop("changed_field", "")
        rules = self.cleaned_data.items()
        return {name: value for name, value in rules if changed_name in ("", name)}
