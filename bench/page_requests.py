"""The URL of every page of a generated campaign, and helpers to measure it with a cold cache."""

from dataclasses import dataclass, field
from functools import partial

from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from bench.generator.campaign_factory import GeneratedCampaign
from bench.generator.text import TextGenerator
from campaigns.models import Event, PlaySession
from campaigns.transactions import lock_campaign
from journal.models import Page
from resolution.models import Resolution, Scene
from sheets.models import SheetVersion

GM_SEAT_INDEX, PLAYER_SEAT_INDEX = 0, 1


@dataclass(frozen=True)
class PageRequest:
    url: str
    seat_index: int
    headers: dict[str, str] = field(default_factory=dict)


def build_page_requests(campaign: GeneratedCampaign, seed: int) -> dict[str, PageRequest]:
    """Return requests by a label that starts with the URL name. Detail pages use the oldest row."""
    campaign_filter = {"campaign__uid": campaign.uid}
    versions = SheetVersion.objects.filter(**campaign_filter).order_by("pk")
    first_version = versions[0]
    character_uid = first_version.character.uid
    page = Page.objects.filter(**campaign_filter, audience="@table").order_by("pk")[0]
    scene_uid, resolution_uid, session_uid = (
        model._default_manager.filter(**campaign_filter).order_by("pk")[0].uid
        for model in (Scene, Resolution, PlaySession)
    )
    post_uid = Event.objects.filter(**campaign_filter, kind="post.narration").order_by("pk")[0].uid
    words = TextGenerator(seed).words

    def build_request(seat_index: int, name: str, *args: str, **query: str) -> PageRequest:
        return PageRequest(reverse(name, args=[campaign.uid, *args], query=query), seat_index)

    as_gm = partial(build_request, GM_SEAT_INDEX)
    as_player = partial(build_request, PLAYER_SEAT_INDEX)

    return {
        "home": PageRequest(reverse("home"), PLAYER_SEAT_INDEX),
        "inbox": PageRequest(reverse("inbox"), PLAYER_SEAT_INDEX),
        "table": as_gm("table"),
        "table, a player's": as_player("table"),
        "table, a past resolution": as_player("table", past=resolution_uid),
        "desk": as_gm("desk"),
        "scene": as_gm("scene", scene_uid),
        "people": as_gm("people"),
        "locked_whispers": as_player("locked_whispers"),
        "settings": as_gm("settings"),
        "prisms": as_gm("prisms"),
        "random_tables": as_gm("random_tables"),
        "characters": as_gm("characters"),
        "sheet": as_player("sheet", character_uid),
        "sheet_history": as_player("sheet_history", character_uid),
        "sheet_at": as_player("sheet_at", character_uid, session_uid),
        "sheet_comparison": as_player(
            "sheet_comparison", character_uid, **{"from": first_version.uid}
        ),
        "sheet_import": as_gm("sheet_import"),
        "journal": as_gm("journal"),
        "journal_new": as_gm("journal_new"),
        "journal_page": as_player("journal_page", page.uid),
        "journal_edit": as_gm("journal_edit", page.uid),
        "journal_history": as_gm("journal_history", page.uid),
        "timeline": as_player("timeline"),
        "chronicle": as_player("chronicle"),
        "chronicle_session": as_player("chronicle_session", session_uid),
        "chronicle_entry": as_player("chronicle_entry", post_uid),
        "chronicle_resolution": as_player("chronicle_resolution", resolution_uid),
        "statistics": as_player("statistics"),
        "streaming": as_gm("streaming"),
        "publishing": as_gm("publishing"),
        "publishing_preview": as_gm("publishing_preview", "session", session_uid),
        "delete_campaign": as_gm("delete_campaign"),
        "export": as_gm("export"),
        "campaign_import": as_gm("campaign_import"),
        "search, the commonest word": as_player("search", q=words[0]),
        "search, two words": as_gm("search", q=f"{words[3]} {words[20]}"),
        "search, a name": as_gm("search", q=first_version.name),
    }


def invalidate_cache(campaign_uid: str) -> None:
    """Run a command transaction that marks every table as written: the worst case for the cache."""
    with lock_campaign(campaign_uid) as context:
        for table in connection.introspection.django_table_names():
            context.snapshot.track_write(table)


def count_queries(campaign: GeneratedCampaign, request: PageRequest) -> int:
    client = Client(headers={"host": "localhost", **request.headers})
    credentials = campaign.credentials[request.seat_index]
    client.cookies[settings.SESSION_COOKIE_NAME] = credentials.session_key
    client.get(request.url)
    invalidate_cache(campaign.uid)
    with CaptureQueriesContext(connection) as queries:
        status = client.get(request.url).status_code
    if status >= 400:
        raise RuntimeError(f"{request.url} returned status {status}.")
    return len(queries)
