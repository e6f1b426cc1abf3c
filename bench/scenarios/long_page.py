"""Measures a journal page at the size limit that six seats have open, and its effect on others."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial
from statistics import median

from bench.clients import BenchmarkClient, ClientGroup
from bench.generator import campaign_factory
from bench.generator.campaign_factory import GeneratedCampaign
from bench.generator.text import TextGenerator
from bench.harness import Harness, generate_unique_word, start_deployment
from bench.interference import open_bet_probe
from bench.metrics import Metric
from journal.limits import MAX_PAGE_LENGTH

ROUND_COUNT = 3


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    async with AsyncExitStack() as stack:
        deployment = await start_deployment(
            stack, campaign_factory.generate_new_campaigns, harness.seed, 2
        )
        page_campaign, other_campaign = deployment.data
        url = deployment.server.url
        probe = await stack.enter_async_context(open_bet_probe(other_campaign, url))
        # In another process, so that parsing the page's frames does not delay the Bets' clients.
        run_rounds = partial(
            deployment.site.run_in_django, _run_page_rounds, page_campaign, url, harness.seed
        )
        bet_metric, (save_ms, load_ms) = await probe.measure_job(
            "saves and diffs", lambda: asyncio.to_thread(run_rounds)
        )
    yield Metric("A save of the longest page reaches six seats", save_ms, "ms")
    yield Metric("That page, opened by one more seat", load_ms, "ms")
    yield bet_metric


def _run_page_rounds(campaign: GeneratedCampaign, url: str, seed: int) -> tuple[float, float]:
    return asyncio.run(_time_page_rounds(campaign, url, seed))


async def _time_page_rounds(
    campaign: GeneratedCampaign, url: str, seed: int
) -> tuple[float, float]:
    """Return the median times of a save and of a load. Each round also merges and diffs."""
    text = _generate_dense_text(seed)
    save_durations, load_durations = [], []
    async with AsyncExitStack() as stack:
        gm = await stack.enter_async_context(BenchmarkClient(campaign.credentials[0], url, "en"))
        http = await stack.enter_async_context(gm.create_http_client())
        uid = await gm.require_command_success("page.create", title="A", text=text, readers="table")
        page_url = f"{gm.path}journal/{uid}/"
        readers = ClientGroup(campaign.credentials, [url])
        for reader in readers.clients:
            reader.page, reader.page_params = "journal-page", {"page": uid}
            await stack.enter_async_context(reader)
        for _ in range(ROUND_COUNT):
            editor = (await http.get(f"{page_url}edit/")).raise_for_status()
            fields = {"page": uid, "title": "A"}
            [fields["base"]] = re.findall(r'data-version="(\w+)"', editor.text)
            first_word, last_word = generate_unique_word(), generate_unique_word()
            for word, new_text in (
                (first_word, f"{first_word}\n\n{text}"),
                (last_word, f"{text}\n\n{last_word}"),
            ):
                sample = await readers.time_command(gm, "page.edit", word, text=new_text, **fields)
                save_durations.append(sample.duration_ms)
            text = f"{first_word}\n\n{text}\n\n{last_word}"
            start_time = time.perf_counter()
            (await http.get(page_url)).raise_for_status()
            load_durations.append((time.perf_counter() - start_time) * 1000)
            (await http.get(f"{page_url}history/")).raise_for_status()
    return median(save_durations), median(load_durations)


def _generate_dense_text(seed: int) -> str:
    generate_line = TextGenerator(seed).generate_line
    text = ""
    while len(text) < MAX_PAGE_LENGTH - 1000:
        a, b, c = (generate_line(1) for _ in range(3))
        text += f"## {a}\n\n**{a}** [[{b}]] *{c}* `{a}`\n\n| {a} | {b} |\n|-|-|\n| _{c}_ | 1 |\n\n"
    return text.strip()
