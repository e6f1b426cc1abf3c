"""Measures another table's Bets during each heavy job on a usual campaign."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path

import httpx

from accounts.models import User
from bench.clients import require_acceptance
from bench.generator import campaign_factory
from bench.generator.campaign_factory import TYPICAL_SEASON_COUNT, GeneratedCampaign
from bench.harness import Harness, build_http_client, generate_unique_word
from bench.interference import open_bet_probe
from bench.metrics import Metric
from bench.scenarios.notes import PHOTO_SIZES, build_photo
from bench.scenarios.transfer import download_file, upload_archive
from campaigns.models import Seat


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    [deployment] = await harness.get_deployments(TYPICAL_SEASON_COUNT)
    site, campaign = deployment.site, deployment.data
    [other_campaign] = await asyncio.to_thread(
        site.run_in_django, campaign_factory.generate_new_campaigns, harness.seed + 1, 1
    )
    site.run_in_django(_make_gm_owner, campaign)
    photo = build_photo(PHOTO_SIZES[0])
    export_url = f"/c/{campaign.uid}/export"
    archive_path, null_path = site.directory / "usual.zip", Path(os.devnull)
    async with (
        open_bet_probe(other_campaign, deployment.server.url) as probe,
        build_http_client(deployment) as client,
    ):
        client.timeout = httpx.Timeout(300)
        jobs: dict[str, Callable[[], Awaitable[object]]] = {
            "an export": partial(download_file, client, f"{export_url}/archive/", archive_path),
            "an import": partial(upload_archive, client, archive_path),
            "a book": partial(download_file, client, f"{export_url}/book/", null_path),
            "a PDF": partial(download_file, client, f"{export_url}/pdf/", null_path),
            "an image": partial(_upload_image, client, campaign, photo),
            "a backup": partial(_create_backup, client),
        }
        for job_name, run_job in jobs.items():
            metric, _result = await probe.measure_job(job_name, run_job)
            yield metric


def _make_gm_owner(campaign: GeneratedCampaign) -> None:
    user = Seat.objects.get(
        campaign__uid=campaign.uid, uid=campaign.credentials[0].seat_uid
    ).holders.get()
    User.objects.filter(pk=user.pk).update(is_owner=True)


async def _upload_image(
    client: httpx.AsyncClient, campaign: GeneratedCampaign, photo: bytes
) -> None:
    response = await client.post(
        f"/c/{campaign.uid}/do/page.upload",
        files={"picture": ("photo.jpg", photo)},
        headers={"Command-Id": generate_unique_word() + generate_unique_word()},
    )
    require_acceptance("page.upload", response.raise_for_status().json()["answer"])


async def _create_backup(client: httpx.AsyncClient) -> None:
    response = await client.post("/owner/backups/create/")
    if response.headers.get("Location") != "/owner/backups/":
        raise RuntimeError(f"The backup request returned status {response.status_code}.")
