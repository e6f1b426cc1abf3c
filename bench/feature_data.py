"""Adds folders, dates, a random table and unread mentions to a campaign, and lists their pages."""

from functools import partial
from itertools import batched
from typing import Any

from django.urls import reverse

from bench.generator.campaign_factory import GeneratedCampaign
from bench.generator.text import TextGenerator
from bench.page_requests import GM_SEAT_INDEX, PLAYER_SEAT_INDEX, PageRequest
from campaigns.commands import execute_command
from campaigns.models import Seat
from campaigns.visibility import TABLE
from journal.models import Page
from table.models import OverlayLink

FOLDER_PAGE_COUNT = 20
RANDOM_TABLE_NAME = "Weather"


def add_feature_data(campaign: GeneratedCampaign, seed: int) -> list[str]:
    """Add amounts in proportion to the campaign's pages. Return the first folder's page uids."""
    generate_line = TextGenerator(seed).generate_line
    pages = Page.objects.filter(campaign__uid=campaign.uid, audience=TABLE).order_by("pk")
    page_uids = list(pages.values_list("uid", flat=True))
    run_command = partial(_run_gm_command, campaign)
    for index, uids in enumerate(batched(page_uids, FOLDER_PAGE_COUNT, strict=False)):
        run_command("pages.move", pages=list(uids), folder=f"Places/{index}")
        run_command("pages.tag", pages=list(uids), tags=f"tag{index}")
    player_name = get_player_name(campaign)
    for year, page_uid in enumerate(page_uids[::10], 1):
        run_command("page.set_date", page=page_uid, text=f"Year {year}", sort_key=str(year))
        run_command("post.write", text=f"@{player_name} {generate_line()}")
    entries = "\n".join(generate_line() for _ in page_uids[::2])
    run_command("random_table.create", name=RANDOM_TABLE_NAME, text=entries)
    return page_uids[:FOLDER_PAGE_COUNT]


def get_player_name(campaign: GeneratedCampaign) -> str:
    seat_uid = campaign.credentials[PLAYER_SEAT_INDEX].seat_uid
    return Seat.objects.get(campaign__uid=campaign.uid, uid=seat_uid).name


def open_overlay(campaign: GeneratedCampaign) -> str:
    """Return the token of the overlay's link."""
    _run_gm_command(campaign, "overlay.open")
    return OverlayLink.objects.get(campaign__uid=campaign.uid).token


def build_feature_requests(campaign: GeneratedCampaign, _seed: int) -> dict[str, PageRequest]:
    token = open_overlay(campaign)

    def build_url(name: str, **query: str) -> str:
        return reverse(name, args=[campaign.uid], query=query)

    player_urls = {
        "inbox, with mentions": reverse("inbox"),
        "inbox_unread": reverse("inbox_unread"),
        "waiting": reverse("waiting"),
        "journal, with folders": build_url("journal"),
        "journal, a folder": build_url("journal", folder="Places/1"),
        "journal, a tag": build_url("journal", tag="tag1"),
        "timeline, with dates": build_url("timeline"),
        "overlay": reverse("overlay", args=[token], query={"story": "on"}),
        "overlay_live": reverse("overlay_live", args=[token], query={"story": "on"}),
    }
    gm_urls = {
        "random_tables, with a table": build_url("random_tables"),
        "download_pack": build_url("download_pack"),
    }
    return {
        name: PageRequest(url, seat_index)
        for seat_index, urls in ((PLAYER_SEAT_INDEX, player_urls), (GM_SEAT_INDEX, gm_urls))
        for name, url in urls.items()
    }


def _run_gm_command(campaign: GeneratedCampaign, name: str, /, **fields: Any) -> None:
    execute_command(campaign.uid, campaign.credentials[GM_SEAT_INDEX].seat_uid, name, fields)
