from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError, call_command

from campaigns.actions.invites import create_host_seat_url
from regard_site.management.base import CheckedCommand
from regard_site.management.seats import add_campaign_argument, query_active_seats


class Command(CheckedCommand):
    help = "Print a new one-time link for each seat of a campaign that has no account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("name", metavar="NAME", nargs="?", help="only the seat of this name")

    def handle(self, *, campaign: str, name: str | None, **options: Any) -> None:
        call_command("prepare")
        seats = list(query_active_seats(campaign).exclude(holders__is_guest=False))
        if not seats:
            raise CommandError("Every seat has an account. See `regard reset-password`.")
        selected_seats = [
            seat for seat in seats if name is None or seat.name.casefold() == name.casefold()
        ]
        if not selected_seats:
            names = ", ".join(repr(seat.name) for seat in seats)
            raise CommandError(f"The seats with no account are {names}, not {name!r}.")
        for seat in selected_seats:
            url = create_host_seat_url(seat)
            self.stdout.write(f"{seat.name} ({seat.get_role_display()}): {url}")
