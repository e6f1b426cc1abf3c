"""The counts and the violations of one run."""

import re
import time
from collections import Counter

from tests.confidentiality.rules import RULES


class Report:
    def __init__(self, *, keeps_going=False):
        # If true, a violation is recorded instead of raised.
        self.keeps_going = keeps_going
        self.started_at = time.process_time()
        self.step_count = 0
        self.required_count = 0
        self.accepted_counts = Counter()
        self.rejected_counts = Counter()
        self.surface_counts = Counter()
        self.success_counts = Counter()
        self.violations_by_kind = {}
        self.game = self.seed = None

    def count_response(self, surface, status_code=200):
        self.surface_counts[surface] += 1
        self.success_counts[surface] += status_code == 200

    def add_violation(self, problem, marker, viewer, surface, location):
        origin = f"quoted {marker.origin}" if marker.is_quoted else marker.origin
        message = f"{problem}: {marker} ({origin}), for {viewer}, at {location}"
        kind = (problem, re.sub(r", step \d+", "", origin), surface, viewer.reader.name)
        self.add_failure(kind, message)

    def add_failure(self, kind, message):
        history = "\n".join(f"{index:4} {line}" for index, line in enumerate(self.game.history))
        summary = f"{message}\n(sequence {self.seed}, after step {len(self.game.history) - 1})"
        if not self.keeps_going:
            raise AssertionError(f"{summary}\n{history}\n{summary}")
        self.violations_by_kind.setdefault(kind, " ".join(summary.split()))

    def list_unaccepted_commands(self):
        return sorted(command for command in RULES if not self.accepted_counts[command])

    def format_summary(self):
        milliseconds = 1000 * (time.process_time() - self.started_at) / max(self.step_count, 1)
        commands = (
            f"{command} {self.accepted_counts[command]}/"
            f"{self.accepted_counts[command] + self.rejected_counts[command]}"
            for command in sorted(RULES)
        )
        surfaces = (
            f"{name} {self.success_counts[name]}/{count}"
            for name, count in sorted(self.surface_counts.items())
        )
        lines = [
            f"Commands, accepted/sent: {', '.join(commands)}",
            f"Surfaces, served/fetched: {', '.join(surfaces)}",
            *(message for _kind, message in sorted(self.violations_by_kind.items())),
            f"{self.step_count} steps, {milliseconds:.1f} ms of CPU each. "
            f"{self.accepted_counts.total()} commands accepted, "
            f"{self.rejected_counts.total()} rejected. "
            f"{self.surface_counts.total()} surfaces and frames checked, "
            f"{self.required_count} required markers looked for.",
        ]
        return "\n".join(lines)
