"""What an import did, skipped and left unresolved. It stores codes, which are translated later."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from pydantic import TypeAdapter


class Reason(TextChoices):
    UNREADABLE = "unreadable", _("Skipped: the file cannot be read")
    UNSUPPORTED = "unsupported", _("Skipped: this type of file is not imported")
    UNUSED_IMAGE = "unused_image", _("Skipped: no imported note shows the image")
    TOO_LONG = "too_long", _("Skipped: too long for one page. Split the file")
    DESELECTED = "deselected", _("Skipped, as you chose")
    DELETED = "deleted", _("Skipped: it was deleted on the site")
    NOT_A_SHEET = "not_a_sheet", _("Imported as a page: it cannot be read as a sheet")
    SPLIT = "split", _("Imported as several pages: too long for one")
    WORLDVIEW = "worldview", _("Imported with the standard Worldview: its own cannot be used")
    CONFLICT = "conflict", _("Changed both in the file and on the site: check the result")
    MISSING_FILE = "missing_file", _("Unresolved link: no such file is in the import")
    SKIPPED_FILE = "skipped_file", _("Unresolved link: its file was skipped")
    MISSING_HEADING = "missing_heading", _("Unresolved link: its page has no such heading")
    REMOTE_IMAGE = "remote_image", _("Image on another site: kept as a link, and not fetched")
    KEPT = "kept", _("Not undone: it was edited or used since the import")


class Outcome(StrEnum):
    PAGE = auto()
    SHEET = auto()
    SESSION = auto()
    IMAGE = auto()
    SEAT = auto()
    UPDATED = auto()
    UNCHANGED = auto()


@dataclass(frozen=True)
class Finding:
    reason: Reason
    path: str
    # The link as it was written, or the reader's message.
    detail: str = ""


@dataclass
class Report:
    counts: dict[Outcome, int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def count_outcome(self, outcome: Outcome) -> None:
        self.counts[outcome] = self.counts.get(outcome, 0) + 1

    def add_finding(self, reason: Reason, path: str, detail: str = "") -> None:
        self.findings.append(Finding(reason, path, detail))

    def group_findings(self) -> dict[Reason, list[Finding]]:
        """Return the distinct findings of each reason that has any."""
        groups: dict[Reason, list[Finding]] = {reason: [] for reason in Reason}
        for finding in dict.fromkeys(self.findings):
            groups[finding.reason].append(finding)
        return {reason: findings for reason, findings in groups.items() if findings}

    def format_counts(self) -> list[str]:
        counts = self.counts
        return [_format_count(outcome, counts[outcome]) for outcome in Outcome if outcome in counts]

    def format_findings(self) -> list[str]:
        lines = []
        for reason, findings in self.group_findings().items():
            lines.append(f"{reason.label} ({len(findings)})")
            for finding in findings:
                lines.append(f"  {finding.path}: {finding.detail}".removesuffix(": "))
        return lines


_REPORT_ADAPTER = TypeAdapter(Report)


def dump_report(report: Report) -> dict[str, Any]:
    return dict(_REPORT_ADAPTER.dump_python(report, mode="json"))


def load_report(data: object) -> Report:
    return _REPORT_ADAPTER.validate_python(data)


def _format_count(outcome: Outcome, count: int) -> str:
    messages = {
        Outcome.PAGE: ngettext("%d new page", "%d new pages", count),
        Outcome.SHEET: ngettext("%d new sheet", "%d new sheets", count),
        Outcome.SESSION: ngettext("%d past session", "%d past sessions", count),
        Outcome.IMAGE: ngettext("%d image", "%d images", count),
        Outcome.SEAT: ngettext("%d unclaimed seat", "%d unclaimed seats", count),
        Outcome.UPDATED: ngettext("%d updated", "%d updated", count),
        Outcome.UNCHANGED: ngettext("%d unchanged", "%d unchanged", count),
    }
    return messages[outcome] % count
