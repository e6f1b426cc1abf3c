"""Measures load size and click-to-paint latency with two players in Chromium."""

import asyncio
from collections.abc import AsyncIterator
from statistics import median

from playwright.async_api import Browser, Page, WebSocketRoute, async_playwright

from bench.clients import BenchmarkClient
from bench.generator.campaign_factory import TYPICAL_SEASON_COUNT, GeneratedCampaign
from bench.harness import Deployment, Harness
from bench.metrics import Metric, check_maximum, check_ratio
from tooling.harness.chromium import find_chromium

CLICK_COUNT = 20
MAX_LOAD_KB = 150
ROUND_TRIP_SECONDS = 0.2

_RESOURCE_SIZES_SCRIPT = """() => performance.getEntries()
    .filter((entry) => entry.encodedBodySize && !/[.](woff2|svg|webp)$/.test(entry.name))
    .map((entry) => entry.encodedBodySize)"""
_RECORD_CLICKS_SCRIPT = """() => addEventListener("click", (event) => {
    window.clickedAt = performance.timeOrigin + event.timeStamp }, true)"""
# A message posted from an animation frame is delivered once that frame is painted.
_WATCH_PAINT_SCRIPT = """() => {
    const bets = () => [...document.querySelectorAll("li.bet[id]")].map((bet) => bet.id);
    const known = bets();
    window.painted = new Promise((resolve) => document.addEventListener("live:patched", () => {
        const id = bets().find((id) => !known.includes(id));
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve([id, performance.timeOrigin + performance.now()]);
        if (id) requestAnimationFrame(() => port2.postMessage(""));
    }));
}"""

# Clicks `button`, and counts animation frames until one more visible element matches `selector`.
_COUNT_FRAMES_SCRIPT = """async (button, selector) => {
    const countVisible = () => [...document.querySelectorAll(selector)]
        .filter((element) => element.checkVisibility({ opacityProperty: true })).length;
    const initialCount = countVisible();
    button.click();
    for (let frameCount = 1; frameCount < 600; frameCount++) {
        await new Promise(requestAnimationFrame);
        if (countVisible() > initialCount) return frameCount;
    }
    throw new Error(`No new element matches ${selector}.`);
}"""


async def run_scenario(harness: Harness) -> AsyncIterator[Metric]:
    [deployment] = await harness.get_deployments(TYPICAL_SEASON_COUNT)
    campaign = deployment.data
    async with (
        async_playwright() as playwright,
        BenchmarkClient(campaign.credentials[0], deployment.server.url, "en") as gm,
    ):
        chromium = await playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-background-networking"]
        )
        sender_page, observer_page = [
            await _open_table_page(chromium, deployment, seat_index) for seat_index in (1, 2)
        ]
        sizes = await sender_page.evaluate(_RESOURCE_SIZES_SCRIPT)
        load_kb = sum(sizes) / 1000
        label = f"The table's first load, as sent, in {len(sizes)} files"
        yield Metric(label, load_kb, "KB", [check_maximum(load_kb, MAX_LOAD_KB)])

        await sender_page.evaluate(_RECORD_CLICKS_SCRIPT)
        baseline_samples, durations = [], []
        for _ in range(CLICK_COUNT):
            baseline_samples += await harness.sample_baseline()
            await observer_page.evaluate(_WATCH_PAINT_SCRIPT)
            await sender_page.locator('[data-pane=sheet] [data-bet="0"]').nth(10).click()
            element_id, paint_time = await observer_page.evaluate("window.painted")
            durations.append(paint_time - await sender_page.evaluate("window.clickedAt"))
            await gm.require_command_success(
                "bet.withdraw",
                resolution=campaign.resolution_uid,
                bet=element_id.removeprefix("b-"),
            )
            for page in (sender_page, observer_page):
                await page.locator(f"#{element_id}").wait_for(state="detached")
        slow_page = await _open_table_page(chromium, deployment, 1, has_latency=True)
        async for metric in _count_frames_to_own_paint(slow_page):
            yield metric
        chip_id = await slow_page.locator(".bet[data-local-confirmed]").get_attribute("id")
        await gm.require_command_success(
            "bet.withdraw", resolution=campaign.resolution_uid, bet=str(chip_id).removeprefix("b-")
        )
        await chromium.close()
    median_ms = median(durations)
    checks = [check_ratio(median_ms, median(baseline_samples), "floor")]
    yield Metric("From a tap to the Bet painted on another screen", median_ms, "ms", checks)


async def _count_frames_to_own_paint(page: Page) -> AsyncIterator[Metric]:
    await page.locator("#composer-text").fill("The wind rises.")
    tab_id = await page.locator(".sheet-portrait:not([aria-current])").first.get_attribute("id")
    for name, button_selector, result_selector in (
        ("Bet", '[data-pane=sheet] [data-bet="0"] >> nth=10', "#sides .bet"),
        ("post", "#post-composer button.primary", "#log-scroll .post"),
        ("tab", f"#{tab_id}", f"#{tab_id}[aria-current]"),
    ):
        button = page.locator(button_selector)
        frame_count = await button.evaluate(_COUNT_FRAMES_SCRIPT, result_selector)
        label = f"Frames to my own {name}, at {ROUND_TRIP_SECONDS * 1000:.0f} ms of latency"
        yield Metric(label, frame_count, "", [check_maximum(frame_count, 1)])


def _delay_socket(socket: WebSocketRoute) -> None:
    server = socket.connect_to_server()
    call_later = asyncio.get_running_loop().call_later
    socket.on_message(lambda text: call_later(ROUND_TRIP_SECONDS / 2, server.send, text))
    server.on_message(lambda text: call_later(ROUND_TRIP_SECONDS / 2, socket.send, text))


async def _open_table_page(
    chromium: Browser,
    deployment: Deployment[GeneratedCampaign],
    seat_index: int,
    *,
    has_latency: bool = False,
) -> Page:
    context = await chromium.new_context(viewport={"width": 1440, "height": 900})
    session_key = deployment.data.credentials[seat_index].session_key
    await context.add_cookies(
        [{"name": "sessionid", "value": session_key, "url": deployment.server.url}]
    )
    page = await context.new_page()
    if has_latency:
        await page.route_web_socket("**/live/**", _delay_socket)
    await page.goto(f"{deployment.server.url}/c/{deployment.data.uid}/")
    await page.locator("body[data-connection=socket]").wait_for()
    return page
