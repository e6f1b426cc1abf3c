"""Asks for confirmation before a Bet or a prepared resolution reveals a secret."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from campaigns.confirmation import ConfirmationForm, require_confirmation
from resolution.bets.components.secret_confirmation import SecretConfirmationDialog


class SecretConfirmationForm(ConfirmationForm):
    # The table page sets it. A call without it reveals secrets with no confirmation.
    ask = forms.BooleanField(required=False)


def require_secret_confirmation(
    secrets: tuple[str, ...], confirmed: str, *, command: str, fields: Mapping[str, Any]
) -> None:
    """Reject with a dialog that lists `secrets`, unless `confirmed` is the token of that list."""
    if not secrets:
        return
    require_confirmation(
        confirmed,
        state=secrets,
        command=command,
        fields={**fields, "ask": "on"},
        message=_("This reveals a secret. Confirm it first."),
        build_dialog=lambda confirmed_command: SecretConfirmationDialog(
            "secret-confirmation", confirmed_command, secrets
        ),
    )
