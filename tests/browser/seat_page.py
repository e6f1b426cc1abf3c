"""One seat's browser page, driven in that seat's language, with an interaction counter."""

import base64
from collections import Counter, defaultdict
from contextlib import contextmanager

from django.utils import translation
from playwright.sync_api import expect

from tests.browser.test_composer import TRANSFER_IMAGE_SCRIPT

# `sessionStorage` keeps the counts across a navigation. A radio button counts as a click only.
COUNTER_SCRIPT = """
const increment = (key) => (sessionStorage[key] = Number(sessionStorage[key] ?? 0) + 1);
addEventListener("pointerdown", () => increment("clicks"), true);
addEventListener("input", ({ target }) => {
  if (target.matches("[type=radio], [type=checkbox]") || target === window.lastField) return;
  window.lastField = target;
  increment("fields");
}, true);
"""
RESET_COUNTS_SCRIPT = "window.lastField = null; sessionStorage.clicks = sessionStorage.fields = 0"
READ_COUNTS_SCRIPT = "({ clicks: +sessionStorage.clicks, fields: +sessionStorage.fields })"
LIST_OVERFLOWS_SCRIPT = """[...document.querySelectorAll("html, [data-pane], #log-scroll")]
  .filter((element) => element.scrollWidth > element.clientWidth)
  .map((element) => element.id || element.tagName)"""


class SeatPage:
    def __init__(self, page, language):
        self.page, self.language = page, language
        self.counts_by_task = defaultdict(Counter)
        self.dialog = page.locator("#dialog")
        self.post_field = page.locator("#composer-text")
        page.add_init_script(COUNTER_SCRIPT)

    @contextmanager
    def count_interactions(self, task):
        """Add the block's clicks and fields to `counts_by_task[task]`."""
        self.page.evaluate(RESET_COUNTS_SCRIPT)
        yield
        self.counts_by_task[task].update(self.page.evaluate(READ_COUNTS_SCRIPT))

    def translate_message(self, message, **params):
        with translation.override(self.language):
            return translation.gettext(message) % params

    def get_button(self, message, parent=None, **params):
        name = self.translate_message(message, **params)
        return (parent or self.page).get_by_role("button", name=name, exact=True)

    def get_field(self, message, parent=None, **params):
        return (parent or self.page).get_by_label(
            self.translate_message(message, **params), exact=True
        )

    def click_button(self, message, parent=None, **params):
        self.get_button(message, parent, **params).click()

    def click_board_action(self, message, **params):
        """Assert that the button is on screen before Playwright scrolls to it."""
        button = self.get_button(message, self.page.locator(".board-actions"), **params)
        expect(button).to_be_in_viewport(ratio=0.99)
        button.click()

    def submit_dialog(self, message):
        self.click_button(message, self.dialog)
        expect(self.dialog).to_be_hidden()

    def wait_for_socket(self):
        expect(self.page.locator("body")).to_have_attribute("data-connection", "socket")

    def show_pane(self, name):
        if not self.page.locator(f"[data-pane={name}]").is_visible():
            self.page.locator(f".table-tabs [data-tab={name}]").click()

    def send_post(self, text):
        self.show_pane("log")
        self.post_field.fill(text)
        self.post_field.press("Enter")
        expect(self.post_field).to_be_empty()

    def paste_image(self, content):
        data = base64.b64encode(content).decode()
        self.post_field.evaluate(TRANSFER_IMAGE_SCRIPT, ["paste", data])

    def select_side(self, side):
        self.page.locator(f"#composer [name=side][value='{side}']").check()

    def type_bet(self, text):
        expect(self.page.locator("[data-betting]")).to_be_attached()
        self.show_pane("balance")
        self.page.locator("#bet-wording").fill(text)
        self.page.locator("#bet-wording").press("Enter")

    def assert_no_overflow(self, step):
        assert self.page.evaluate(LIST_OVERFLOWS_SCRIPT) == [], f"horizontal overflow at {step}"
