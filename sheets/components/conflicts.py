"""What identifies the entry that an author saw, and the dialog for one that was removed since."""

from dataclasses import dataclass
from typing import Any

from campaigns.commands import compute_version_token
from campaigns.components.base import Component
from sheets.document.sheet import Entry


@dataclass(frozen=True)
class RemovedEntryDialog(Component):
    template = "sheets/removed_entry.html"
    character: str
    # Empty if the chapter was removed too.
    chapter: str
    entry: Entry


def compute_entry_token(entry: Entry) -> str:
    return compute_version_token(entry)


def get_entry_values(entry: Entry) -> dict[str, Any]:
    """Return the values of the `truth.edit` fields that have a base."""
    return {
        "wording": entry.wording,
        "note": entry.note,
        "prose": not entry.is_truth,
        "secrecy": entry.secrecy,
    }
