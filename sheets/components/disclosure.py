"""The confirmation that a restore needs before it shows text to a wider audience."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from django.utils.translation import gettext as _

from campaigns.components.base import Component
from campaigns.confirmation import require_confirmation


@dataclass(frozen=True)
class DisclosureDialog(Component):
    template = "sheets/disclosure.html"
    texts: tuple[str, ...]
    # The command's name and query string, including the `confirmed` token.
    command: str


def require_disclosure_confirmation(
    command: str, fields: Mapping[str, str], texts: Sequence[str], audience: str, confirmed: str
) -> None:
    """Reject `command` unless `texts` is empty or `confirmed` is its token for `audience`."""
    if not texts:
        return
    require_confirmation(
        confirmed,
        state=(texts, audience),
        command=command,
        fields=fields,
        message=_("Restoring this reveals secret text"),
        build_dialog=partial(DisclosureDialog, "disclosure", tuple(texts)),
    )
