"""The chime, the badge, the inbox and the service worker.

Chromium's own push service is on the internet, so `PushManager` is replaced by one that returns a
subscription of the mock service. The DevTools protocol then delivers what the mock decrypted.
The headless shell has no system notifications, so the worker's `showNotification` is recorded.
"""

import json
import re

import pytest
from playwright.sync_api import expect

from campaigns.log.loaders import WINDOW_SIZE
from notifications.models import Notification
from notifications.push.vapid import get_public_key
from tests.notifications.mock_push import MockPushService
from tooling.harness.processes import wait_until

PUSH_MANAGER_SCRIPT = """({ endpoint, ...keys }) => {
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    window.serverKey = applicationServerKey;
    return { endpoint, toJSON: () => ({ keys }) };
  };
}"""
COUNT_CALLS_SCRIPT = """
  window.calls = { permission: 0, note: 0 };
  const { requestPermission } = Notification;
  Notification.requestPermission = () => (calls.permission++, requestPermission());
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (time) { calls.note++; start.call(this, time); };
"""
RECORD_NOTIFICATIONS_SCRIPT = """() => {
  registration.showNotification = async (title, options) => (self.shown = { title, ...options });
  clients.openWindow = async (url) => (self.openedUrl = url);
}"""
CLICK_NOTIFICATION_SCRIPT = """() => new Promise((resolve) => {
  const notification = { ...shown, close() {} };
  const fields = { notification, waitUntil: resolve };
  dispatchEvent(Object.assign(new Event("notificationclick"), fields));
}).then(() => self.openedUrl)"""


@pytest.fixture
def push_service(server, monkeypatch):
    with MockPushService() as service:
        monkeypatch.setenv("REGARD_PUSH_ORIGINS", service.origin)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        server.stop()
        server.start()
        yield service


def open_settings(page):
    page.get_by_label("Menu", exact=True).click()
    page.get_by_role("button", name="Notification settings").click()
    return page.get_by_role("switch", name="Push notifications")


def set_focus(page, has_focus):
    """Playwright makes every page report that it has the focus."""
    page.evaluate("(hasFocus) => { document.hasFocus = () => hasFocus; }", has_focus)
    page.evaluate("dispatchEvent(new Event(document.hasFocus() ? 'focus' : 'blur'))")


def deliver_push(page, origin, message):
    cdp_session = page.context.new_cdp_session(page)
    registrations = []
    cdp_session.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda event: registrations.extend(event["registrations"]),
    )
    cdp_session.send("ServiceWorker.enable")
    wait_until(lambda: page.title() and registrations, "the service worker's registration")
    fields = {"origin": origin, "registrationId": registrations[0]["registrationId"]}
    cdp_session.send("ServiceWorker.deliverPushMessage", fields | {"data": json.dumps(message)})


def test_push_skips_viewer_of_table_and_its_click_opens_the_post(
    campaign, server, open_page, push_service
):
    subscription = push_service.create_subscription(get_public_key())
    page = open_page(
        campaign.english, campaign.build_url("table"), phone=True, permissions=["notifications"]
    )
    page.evaluate(PUSH_MANAGER_SCRIPT, subscription.build_form_fields())
    with page.expect_response(lambda response: "endpoint" in (response.request.post_data or "")):
        open_settings(page).click()
    assert page.evaluate("serverKey") == subscription.server_key
    page.keyboard.press("Escape")

    campaign.gm.run_command("post.write", text="@Edith while you look")
    read_rows = Notification.objects.filter(seat__uid=campaign.english.seat_uid, is_read=True)
    wait_until(read_rows.exists, "the page to mark the mention as read")
    set_focus(page, False)
    page.locator("[data-tab=sheet]").click()
    post_uid = campaign.gm.run_command("post.write", text="@Edith while you are away").uid
    for index in range(WINDOW_SIZE + 5):
        campaign.gm.run_command("post.write", text=f"Later post {index}")
    wait_until(lambda: subscription.messages, "a push")
    [message] = subscription.messages
    assert message["body"] == "The Salt Road\n@Edith while you are away"

    [worker] = page.context.service_workers
    assert worker.url == f"{server.url}/service-worker.js"
    worker.evaluate(RECORD_NOTIFICATIONS_SCRIPT)
    path = message["url"].removeprefix(server.url)
    # A browser on loopback stays there, even while the site has another public URL.
    deliver_push(page, server.url, message | {"url": f"https://shared.test{path}"})
    wait_until(lambda: worker.evaluate("self.shown"), "a system notification")
    assert worker.evaluate("[shown.title, shown.body]") == ["Greta mentions you", message["body"]]
    with page.expect_navigation():
        assert worker.evaluate(CLICK_NOTIFICATION_SCRIPT) is None
    expect(page.locator(f"#e-{post_uid}[data-local-linked]")).to_be_in_viewport()

    page.goto("/")
    assert worker.evaluate(CLICK_NOTIFICATION_SCRIPT) == server.url + path == message["url"]


def test_background_tab_chimes_and_shows_badge_until_read_on_other_device(campaign, open_page):
    page = open_page(campaign.english)
    page.add_init_script(COUNT_CALLS_SCRIPT)
    with page.expect_response("**/inbox/unread/"):
        page.goto(campaign.build_url("table"))
    page.get_by_label("Menu", exact=True).click()
    set_focus(page, False)

    campaign.gm.run_command("post.write", text="/w Edith Orrin lies")
    expect(page.locator("link[rel=icon]")).to_have_attribute("href", re.compile("badged"))
    expect(page.get_by_role("link", name="Inbox")).to_have_text("Inbox 1")
    assert page.evaluate("calls") == {"permission": 0, "note": 2}

    phone = open_page(campaign.english, "/inbox/", phone=True)
    expect(phone.locator(".inbox-list .unread")).to_contain_text("Orrin lies")
    phone.get_by_role("button", name="Mark all as read").click()
    expect(page.locator("link[rel=icon]")).not_to_have_attribute("href", re.compile("badged"))


def test_settings_save_level(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("table"))

    open_settings(page)
    page.get_by_role("radio", name="Everything").check()

    expect(page.locator("#notification-level [value=everything]")).to_have_attribute("checked", "")
