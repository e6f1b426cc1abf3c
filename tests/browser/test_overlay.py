import io
import json

from PIL import Image
from playwright.sync_api import expect

from tests.support.overlay import create_overlay_url

# Sends `message` on a second socket of the overlay, and returns the frames until it closes.
SEND_MESSAGE_SCRIPT = """(message) => new Promise((resolve) => {
  const socket = new WebSocket(new URL(document.body.dataset.live, location).href.replace("http", "ws"));
  const frames = [];
  socket.onopen = () => [JSON.stringify({ say: "hello" }), message].forEach((text) => socket.send(text));
  socket.onmessage = ({ data }) => frames.push(Object.keys(JSON.parse(data)));
  socket.onclose = () => resolve(frames);
})"""  # noqa: E501


def get_alpha_range(page):
    screenshot = Image.open(io.BytesIO(page.screenshot(omit_background=True)))
    return screenshot.convert("RGBA").getchannel("A").getextrema()


def test_overlay_follows_roll_across_restart_until_revoked(campaign, server, open_page):
    resolution = campaign.resolution
    page = open_page(None, create_overlay_url(campaign), viewport={"width": 1280, "height": 720})
    expect(page.locator(".bet")).to_have_count(3)
    page.wait_for_function("() => !document.getAnimations().length")
    assert get_alpha_range(page) == (0, 255)

    server.stop()
    expect(page.locator("body")).to_have_attribute("data-connection", "lost")
    resolution.throw_and_reveal(2, 4, 1)
    server.start()
    expect(page.locator("body")).to_have_attribute("data-connection", "socket")
    expect(page.locator(".verdict")).to_contain_text("Across")
    assert not page.context.cookies()

    campaign.gm.run_command("overlay.close")
    expect(page.locator("#overlay")).to_be_empty()
    assert get_alpha_range(page) == (0, 0)


def test_overlay_socket_gets_no_presence_and_closes_on_command(campaign, open_page):
    assert campaign.resolution
    page = open_page(None)
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    page.goto(create_overlay_url(campaign, story="on"))
    expect(page.locator("body")).to_have_attribute("data-connection", "socket")
    table = open_page(campaign.gm, campaign.build_url("table"))
    campaign.gm.run_command("post.write", text="A horn sounds.")
    expect(page.locator(".overlay-story")).to_contain_text("A horn sounds.")
    assert {key for frame in frames for key in json.loads(frame)} == {"changes", "digests"}

    command = json.dumps({"say": "do", "name": "safety.pause", "id": "a" * 20})
    assert page.evaluate(SEND_MESSAGE_SCRIPT, command) == [["changes", "digests"]]
    expect(table.locator("#paused")).to_have_count(0)


def test_overlay_fits_forty_bets_in_viewport(campaign, open_page):
    for side in (0, 1):
        wordings = "\n".join(f"A truth of ordinary length, {side}-{index}" for index in range(20))
        campaign.resolution.add_bets(campaign.english, wordings, side=side)
    page = open_page(None, create_overlay_url(campaign, layout="right"))
    expect(page.locator(".bet")).to_have_count(43)
    expect(page.locator(".overlay-board")).to_be_in_viewport(ratio=1)


def test_room_enters_full_screen_from_first_tab_stop(campaign, open_page):
    assert campaign.resolution
    page = open_page(None, create_overlay_url(campaign, layout="room"))
    page.keyboard.press("Tab")
    expect(page.locator("#full-screen")).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_function("() => document.fullscreenElement !== null")
    expect(page.locator("#full-screen")).to_be_hidden()
