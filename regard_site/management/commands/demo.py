from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.utils import translation

from campaigns.actions.invites import create_host_seat_url
from regard_site import demo
from regard_site.management.base import CheckedCommand


class Command(CheckedCommand):
    help = "Build a sample campaign, and print a sign-in link for each of its seats."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--language",
            choices=dict(settings.LANGUAGES),
            default=settings.LANGUAGE_CODE,
            help="the language of its story (default: %(default)s)",
        )

    def handle(self, *, language: str, **options: Any) -> None:
        call_command("prepare")
        with translation.override(language):
            demo_campaign = demo.create_demo_campaign()
        self.stdout.write(f"Campaign: {demo_campaign.uid}")
        self.stdout.write(f"GM: {create_host_seat_url(demo_campaign.gm.seat)}")
        for player in (demo_campaign.first_player, demo_campaign.second_player):
            self.stdout.write(f"Player: {create_host_seat_url(player.seat)}")
        self.stderr.write(
            "Each link works once: open each in its own browser or profile to keep them all. "
            f"For new links, run `regard seat-link {demo_campaign.uid}`.",
            style_func=str,
        )
