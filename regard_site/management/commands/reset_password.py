from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError, call_command

from accounts.actions import create_reset_link
from accounts.models import User
from regard_site.management.base import CheckedCommand


class Command(CheckedCommand):
    help = "Print a link that sets a new password, for an owner who has lost theirs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", help="(default: the owner)")

    def handle(self, *, username: str | None, **options: Any) -> None:
        call_command("prepare")
        users = User.objects.filter(is_guest=False, is_active=True)
        if username:
            user = users.filter(username=User.normalize_username(username)).first()
            error_message = f"No account has the username {username!r}."
        else:
            user = users.filter(is_owner=True).first()
            error_message = (
                "The site has no owner yet: `regard serve` prints the link that makes one."
            )
        if user is None:
            raise CommandError(error_message)
        self.stdout.write(f"{user.username}: {create_reset_link(user)}")
