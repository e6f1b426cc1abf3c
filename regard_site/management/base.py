from typing import Any

from django.core.management import BaseCommand


class CheckedCommand(BaseCommand):
    """A command that runs the system checks without a database connection.

    The checks run before `handle` calls `prepare`, so the database may be missing or unreachable.
    """

    def get_check_kwargs(self, options: dict[str, Any]) -> dict[Any, Any]:
        return {**super().get_check_kwargs(options), "databases": []}
