"""The dialog that lists the secrets that a Bet or a prepared resolution would reveal."""

from dataclasses import dataclass

from campaigns.components.base import Component


@dataclass(frozen=True)
class SecretConfirmationDialog(Component):
    template = "resolution/bets/secret_confirmation.html"
    # The command's name and query string.
    command: str
    secrets: tuple[str, ...]
