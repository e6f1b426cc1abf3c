from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from api.limits import MAX_TOKEN_NAME_LENGTH
from campaigns.fields import SingleLineField
from campaigns.user_selectors import list_memberships


class TokenForm(forms.Form):
    name = SingleLineField(MAX_TOKEN_NAME_LENGTH, label=_("What it is for"))
    campaign = forms.ChoiceField()
    is_read_only = forms.BooleanField(label=_("Read-only"), required=False)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        choices = [
            (membership.campaign_uid, f"{membership.seat_name} · {membership.campaign_name}")
            for membership, _other_names in list_memberships(user)
        ]
        self.fields["campaign"] = forms.ChoiceField(label=_("Acts as"), choices=choices)
        self.has_seats = bool(choices)
