from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    OK = "ok"
    # Worth knowing, but possibly intended: it does not change the exit status.
    NOTE = "note"
    PROBLEM = "PROBLEM"


@dataclass(frozen=True)
class Finding:
    severity: Severity
    # For a problem, also how to fix it.
    message: str
