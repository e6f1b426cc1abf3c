"""Typed text survives an input method, a server error, a reload and a sign-out."""

import re

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from tests.accounts.conftest import PASSWORD
from tests.browser.locators import get_button
from tests.browser.test_chat import get_log_entry, send_post
from tests.browser.test_live_updates import open_table
from tests.browser.test_sheets import open_truth_editor


def confirm_candidate(page):
    """Press Enter as Safari reports it after a composition: `keyCode` 229, not `isComposing`."""
    key_event = {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", key_event)


@pytest.mark.parametrize("selector", ["#composer-text", "#bet-wording"])
def test_enter_that_confirms_candidate_does_not_submit_form(campaign, open_page, selector):
    page = open_table(campaign, open_page, campaign.english)
    field = page.locator(selector)
    field.fill("日本")

    confirm_candidate(page)

    expect(field).to_have_value("日本")
    field.press("Enter")
    expect(field).to_have_value("")


def test_enter_that_confirms_candidate_keeps_truth_editor_open(campaign, open_page):
    campaign.add_truth(campaign.ysolde_uid, "Reads the tides")
    page = open_page(campaign.english, campaign.build_url("sheet", campaign.ysolde_uid))
    field = open_truth_editor(page, "Reads the tides")
    field.fill("日本")

    confirm_candidate(page)

    expect(field).to_be_focused()
    expect(field).to_have_value("日本")


@pytest.mark.parametrize("status", [500, 502])
def test_post_answered_by_server_error_is_reported_and_retried(campaign, open_page, status):
    page = open_table(campaign, open_page, campaign.english, lambda socket: socket.close())
    page.route("**/do/**", lambda route: route.fulfill(status=status, body="<h1>Error</h1>"))

    send_post(page, "Still there?")

    expect(page.locator("#post-composer").get_by_role("alert")).to_contain_text("not saved yet")
    expect(page.locator("#log-pending")).to_contain_text("Still there?")
    page.unroute("**/do/**")
    expect(page.get_by_text("not saved yet")).to_have_count(0)
    expect(get_log_entry(page, "Still there?")).to_contain_text("Ysolde")


def test_truth_answered_by_server_error_is_reported_and_retried(campaign, open_page):
    campaign.add_truth(campaign.ysolde_uid, "Reads the tides")
    url = campaign.build_url("sheet", campaign.ysolde_uid)
    page = open_page(campaign.english)
    page.route_web_socket("**/live/**", lambda socket: socket.close())
    page.route("**/do/**", lambda route: route.fulfill(status=502))
    page.goto(url)

    open_truth_editor(page, "Reads the tides").fill("Reads the stars")
    page.keyboard.press("Enter")

    expect(page.get_by_text("not saved yet")).to_be_visible()
    page.unroute("**/do/**")
    expect(page.get_by_text("not saved yet")).to_have_count(0)
    assert "Reads the stars" in campaign.english.get_html(url)


def test_whisper_draft_keeps_its_recipients_after_reload(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("table"))
    page.get_by_label("Voice").select_option("whisper")
    for name in ("François", "Sam", "Greta"):
        page.locator("#post-composer").get_by_label(name).check()
    page.locator("#post-composer").get_by_label("Sam").uncheck()
    page.locator("#composer-text").fill("I have the letter.")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    other_tab.locator("#post-composer").get_by_label("Sam").check()

    page.reload()

    expect(page.locator(".composer-hearers label:has(:checked)")).to_have_text(
        ["Greta", "François"]
    )
    page.locator("#composer-text").press("Enter")
    expect(get_log_entry(page, "I have the letter.")).to_contain_text("whispers to")


def test_search_after_sign_out_returns_to_its_query_after_sign_in(campaign, open_page):
    user = campaign.gm.user
    page = open_page(campaign.gm, campaign.build_url("search"))
    # The periodic revalidation requests the URL without a query, and would also redirect.
    page.route(page.url, lambda route: route.abort())
    page.context.clear_cookies()

    page.get_by_label("Words to find").fill("ford")

    expect(page).to_have_title(re.compile("Sign in"))
    # The server does not accept the hasher of the test settings.
    user.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt", iterations=1)
    user.save()
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(PASSWORD)
    get_button(page, "Sign in").click()
    expect(page.get_by_label("Words to find")).to_have_value("ford")
