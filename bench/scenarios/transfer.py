"""Measures export and import: duration by campaign size, and peak memory by image size."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from io import BytesIO
from pathlib import Path

import httpx
import PIL.Image

from bench.generator import campaign_factory
from bench.generator.campaign_factory import (
    LARGE_SEASON_COUNT,
    TYPICAL_SEASON_COUNT,
    GeneratedCampaign,
)
from bench.harness import Deployment, Harness, build_http_client, get_memory_bytes, start_deployment
from bench.metrics import Metric, check_maximum, check_ratio
from bench.release import time_release_jobs
from campaigns import images
from campaigns.commands import execute_command
from campaigns.image_encoding import EncodedImage
from campaigns.transactions import lock_campaign
from exports.views.imports import CHUNK_BYTES

# Even the smaller count fills many upload chunks, so those buffers do not count as growth.
SMALL_IMAGE_COUNT, LARGE_IMAGE_COUNT = 20, 80
# As a percentage of the added images' size. Keeping them all in memory would be 100.
MAX_MEMORY_GROWTH_PERCENT = 25
JOBS = ("Export", "Book", "Import")


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    typical_durations, large_durations = [
        await _time_export_and_import(deployment)
        for deployment in await harness.get_deployments(TYPICAL_SEASON_COUNT, LARGE_SEASON_COUNT)
    ]
    release_durations = {}
    if harness.compares_with_release:
        release_durations = await asyncio.to_thread(time_release_jobs, harness.seed, JOBS)
    job_durations = zip(JOBS, typical_durations, large_durations, strict=True)
    for job, typical_seconds, large_seconds in job_durations:
        checks = [check_ratio(large_seconds, typical_seconds, "usual", 12)]
        if release_durations:
            name = f"0.1.0's {release_durations[job]:g} s"
            checks.append(check_ratio(large_seconds, release_durations[job], name, 0.5, goal=0.25))
        yield Metric(f"{job} of a large campaign", large_seconds, "s", checks)

    async with AsyncExitStack() as stack:
        image_deployment = await start_deployment(
            stack, campaign_factory.generate_new_campaigns, harness.seed, 1
        )
        [campaign] = image_deployment.data
        deployment = Deployment(image_deployment.site, image_deployment.server, campaign)
        peaks, added_bytes = [], []
        for count in (SMALL_IMAGE_COUNT, LARGE_IMAGE_COUNT - SMALL_IMAGE_COUNT):
            added_bytes.append(deployment.site.run_in_django(_add_images, deployment.data, count))
            await _time_export_and_import(deployment)
            peaks.append(get_memory_bytes(deployment.server, "VmHWM"))
    growth_percent = 100 * (peaks[1] - peaks[0]) / added_bytes[1]
    label = f"Their peak memory grows, for {added_bytes[1] / 1e6:.0f} MB more images"
    checks = [check_maximum(growth_percent, MAX_MEMORY_GROWTH_PERCENT)]
    yield Metric(label, growth_percent, "%", checks)


async def _time_export_and_import(deployment: Deployment[GeneratedCampaign]) -> list[float]:
    """Return the duration of each of `JOBS`, in seconds."""
    export_url = f"/c/{deployment.data.uid}/export"
    path = deployment.site.directory / "campaign.zip"
    async with build_http_client(deployment) as client:
        client.timeout = httpx.Timeout(300)
        steps = [
            download_file(client, f"{export_url}/archive/", path),
            download_file(client, f"{export_url}/book/", Path(os.devnull)),
            upload_archive(client, path),
        ]
        durations = []
        for step in steps:
            start_time = time.perf_counter()
            await step
            durations.append(time.perf_counter() - start_time)
    return durations


async def download_file(client: httpx.AsyncClient, url: str, path: Path) -> None:
    async with client.stream("GET", url) as response:
        with path.open("wb") as output_file:
            async for chunk in response.raise_for_status().aiter_bytes():
                output_file.write(chunk)


async def upload_archive(client: httpx.AsyncClient, path: Path) -> str:
    """Upload `path` as `static/js/transfer/upload.js` does, and return the next page's URL."""
    urls = (await client.post("/import/begin/", data={"size": path.stat().st_size})).json()
    with path.open("rb") as input_file:
        while chunk := input_file.read(CHUNK_BYTES):
            params = {"offset": input_file.tell() - len(chunk)}
            await client.post(urls["chunk"], data=params, files={"chunk": chunk})
    (await client.post(urls["finish"])).raise_for_status()
    return await wait_for_job(client, urls["progress"])


async def wait_for_job(client: httpx.AsyncClient, progress_url: str) -> str:
    """Return the URL that the job redirects to."""
    state: dict[str, str] = {}
    while not {"go", "refusal"} & set(state):
        await asyncio.sleep(0.1)
        state = (await client.get(progress_url)).json()
    if "refusal" in state:
        raise RuntimeError(state["refusal"])
    return state["go"]


def _add_images(campaign: GeneratedCampaign, count: int) -> int:
    """Add `count` incompressible noise images, and return their total size in bytes."""
    webp = BytesIO()
    size = (1200, 1200)
    PIL.Image.effect_noise(size, 80).convert("RGB").save(webp, "WEBP", quality=95, method=0)
    encoded_image = EncodedImage(webp.getvalue(), *size)
    gm_arguments = (campaign.uid, campaign.credentials[0].seat_uid)
    for _ in range(count):
        with lock_campaign(*gm_arguments) as context:
            image_uid = images.store_image(context, encoded_image)
        page = {"title": image_uid, "text": f"![A map](image:{image_uid})", "readers": "table"}
        execute_command(*gm_arguments, "page.create", page)
    return count * len(encoded_image.webp)
