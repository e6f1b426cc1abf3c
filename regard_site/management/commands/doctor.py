from collections.abc import Callable, Iterator
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from regard_site.doctor import address, configuration, storage
from regard_site.doctor.findings import Finding, Severity

type Check = Callable[[], Iterator[Finding]]

CHECKS_BY_TITLE: dict[str, Check] = {
    "Settings": configuration.check_settings,
    "Database": storage.check_database,
    "Disk": storage.check_free_space,
    "Backups": storage.check_backups,
    "Address": address.check_public_address,
}


class Command(BaseCommand):
    help = "Check the settings, database, disk, backups and public address. Changes nothing."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        problem_count = 0
        for title, check in CHECKS_BY_TITLE.items():
            for finding in run_check(check):
                self.stdout.write(f"{finding.severity:9}{title:10}{finding.message}")
                problem_count += finding.severity == Severity.PROBLEM
        if problem_count:
            raise CommandError(f"Problems to fix: {problem_count}.")


def run_check(check: Check) -> Iterator[Finding]:
    """Report a check's exception as a problem, so that the remaining checks still run."""
    try:
        yield from check()
    except CommandError as error:
        yield Finding(Severity.PROBLEM, str(error))
    except OSError as error:
        yield Finding(Severity.PROBLEM, f"{error}. Run this as the server's user.")
    except DatabaseError as error:
        advice = "If the database is damaged, `regard restore` a backup."
        yield Finding(Severity.PROBLEM, f"{str(error).partition('\n')[0]}. {advice}")
