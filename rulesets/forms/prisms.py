"""Forms for a custom Prism: one row per die face, plus numeric options."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.edits import EditForm
from campaigns.fields import SingleLineField, UidField
from rulesets import engine
from rulesets.engine import named_effects
from rulesets.engine.prism import MAX_DIE_SIZE
from rulesets.engine.worldviews import own
from rulesets.limits import MAX_PRISM_NAME_LENGTH
from rulesets.presentation.error_messages import format_rules_error

FACES = range(1, MAX_DIE_SIZE + 1)
EFFECT_NUMBERS = range(1, own.MAX_NAMED_EFFECT_COUNT + 1)
PATTERN_LABELS = {
    "run": _("A run of consecutive values"),
    "equal": _("Equal dice"),
    "highest_opposing": _("A die equal to the highest opposing die"),
}


def _build_faces_field(label: Any, help_text: Any) -> forms.Field:
    return forms.TypedMultipleChoiceField(
        label=label,
        help_text=help_text,
        choices=[(face, face) for face in FACES],
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def _build_prompt_field(label: Any, placeholder: Any) -> forms.Field:
    widget = forms.Textarea({"rows": 2, "placeholder": placeholder})
    return SingleLineField(
        named_effects.MAX_PROMPT_LENGTH, label=label, required=False, widget=widget
    )


def _build_effect_fields() -> dict[str, forms.Field]:
    """Return a form field for each field of `engine.NamedEffect`."""
    return {
        "name": SingleLineField(
            named_effects.MAX_EFFECT_NAME_LENGTH,
            label=_("Name of the effect"),
            required=False,
            widget=forms.TextInput({"autocomplete": "off", "placeholder": _("Name it to add it")}),
        ),
        "pattern": forms.ChoiceField(
            label=_("Raised by"), choices=list(PATTERN_LABELS.items()), required=False
        ),
        "length": forms.IntegerField(
            label=_("Dice"),
            min_value=named_effects.MIN_PATTERN_LENGTH,
            max_value=named_effects.MAX_PATTERN_LENGTH,
            initial=named_effects.DEFAULT_PATTERN_LENGTH,
            required=False,
        ),
        "prompt": _build_prompt_field(_("Prompt"), _("What sign does everyone notice?")),
    }


class PrismPartsForm(forms.Form):
    """Cleans to `parts`, and sets `definition`.

    Rows for faces above `size` are hidden in the page and ignored here.
    """

    size = forms.TypedChoiceField(
        label=_("Die"), choices=[(size, f"D{size}") for size in own.DIE_SIZES], coerce=int
    )
    set_faces = _build_faces_field(_("Sets"), _("Equal dice showing this face form sets."))
    ally_pair_faces = _build_faces_field(
        _("Allies"), _("It pairs with an equal die of an ally with this Prism, for one Success.")
    )
    again_faces = _build_faces_field(
        _("Again"), _("On the first throw, the die itself is thrown again, once.")
    )
    reroll_faces = _build_faces_field(
        _("Rerolls"), _("It rerolls a die that gives no Success, as a theist’s 6 does.")
    )
    add_faces = _build_faces_field(_("Adds"), _("It adds a die, unless it has one to reroll."))
    cancel_faces = _build_faces_field(
        _("Cancels"), _("It vanishes along with an opposing die, as a mystic’s 1 does.")
    )
    set_size = forms.IntegerField(
        label=_("Dice in a set"), min_value=2, max_value=own.MAX_SET_SIZE, required=False
    )
    set_worth = forms.IntegerField(
        label=_("Successes for a set"), min_value=1, max_value=own.MAX_SCORE, required=False
    )
    cancel_aim = forms.ChoiceField(
        label=_("A cancelling die takes"),
        choices=[("highest", _("the highest opposing die")), ("any", _("any opposing die"))],
        required=False,
    )
    divisor = forms.IntegerField(
        label=_("Divide the sum by"),
        help_text=_("Leave it empty if the dice are not added up."),
        min_value=0,
        max_value=own.MAX_DIVISOR,
        required=False,
    )
    standalone = forms.BooleanField(
        label=_("Standalone result"),
        help_text=_("With no opposing die, the count of Successes is the answer."),
        required=False,
    )
    win_prompt = _build_prompt_field(_("On a win"), _("What do you gain?"))
    loss_prompt = _build_prompt_field(_("On a loss"), _("What does it cost you?"))

    COLUMN_FIELD_NAMES = (
        "set_faces",
        "ally_pair_faces",
        "again_faces",
        "reroll_faces",
        "add_faces",
        "cancel_faces",
    )
    OPTION_FIELD_NAMES = ("set_size", "set_worth", "cancel_aim", "divisor")
    RESULT_FIELD_NAMES = ("standalone", "win_prompt", "loss_prompt")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for face in FACES:
            label = gettext("Successes for a %(face)s") % {"face": face}
            self.fields[f"score_{face}"] = forms.IntegerField(
                label=label,
                min_value=0,
                max_value=own.MAX_SCORE,
                required=False,
                widget=forms.NumberInput({"aria-label": label, "placeholder": "0"}),
            )
        for number in EFFECT_NUMBERS:
            for key, field in _build_effect_fields().items():
                self.fields[f"effect_{number}_{key}"] = field

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in _list_hidden_field_names(data):
            self.errors.pop(name, None)
        if self.errors:
            return data
        try:
            self.definition = engine.OwnPrism("", **_extract_prism_parts(data))
        except engine.RulesError as error:
            raise forms.ValidationError(format_rules_error(error)) from error
        parts = asdict(self.definition)
        del parts["name"]
        other_names = ("prism", "name", *EditForm.base_fields)
        return {"parts": parts} | {name: data[name] for name in other_names if name in data}

    def list_column_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.COLUMN_FIELD_NAMES]

    def list_option_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.OPTION_FIELD_NAMES]

    def iter_effect_rows(self) -> Iterator[dict[str, forms.BoundField]]:
        for number in EFFECT_NUMBERS:
            yield {key: self[f"effect_{number}_{key}"] for key in _build_effect_fields()}

    def iter_face_rows(
        self,
    ) -> Iterator[tuple[int, forms.BoundField, list[tuple[forms.BoundField, bool]]]]:
        for face in FACES:
            checkboxes = [
                (column, face in (column.value() or ())) for column in self.list_column_fields()
            ]
            yield face, self[f"score_{face}"], checkboxes


def _list_hidden_field_names(data: Mapping[str, Any]) -> list[str]:
    """Return the fields that `prisms.css` hides, whose errors a user cannot correct."""
    size = data.get("size", MAX_DIE_SIZE)
    names = [f"score_{face}" for face in FACES if face > size]
    if not data.get("set_faces"):
        names += ["set_size", "set_worth"]
    for number in EFFECT_NUMBERS:
        is_named = data.get(f"effect_{number}_name")
        if not is_named or data.get(f"effect_{number}_pattern") == "highest_opposing":
            names.append(f"effect_{number}_length")
        if not is_named:
            names.append(f"effect_{number}_prompt")
    return names


def _extract_named_effects(data: Mapping[str, Any]) -> Iterator[engine.NamedEffect]:
    for number in EFFECT_NUMBERS:
        if name := data[f"effect_{number}_name"]:
            yield engine.NamedEffect(
                name,
                data[f"effect_{number}_pattern"] or "run",
                data.get(f"effect_{number}_length") or named_effects.DEFAULT_PATTERN_LENGTH,
                data[f"effect_{number}_prompt"],
            )


def _extract_prism_parts(data: Mapping[str, Any]) -> dict[str, Any]:
    faces = range(1, data["size"] + 1)
    parts = {"size": data["size"], "scores": tuple(data[f"score_{face}"] or 0 for face in faces)}
    for name in PrismPartsForm.COLUMN_FIELD_NAMES:
        parts[name] = tuple(face for face in faces if face in data[name])
    parts["named_effects"] = tuple(_extract_named_effects(data))
    option_names = PrismPartsForm.OPTION_FIELD_NAMES + PrismPartsForm.RESULT_FIELD_NAMES
    return parts | {name: data[name] for name in option_names if data.get(name)}


def build_prism_form_initial(prism: engine.OwnPrism) -> dict[str, Any]:
    """Return the form's field values for `prism`."""
    scores = {f"score_{face}": score for face, score in enumerate(prism.scores, start=1)}
    values: dict[str, Any] = asdict(prism) | scores
    for number, effect in enumerate(values.pop("named_effects"), start=1):
        values |= {f"effect_{number}_{key}": value for key, value in effect.items()}
    return {name: value for name, value in values.items() if value}


def format_prism_parts(parts: Mapping[str, Any]) -> str:
    """Return one line per part, by which two edits of a Prism are compared and displayed."""
    fields = PrismPartsForm.base_fields
    labeled_values = [(field.label, parts.get(name)) for name, field in fields.items()]
    lines = []
    for label, value in [*labeled_values, (gettext("Successes"), parts["scores"])]:
        if value is True:
            lines.append(str(label))
        elif value:
            items = value if isinstance(value, list | tuple) else [value]
            lines.append(f"{label} · {' '.join(map(str, items))}")
    for effect in parts.get("named_effects", ()):
        pattern_label = PATTERN_LABELS[effect["pattern"]]
        lines.append(f"{effect['name']} · {pattern_label} {effect['length']} · {effect['prompt']}")
    return "\n".join(lines)


class PrismForm(PrismPartsForm, EditForm):
    prism = UidField(required=False)
    name = SingleLineField(MAX_PRISM_NAME_LENGTH, label=_("Name"))
