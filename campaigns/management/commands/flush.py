from typing import Any

from django.core.management.commands import flush

from campaigns.write_tracking import allow_untracked_writes


class Command(flush.Command):
    """Django's `flush`, which writes to campaigns' tables while no server is running."""

    @allow_untracked_writes()
    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
