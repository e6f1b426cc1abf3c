"""Commands that are rejected with a dialog, which sends them again with a `confirmed` token."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.utils.http import urlencode

from campaigns.commands import CommandRejectedError, compute_version_token
from campaigns.components.base import Component
from campaigns.fields import VersionTokenField


class ConfirmationForm(forms.Form):
    confirmed = VersionTokenField(required=False)


def require_confirmation(
    confirmed: str,
    *,
    state: object,
    command: str,
    fields: Mapping[str, Any],
    message: str,
    build_dialog: Callable[[str], Component],
) -> None:
    """Reject `command` unless `confirmed` is the token of `state`, so a changed `state` asks again.

    `build_dialog` receives the `data-do` value that sends `command` with `fields` and the token.
    """
    token = compute_version_token(state)
    if confirmed != token:
        query = urlencode({**fields, "confirmed": token}, doseq=True)
        dialog = build_dialog(f"{command}?{query}")
        raise CommandRejectedError(message, dialog=dialog, confirmed=token)
