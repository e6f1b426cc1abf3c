from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError
from campaigns.label_upgrade import LabelUpgrade
from campaigns.visibility import GMS, TABLE


class ValidationState:
    """The uids and markers collected from earlier records, used to validate later ones."""

    def __init__(self) -> None:
        self.uids: dict[str, set[str]] = defaultdict(set)
        # Set if the file is in format 1.
        self.label_upgrade: LabelUpgrade | None = None
        self.markers: dict[Hashable, Any] = {}
        self._expected_markers: dict[Hashable, str] = {}
        self._last_valid_audience = ""

    def register_uid(self, table: str, uid: str) -> None:
        if uid in self.uids[table]:
            raise CommandRejectedError(_("The id “%(uid)s” is repeated.") % {"uid": uid})
        self.uids[table].add(uid)

    def require_uid(self, table: str, uid: str) -> None:
        if uid not in self.uids[table]:
            message = _("The id “%(uid)s” is dangling: %(table)s.jsonl has no such line.")
            raise CommandRejectedError(message % {"uid": uid[:40], "table": table})

    def require_audience_seats(self, audience: str) -> None:
        # Most rows repeat the audience of the previous one.
        if audience != self._last_valid_audience:
            for seat_uid in set(audience.split()) - {TABLE, GMS}:
                self.require_uid("seats", seat_uid)
            self._last_valid_audience = audience

    def add_unique_marker(self, marker: Hashable, error_message: str) -> None:
        if marker in self.markers:
            raise CommandRejectedError(error_message)
        self.markers[marker] = True

    def expect_marker(self, marker: Hashable, error_message: str) -> None:
        """Require a later record to add `marker`, or the import fails with `error_message`."""
        self._expected_markers[marker] = error_message

    def validate_expected_markers(self) -> None:
        for marker, error_message in self._expected_markers.items():
            if marker not in self.markers:
                raise CommandRejectedError(error_message)
