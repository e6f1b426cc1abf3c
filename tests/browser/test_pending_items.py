"""A seat's own Bet, post or tab, between its input and the server's answer."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.locators import get_button, tap_truth

# Clicks `button`, and returns the texts of the visible matches of `selector` in the next frame.
CLICK_SCRIPT = """(button, selector) => new Promise((resolve) => {
  button.click();
  requestAnimationFrame(() => resolve([...document.querySelectorAll(selector)]
    .filter((element) => element.checkVisibility({ opacityProperty: true }))
    .map((element) => element.textContent.trim())));
})"""
PENDING_POST = "#log-pending > .entry"


class HeldSocket:
    """A WebSocket proxy that holds the server's frames until `release_frames` is called."""

    def __init__(self, page, url):
        self.page, self.frames, self.is_holding = page, [], False
        page.route_web_socket("**/live/**", self.connect)
        page.goto(url)
        expect(page.locator("body")).to_have_attribute("data-connection", "socket")
        self.is_holding = True

    def connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self.handle_frame)

    def handle_frame(self, text):
        frame = json.loads(text)
        if self.is_holding and frame.keys() & {"changes", "answer"}:
            self.frames.append(frame)
            self.page.evaluate("(keys) => { window.heldKeys = keys }", self.list_keys())
        else:
            self.socket.send(text)

    def list_keys(self):
        return [key for frame in self.frames for key in frame]

    def release_frames(self, key):
        """Wait for a frame with `key`, and send only that part of each held frame."""
        self.page.wait_for_function("(key) => window.heldKeys?.includes(key)", arg=key)
        parts = [{key: frame.pop(key)} for frame in self.frames if key in frame]
        self.page.evaluate("(keys) => { window.heldKeys = keys }", self.list_keys())
        for part in parts:
            self.socket.send(json.dumps(part))


@pytest.fixture
def open_table(campaign, open_page):
    def open_table(seat_client, **options):
        page = open_page(seat_client, **options)
        return page, HeldSocket(page, campaign.build_url("table"))

    return open_table


def send_post(page, text, selector=f"{PENDING_POST} .prose"):
    page.locator("#composer-text").fill(text)
    return page.locator("#post-composer button.primary").evaluate(CLICK_SCRIPT, selector)


def send_bet(page, wording, side):
    page.locator(f"#composer [name=side][value='{side}']").check()
    page.locator("#bet-wording").fill(wording)
    return page.locator("#composer > button:last-child").evaluate(CLICK_SCRIPT, ".bet.pending")


def assert_replaced_in_place(socket, pending, real):
    """The real element takes the box of the pending one before the answer arrives."""
    # The pending element can be the first to use a font.
    socket.page.evaluate("document.fonts.ready")
    pending_box = pending.bounding_box()
    socket.release_frames("changes")
    expect(real).to_have_count(1)
    assert pending.count() == 0
    assert real.bounding_box() == pytest.approx(pending_box, abs=1)
    assert real.evaluate("(element) => element.getAnimations().length") == 0
    socket.release_frames("answer")


@pytest.mark.parametrize("phone", [False, True])
def test_post_is_painted_in_next_frame_and_replaced_in_place(campaign, open_table, phone):
    assert campaign.ysolde_uid
    campaign.gm.run_command("post.write", text="Night falls.")
    page, socket = open_table(campaign.english, phone=phone)
    for typed_text, expected_text, kind in (
        ("<b>Who</b> goes there?", "<b>Who</b> goes there?", "character"),
        ("I try to light the fire", "light the fire", "character"),
        ("/ooc Back soon", "Back soon", "aside"),
        ("/gm I keep the key", "I keep the key", "whisper"),
    ):
        assert send_post(page, typed_text) == [expected_text]
        real = page.locator(f"#entries > .post-{kind}", has_text=expected_text)
        assert_replaced_in_place(socket, page.locator(f"{PENDING_POST}.post-{kind}"), real)
        expect(page.locator("#spoken p", has_text=expected_text)).to_have_count(1)


def test_private_post_is_marked_secret_while_pending(campaign, open_table):
    page, _socket = open_table(campaign.english)
    public_selector = f"{PENDING_POST}:last-child:not(.secret)"
    for text in ("/w François a", "/MJ b", "/secret 2d6", "/whispr c", "d\n/gm e", "/me /gm f"):
        assert send_post(page, text, public_selector) == []
    expect(page.locator(f"{PENDING_POST}.secret")).to_have_count(6)
    expect(page.locator(PENDING_POST).first).to_contain_text("Edith whispers to François")
    assert send_post(page, "Hello", f"{public_selector} .prose") == ["Hello"]
    page.locator("#composer-voice").select_option("whisper")
    assert send_post(page, "Psst", f"{PENDING_POST}:last-child.secret .prose") == ["Psst"]


def test_rejected_post_is_removed_and_its_text_restored(campaign, open_table):
    page, socket = open_table(campaign.english)
    assert send_post(page, "/w Nobody Hello") == ["Nobody Hello"]
    socket.release_frames("answer")
    expect(page.locator("#composer-text")).to_have_value("/w Nobody Hello")
    assert page.locator(PENDING_POST).count() == 0


@pytest.mark.parametrize("phone", [False, True])
def test_bet_is_painted_in_next_frame_and_replaced_in_place(campaign, open_table, phone):
    assert campaign.ysolde_uid
    campaign.gm.run_command("resolution.start", scene=campaign.scene_uid)
    page, socket = open_table(campaign.english, phone=phone)
    for wording, side in (("<i>Rope</i>", 0), ("Calm", 0), ("Ice", 1), ("Wind", 1)):
        assert send_bet(page, wording, side) == [wording]
        real = page.locator(f"#side-{side} .bet[id]", has_text=wording)
        assert_replaced_in_place(socket, page.locator("#sides .bet.pending"), real)
        expect(page.locator("#spoken p", has_text=wording)).to_have_count(1)


def test_secret_truth_is_not_in_balance_before_confirmation(campaign, open_table):
    assert campaign.resolution
    fields = {"scene": campaign.scene_uid, "wording": "A spy listens", "hidden": "on"}
    campaign.gm.run_command("scene_truth.add", **fields)
    page, socket = open_table(campaign.gm)
    tap_truth(page, "A spy listens")
    assert page.locator("#sides .bet.pending").count() == 0
    socket.release_frames("answer")
    button = page.locator("#dialog [data-do]")
    assert button.evaluate(CLICK_SCRIPT, ".bet.pending") == ["A spy listens"]


def test_tab_is_selected_in_next_frame_and_through_other_updates(campaign, open_table):
    assert campaign.ysolde_uid
    assert campaign.orrin_uid
    page, socket = open_table(campaign.english)
    selected_tab = page.locator(".sheet-portrait[aria-current]")
    tab = get_button(page, "Sheet: Orrin")
    campaign.gm.run_command("post.write", text="Meanwhile")
    page.wait_for_function("() => window.heldKeys")
    unrelated_frame = socket.frames.pop()

    assert len(tab.evaluate(CLICK_SCRIPT, ".sheet-portrait[aria-current][title=Orrin]")) == 1
    socket.socket.send(json.dumps(unrelated_frame))
    expect(page.locator("#entries")).to_contain_text("Meanwhile")
    expect(selected_tab).to_have_attribute("title", "Orrin")
    socket.is_holding = False
    socket.release_frames("changes")
    expect(page.locator(".table-sheet h2")).to_have_text("Orrin")
    expect(selected_tab).to_have_attribute("title", "Orrin")
