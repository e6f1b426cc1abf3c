"""Creates test data. Call these functions through `TemporarySite.run_in_django`.

Django is not set up in the calling process, so each function imports its models locally.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class SeatSession:
    """A seat, and the session key of its user."""

    campaign_uid: str
    seat_uid: str
    session_key: str


@dataclass(frozen=True)
class SeededCampaign:
    scene_uid: str
    gm: SeatSession
    players: tuple[SeatSession, ...]
    character_uids: tuple[str, ...]

    @property
    def seat_sessions(self) -> tuple[SeatSession, ...]:
        return (self.gm, *self.players)


def create_campaigns(count: int, player_count: int = 2) -> list[SeededCampaign]:
    """Create `count` campaigns, each with a live scene and one character per player."""
    return [_create_campaign(f"Table {number}", player_count) for number in range(count)]


def _create_campaign(name: str, player_count: int) -> SeededCampaign:
    from campaigns.choices import Role
    from campaigns.commands import execute_command
    from campaigns.models import Campaign
    from campaigns.write_tracking import allow_untracked_writes

    with allow_untracked_writes():
        campaign_uid = Campaign.objects.create(name=name).uid
    gm = create_seat_session(campaign_uid, "GM", Role.GM)
    players = [
        create_seat_session(campaign_uid, f"Player {index}", Role.PLAYER)
        for index in range(player_count)
    ]
    scene = execute_command(
        campaign_uid, gm.seat_uid, "scene.create", {"title": "The high pass", "live": "on"}
    )
    characters = [
        execute_command(campaign_uid, player.seat_uid, "character.create", {"name": "Wren"})
        for player in players
    ]
    return SeededCampaign(
        scene.uid, gm, tuple(players), tuple(character.uid for character in characters)
    )


def create_seat_session(campaign_uid: str, name: str, role: str) -> SeatSession:
    from django.test import Client

    from accounts.models import User
    from campaigns.models import Seat, generate_uid
    from campaigns.transactions import lock_campaign

    user = User.objects.create_user(f"user-{generate_uid()}", name=name)
    with lock_campaign(campaign_uid) as context:
        seat = context.create_row(Seat, name=name, role=role)
        seat.holders.add(user)
    client = Client()
    client.force_login(user)
    return SeatSession(campaign_uid, seat.uid, str(client.session.session_key))
