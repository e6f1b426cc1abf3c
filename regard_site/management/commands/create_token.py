from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError, call_command

from api.actions import create_token
from api.limits import MAX_TOKEN_NAME_LENGTH
from campaigns.commands import CommandRejectedError
from campaigns.transactions import lock_campaign
from regard_site.management.base import CheckedCommand
from regard_site.management.seats import add_campaign_argument, query_active_seats


class Command(CheckedCommand):
    help = "Print a new API token that acts as one seat of a campaign."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("seat_name", metavar="SEAT_NAME", help="the seat's name at the table")
        parser.add_argument("--read-only", action="store_true", help="let it run no command")
        parser.add_argument(
            "--name", default="regard create-token", help="its label on the holder's account page"
        )

    def handle(
        self, *, campaign: str, seat_name: str, read_only: bool, name: str, **options: Any
    ) -> None:
        # Standard output has only the token.
        call_command("prepare", stdout=self.stderr)
        seats = query_active_seats(campaign)
        seat = next((seat for seat in seats if seat.name.casefold() == seat_name.casefold()), None)
        if seat is None:
            names = ", ".join(repr(seat.name) for seat in seats)
            raise CommandError(f"The seats are {names}, not {seat_name!r}.")
        if seat.holders.filter(is_active=False).exists():
            raise CommandError(f"The holder of the seat {seat.name!r} is suspended.")
        if not 0 < len(name) <= MAX_TOKEN_NAME_LENGTH:
            raise CommandError(f"--name must have 1 to {MAX_TOKEN_NAME_LENGTH} characters.")
        try:
            with lock_campaign(campaign, seat.uid) as context:
                secret = create_token(context, name, is_read_only=read_only)
        except CommandRejectedError as error:
            raise CommandError(error.message) from None
        self.stdout.write(secret)
