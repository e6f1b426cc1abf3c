from typing import Any

from django.core.management.commands import migrate

from campaigns.write_tracking import allow_untracked_writes


class Command(migrate.Command):
    """Django's `migrate`, which writes to campaigns' tables while no server is running."""

    @allow_untracked_writes()
    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
