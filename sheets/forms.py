"""Form fields and base forms shared by the sheet commands."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.fields import SingleLineField, UidField, UidListField
from sheets.document.limits import MAX_TITLE_LENGTH
from sheets.document.sheet import Secrecy

SECRECY_LABELS = {
    Secrecy.TABLE: _("For the table"),
    Secrecy.OWNER: _("For its player and the GM"),
    Secrecy.GM: _("For the GM alone"),
}


class PartIdField(forms.RegexField):
    """The id of a chapter or an entry."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(r"^\w{1,16}\Z", **kwargs)


class SecrecyField(forms.TypedChoiceField):
    def __init__(self, empty_value: Any = Secrecy.TABLE, **kwargs: Any) -> None:
        super().__init__(
            label=_("Who reads it"),
            choices=[(level.value, name) for level, name in SECRECY_LABELS.items()],
            coerce=lambda value: Secrecy(int(value)),
            empty_value=empty_value,
            **kwargs,
        )


class CharacterCommandForm(forms.Form):
    character = UidField()


class CharacterPlayersForm(forms.Form):
    players = UidListField(required=False)
    shared = forms.BooleanField(required=False)


class NewCharacterForm(CharacterPlayersForm):
    name = SingleLineField(MAX_TITLE_LENGTH, label=_("Name"))
    prism = SingleLineField(40, label=_("Worldview"), required=False)
    # None if omitted, which lets an imported text decide.
    lunar = forms.NullBooleanField(required=False)
    illuminated = forms.NullBooleanField(required=False)
