"""Forms that parse the two sides of a roll from a query string."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rulesets import engine
from rulesets.presentation import display_names

SIDE_PREFIXES = "lr"


def list_reading_variants(prism: str) -> dict[str, engine.Reading]:
    """Return each mode and scale of `prism`, keyed by its code in the query string."""
    readings = {prism: engine.Reading(prism)}
    if prism != "standard":
        readings[f"{prism}-weakened"] = engine.Reading(prism, "weakened")
        for scale in range(1, engine.get_max_scale(prism) + 1):
            readings[f"{prism}-heroic-{scale}"] = engine.Reading(prism, "heroic", scale)
    return readings


READINGS_BY_CODE = {
    code: reading
    for prism in engine.PRISMS
    for code, reading in list_reading_variants(prism).items()
}


def _format_reading_label(reading: engine.Reading) -> str:
    if reading.prism != "mirror" or reading.mode == "normal":
        return display_names.format_reading_label(reading)
    if reading.mode == "weakened":
        return gettext("Mirror · weakened")
    return gettext("Mirror · heroic, scale %(scale)s") % {"scale": reading.scale}


def _build_reading_choices() -> list[tuple[str, list[tuple[str, str]]]]:
    groups = []
    for prism in engine.PRISMS:
        variants = list_reading_variants(prism)
        choices = [(code, _format_reading_label(reading)) for code, reading in variants.items()]
        groups.append((display_names.get_prism_name(prism), choices))
    return groups


def list_form_errors(form: forms.Form) -> list[str]:
    message_format = gettext("%(field)s: %(problem)s")
    field_errors = [
        message_format % {"field": field.label, "problem": error}
        for field in form
        for error in field.errors
    ]
    return [*field_errors, *map(str, form.non_field_errors())]


class ContributionForm(forms.Form):
    dice = forms.IntegerField(label=_("Dice"), min_value=0, max_value=engine.MAX_DICE_COUNT)
    prism = forms.ChoiceField(label=_("Prism"), choices=_build_reading_choices)
    moon = forms.ChoiceField(
        label=_("Moon"),
        required=False,
        choices=[
            ("", _("No Moon")),
            ("full", display_names.INFLUENCE_TERMS["full-moon"].name),
            ("dark", display_names.INFLUENCE_TERMS["dark-moon"].name),
        ],
    )
    illuminated = forms.BooleanField(label=_("Illuminated"), required=False)

    def build_contribution(self) -> engine.Contribution:
        data = self.cleaned_data
        reading = replace(
            READINGS_BY_CODE[data["prism"]], moon=data["moon"], illuminated=data["illuminated"]
        )
        return engine.Contribution(str(self.prefix), data["dice"], reading)


class BalanceFormSet:
    """The forms with prefixes `l1`, `l2`… and `r1`, `r2`… in a query such as `?l1-dice=4`."""

    DEFAULT_QUERY = {"l1-dice": "4", "l1-prism": "animism", "r1-dice": "4", "r1-prism": "standard"}

    def __init__(self, query: Mapping[str, str]) -> None:
        has_contributions = any(name.endswith("-dice") for name in query)
        effective_query = query if has_contributions else self.DEFAULT_QUERY
        self.embodied = (bool(query.get("l-embodied")), bool(query.get("r-embodied")))
        self.contribution_counts: list[int] = []
        self.sides = [
            self._build_side_forms(effective_query, side_prefix) for side_prefix in SIDE_PREFIXES
        ]

    def _build_side_forms(
        self, query: Mapping[str, str], side_prefix: str
    ) -> list[ContributionForm]:
        entries = list(_parse_contribution_entries(query, side_prefix))
        if query.get("add") == side_prefix:
            entries.append({"dice": "2", "prism": "standard"})
        self.contribution_counts.append(len(entries))
        side_forms = []
        for number, entry in enumerate(entries[: engine.MAX_CONTRIBUTION_COUNT], start=1):
            prefix = f"{side_prefix}{number}"
            data = {f"{prefix}-{field_name}": value for field_name, value in entry.items()}
            side_forms.append(ContributionForm(data, prefix=prefix))
        return side_forms

    def list_errors(self) -> list[str]:
        return [error for side in self.sides for form in side for error in list_form_errors(form)]

    def build_balance(self) -> engine.Balance:
        engine.validate_contribution_count(max(self.contribution_counts))
        left, right = (tuple(form.build_contribution() for form in side) for side in self.sides)
        return engine.Balance(left, right, self.embodied)

    def build_query(self) -> dict[str, Any]:
        """Return the minimal query parameters that reproduce both sides."""
        query: dict[str, Any] = {}
        for side in self.sides:
            for form in side:
                query.update(form.data)
        for side_prefix, embodied in zip(SIDE_PREFIXES, self.embodied, strict=True):
            if embodied:
                query[f"{side_prefix}-embodied"] = "on"
        return query


def _parse_contribution_entries(
    query: Mapping[str, str], side_prefix: str
) -> Iterator[dict[str, str]]:
    for name in query:
        prefix = name.removesuffix("-dice")
        if name.startswith(side_prefix) and prefix != name and prefix != query.get("remove"):
            values = {
                field_name: query.get(f"{prefix}-{field_name}", "")
                for field_name in ContributionForm.base_fields
            }
            yield {
                field_name: value
                for field_name, value in values.items()
                if value or field_name == "dice"
            }


class SampleRollForm(forms.Form):
    prism = forms.ChoiceField(
        label=_("Your Worldview"),
        initial="animism",
        choices=[(prism, display_names.PRISM_TERMS[prism].name) for prism in engine.WORLDVIEWS],
    )
    bets = forms.IntegerField(
        label=_("Bets for you"), initial=5, min_value=1, max_value=engine.MAX_DICE_COUNT
    )
    against = forms.IntegerField(
        label=_("Bets against"), initial=4, min_value=0, max_value=engine.MAX_DICE_COUNT
    )
