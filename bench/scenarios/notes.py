"""Measures the import of a large directory of notes, and its effect on another campaign."""

import asyncio
import random
import re
import string
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import httpx
import PIL.Image

from bench.generator import campaign_factory
from bench.harness import Deployment, Harness, build_http_client, start_deployment
from bench.interference import open_bet_probe
from bench.metrics import Metric, check_maximum
from bench.scenarios.transfer import upload_archive, wait_for_job

NOTE_COUNT = 2000
IMAGE_MEGABYTES = 300
# Each size gets an equal share of `IMAGE_MEGABYTES`.
PHOTO_SIZES = ((4000, 3000), (1920, 1280))
MAX_IMPORT_SECONDS = 120


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    async with AsyncExitStack() as stack:
        deployment = await start_deployment(
            stack, campaign_factory.generate_new_campaigns, harness.seed, 2
        )
        gm_campaign, other_campaign = deployment.data
        path = deployment.site.directory / "notes.zip"
        await asyncio.to_thread(_write_notes_archive, path, harness.seed)
        probe = await stack.enter_async_context(
            open_bet_probe(other_campaign, deployment.server.url)
        )
        http_client = await stack.enter_async_context(
            build_http_client(Deployment(deployment.site, deployment.server, gm_campaign))
        )
        bet_metric, seconds = await probe.measure_job(
            "an import of notes", lambda: _time_import(http_client, path)
        )
    label = f"Import of {NOTE_COUNT:,} notes and {IMAGE_MEGABYTES} MB of images"
    yield Metric(label, seconds, "s", [check_maximum(seconds, MAX_IMPORT_SECONDS)])
    yield bet_metric


async def _time_import(client: httpx.AsyncClient, path: Path) -> float:
    """Return the seconds from the start of the upload to the report."""
    start_time = time.perf_counter()
    preview = await client.get(await upload_archive(client, path))
    [apply_url] = re.findall(r'id="preview"[^>]* action="([^"]+)"', preview.text)
    response = await client.post(apply_url, data={"kinds": "page " * NOTE_COUNT})
    report = await client.get(await wait_for_job(client, response.json()["progress"]))
    if f"{NOTE_COUNT} new pages" not in report.text:
        raise RuntimeError(f"The report does not count NOTE_COUNT={NOTE_COUNT} new pages.")
    return time.perf_counter() - start_time


def _write_notes_archive(path: Path, seed: int) -> None:
    generator = random.Random(seed)
    words = [
        "".join(generator.choices(string.ascii_lowercase, k=generator.randint(2, 9)))
        for _ in range(8000)
    ]
    bytes_per_size = IMAGE_MEGABYTES * 1_000_000 // len(PHOTO_SIZES)
    photos = [
        photo
        for photo in map(build_photo, PHOTO_SIZES)
        for _ in range(bytes_per_size // len(photo) + 1)
    ]
    with ZipFile(path, "w") as archive:
        for index in range(NOTE_COUNT):
            blocks = [f"---\ntags: [tag{index % 30}]\n---"]
            for part in range(5):
                prose = " ".join(generator.choices(words, k=90))
                link = f"[[Note {generator.randrange(NOTE_COUNT)}#Part 1|see]]"
                blocks.append(f"## Part {part}\n\n{prose} {link}")
            if index < len(photos):
                # The trailing bytes make each file distinct, so that none is deduplicated.
                archive.writestr(f"images/{index}.jpg", photos[index] + str(index).encode())
                blocks.append(f"![[{index}.jpg]]")
            name = f"Region {index % 20}/Area {index % 7}/Note {index}.md"
            archive.writestr(name, "\n\n".join(blocks))


def build_photo(size: tuple[int, int]) -> bytes:
    """Return a JPEG of blurred colours with grain, of about 0.4 bytes a pixel like a phone's."""
    coarse_size = (size[0] // 40, size[1] // 40)
    channels = [PIL.Image.effect_noise(coarse_size, 70) for _ in range(3)]
    colours = PIL.Image.merge("RGB", channels).resize(size)
    grain = PIL.Image.effect_noise(size, 40).convert("RGB")
    jpeg = BytesIO()
    PIL.Image.blend(colours, grain, 0.22).save(jpeg, "JPEG", quality=92)
    return jpeg.getvalue()
