"""Generates campaigns in mid-session: six seats, a full log, and twelve Bets in the balance."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection, transaction

from accounts.models import User
from bench.generator.row_copier import duplicate_campaign, duplicate_season
from bench.generator.season import BET_COUNT, SeasonGenerator
from bench.generator.text import TextGenerator
from campaigns.log.loaders import WINDOW_SIZE
from campaigns.models import Campaign, Seat, generate_uid
from campaigns.write_tracking import allow_untracked_writes
from resolution.choices import ResolutionState
from resolution.models import Resolution
from search.rebuilding import index_campaign
from sheets.loaders import get_characters
from tooling.harness.factories import SeatSession

TYPICAL_SEASON_COUNT, LARGE_SEASON_COUNT = 5, 50
SESSIONS_PER_SEASON = 10
LANGUAGES = ("en", "en", "en", "en", "fr", "fr")


@dataclass(frozen=True)
class GeneratedCampaign:
    uid: str
    # The GM's credentials come first.
    credentials: tuple[SeatSession, ...]
    scene_uid: str
    resolution_uid: str


def generate_campaign(
    seed: int, season_count: int, session_count: int = SESSIONS_PER_SEASON
) -> GeneratedCampaign:
    with _disable_fsync():
        season = SeasonGenerator(TextGenerator(seed))
        season.play_sessions(session_count)
        duplicate_season(season.uid, season_count, season.text_generator)
        characters = get_characters(season.gm.build_view_context().snapshot)
        # The last season's copies are the newest: one character per seat, the GM's last.
        *season.hero_uids, season.rival_uid = list(characters)[-len(LANGUAGES) :]
        for character_uid in (*season.hero_uids, season.rival_uid):
            season.gm.run_command("character.bring_back", character=character_uid)
        _start_session(season)
        return _build_generated_campaign(Campaign.objects.get(uid=season.uid))


def generate_indexed_campaign(seed: int, season_count: int) -> GeneratedCampaign:
    """Generate a campaign with a complete search index, which copied rows would lack."""
    campaign = generate_campaign(seed, season_count)
    with _disable_fsync():
        index_campaign(Campaign.objects.get(uid=campaign.uid).pk)
    return campaign


def generate_new_campaigns(seed: int, count: int) -> list[GeneratedCampaign]:
    """Generate `count` campaigns with no history."""
    with _disable_fsync():
        season = SeasonGenerator(TextGenerator(seed))
        season.create_sheets()
        _start_session(season)
        duplicate_campaign(season.uid, count, season.text_generator)
        with transaction.atomic():
            campaigns = Campaign.objects.order_by("-pk")[:count]
            return [_build_generated_campaign(campaign) for campaign in campaigns]


def _start_session(season: SeasonGenerator) -> None:
    season.gm.run_command("session.start")
    scene_uid = season.create_scene()
    season.create_posts(scene_uid, WINDOW_SIZE)
    season.start_resolution_with_bets(scene_uid, BET_COUNT)


def _build_generated_campaign(campaign: Campaign) -> GeneratedCampaign:
    seats = Seat.objects.filter(campaign=campaign).order_by("pk")
    credentials = (
        SeatSession(campaign.uid, seat.uid, _create_login_session(seat, language))
        for seat, language in zip(seats, LANGUAGES, strict=True)
    )
    open_resolutions = Resolution.objects.filter(campaign=campaign, state=ResolutionState.OPEN)
    scene_uid, resolution_uid = open_resolutions.values_list("scene__uid", "uid").get()
    return GeneratedCampaign(campaign.uid, tuple(credentials), scene_uid, resolution_uid)


def _create_login_session(seat: Seat, language: str) -> str:
    user = User.objects.create_user(f"user-{generate_uid()}", name=seat.name, language=language)
    # No server has loaded the generated campaign yet.
    with allow_untracked_writes():
        seat.holders.add(user)
    session = SessionStore()
    session[SESSION_KEY] = str(user.pk)
    session[BACKEND_SESSION_KEY] = "django.contrib.auth.backends.ModelBackend"
    session[HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.create()
    return str(session.session_key)


@contextmanager
def _disable_fsync() -> Iterator[None]:
    """Disable SQLite's synchronous writes on this connection only, within the block."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    connection.cursor().execute("PRAGMA synchronous=OFF")
    try:
        yield
    finally:
        connection.close()
