"""Forms for scenes, handouts, scene truths and sessions."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.edits import EditForm
from campaigns.fields import (
    EditBaseField,
    MultilineField,
    PartialUpdateForm,
    SingleLineField,
    UidField,
)
from campaigns.images import ImageUploadField
from resolution.pasted_lists import parse_list_items

MAX_TITLE_LENGTH = 120
MAX_TRUTH_LENGTH = 500
MAX_TEXT_LENGTH = 20_000
MAX_TRUTH_COUNT = 200


class TruthListField(MultilineField):
    """Parses one truth per line, stripping list bullets and numbers."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(MAX_TEXT_LENGTH, **kwargs)

    def clean(self, value: Any) -> tuple[str, ...]:
        truths = tuple(dict.fromkeys(parse_list_items(super().clean(value))))
        if self.required and not truths:
            raise forms.ValidationError(self.error_messages["required"])
        for truth in truths:
            if len(truth) > MAX_TRUTH_LENGTH:
                message = gettext(
                    "“%(start)s…” is longer than the %(limit)d characters of a truth."
                )
                raise forms.ValidationError(
                    message % {"start": truth[:30], "limit": MAX_TRUTH_LENGTH}
                )
        return truths


def build_flag_field() -> forms.BooleanField:
    return forms.BooleanField(required=False)


class SceneForm(forms.Form):
    scene = UidField()


class EditorForm(PartialUpdateForm, EditForm):
    """Base form for a dialog prefilled with stored values: see `build_editor_dialog`."""

    # The name of `base` in pages that release 0.1.0 rendered.
    seen = EditBaseField()

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if "seen" in values:
            values["base"] = values.pop("seen")
        return values


class ImageForm(EditorForm):
    image = ImageUploadField(label=_("Image"), required=False)
    remove_image = forms.BooleanField(label=_("Remove the current image"), required=False)

    def clean(self) -> dict[str, Any]:
        return super().clean() | {"image": self.cleaned_data.get("image")}


class EditSceneForm(SceneForm, ImageForm):
    title = SingleLineField(MAX_TITLE_LENGTH, label=_("Title"))
    description = MultilineField(
        MAX_TEXT_LENGTH,
        label=_("Description"),
        help_text=_("The players read this when the scene opens. Markdown works."),
        required=False,
    )
    field_order = ["title", "description"]


class SceneNotesForm(SceneForm, EditorForm):
    notes = MultilineField(MAX_TEXT_LENGTH, label=_("Notes"), required=False)
    forces = MultilineField(
        MAX_TEXT_LENGTH, label=_("Forces"), help_text=_("Who wants what here?"), required=False
    )
    pressures = MultilineField(
        MAX_TEXT_LENGTH, label=_("Pressures"), help_text=_("What cannot wait?"), required=False
    )
    if_nobody_acts = MultilineField(
        MAX_TEXT_LENGTH,
        label=_("If nobody acts"),
        help_text=_("What happens without the heroes?"),
        required=False,
    )
    promises = MultilineField(
        MAX_TEXT_LENGTH,
        label=_("Promises"),
        help_text=_("What would the table love to see here?"),
        required=False,
    )


class HandoutContentForm(ImageForm):
    title = SingleLineField(MAX_TITLE_LENGTH, label=_("Title"))
    text = MultilineField(
        MAX_TEXT_LENGTH, label=_("Text"), help_text=_("Markdown works."), required=False
    )
    field_order = ["title", "text"]


class AddHandoutForm(SceneForm, HandoutContentForm):
    pass


class EditHandoutForm(HandoutContentForm):
    handout = UidField()


class SceneTruthForm(forms.Form):
    truth = UidField()


class EditSceneTruthForm(SceneTruthForm, EditorForm):
    wording = SingleLineField(MAX_TRUTH_LENGTH, label=_("Truth"))
    frame_factor = forms.BooleanField(
        label=_("Frame Factor"),
        help_text=_("A Frame Factor closes a possibility. It gives no die."),
        required=False,
    )

    def clean(self) -> dict[str, Any]:
        # Browsers omit an unchecked checkbox.
        return super().clean() | {"frame_factor": self.cleaned_data["frame_factor"]}


class SessionForm(EditorForm):
    session = UidField()
    title = SingleLineField(MAX_TITLE_LENGTH, label=_("Title"), required=False)
    recap = MultilineField(
        MAX_TEXT_LENGTH,
        label=_("Recap"),
        help_text=_("The whole table reads this, and the next session opens with it."),
        required=False,
    )
    backstage = MultilineField(
        MAX_TEXT_LENGTH,
        label=_("Backstage notes"),
        help_text=_("For the GM alone."),
        required=False,
    )
