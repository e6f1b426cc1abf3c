"""Executes commands on behalf of the demo campaign's seats."""

from dataclasses import dataclass
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from accounts.models import User
from campaigns.access import ViewContext, build_viewer
from campaigns.actions.creation import create_campaign
from campaigns.cache import get_latest_snapshot
from campaigns.choices import Role
from campaigns.commands import execute_command
from campaigns.models import Seat
from campaigns.transactions import lock_campaign
from resolution.loaders.rolls import RollData, list_rolls
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.rolls import compute_throw_token
from rulesets import engine


@dataclass(frozen=True)
class DemoSeatClient:
    campaign_uid: str
    seat: Seat

    def run_command(self, command: str, /, **fields: Any) -> str:
        """Execute `command` and return the uid of the object that it created."""
        files = {name: file for name, file in fields.items() if isinstance(file, UploadedFile)}
        text_fields = {name: value for name, value in fields.items() if name not in files}
        data = QueryDict(urlencode(text_fields, doseq=True))
        return execute_command(self.campaign_uid, self.seat.uid, command, data, files=files).uid

    def build_view_context(self) -> ViewContext:
        snapshot = get_latest_snapshot(self.campaign_uid)
        return ViewContext(snapshot, build_viewer(snapshot, self.seat.uid))


class DemoCampaign:
    def __init__(self, name: str, gm_user: User | None) -> None:
        seat = create_campaign(name, gm_user, gm_user.name if gm_user else _("GM"))
        self.uid = seat.campaign.uid
        self.gm = DemoSeatClient(self.uid, seat)
        self.first_player = self._create_player_seat(_("First player"))
        self.second_player = self._create_player_seat(_("Second player"))

    def roll_until_decided(self, resolution_uid: str) -> engine.Verdict:
        """Roll and reveal with the suggested choices, escalating until one side wins."""
        while True:
            self.roll_once(resolution_uid)
            roll = self.get_latest_roll(resolution_uid)
            if roll.public_view.verdict and roll.public_view.verdict.winner is not None:
                return roll.public_view.verdict
            self.gm.run_command(
                "roll.escalate", resolution=resolution_uid, roll=roll.uid, left=1, right=1
            )

    def throw_dice(self, resolution_uid: str) -> None:
        context = self.gm.build_view_context()
        resolution = get_resolution(context, resolution_uid)
        version_token = compute_throw_token(context.snapshot, resolution)
        self.gm.run_command("roll.throw", resolution=resolution_uid, seen=version_token)

    def roll_once(self, resolution_uid: str) -> None:
        self.throw_dice(resolution_uid)
        roll = self.get_latest_roll(resolution_uid)
        self.gm.run_command("roll.reveal", resolution=resolution_uid, roll=roll.uid)
        if self.get_latest_roll(resolution_uid).public_view.prompts:
            self.gm.run_command("roll.finish", resolution=resolution_uid, roll=roll.uid)

    def get_latest_roll(self, resolution_uid: str) -> RollData:
        context = self.gm.build_view_context()
        return list_rolls(context.snapshot, get_resolution(context, resolution_uid).pk)[-1]

    def _create_player_seat(self, name: str) -> DemoSeatClient:
        with lock_campaign(self.uid) as context:
            return DemoSeatClient(self.uid, context.create_row(Seat, name=name, role=Role.PLAYER))
