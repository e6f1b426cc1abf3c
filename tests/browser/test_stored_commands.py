"""Unanswered commands survive a reload, and take effect once."""

import pytest
from playwright.sync_api import expect

from campaigns.models import Event
from resolution.models import Bet
from tests.browser.test_chat import get_log_entry, send_post
from tests.browser.test_live_updates import open_table


def fail_after_commit(route):
    route.fetch()
    route.fulfill(status=502)


def open_failing_table(campaign, open_page, handle_request):
    page = open_table(campaign, open_page, campaign.english, lambda socket: socket.close())
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/do/**", handle_request)
    return page


def reload_and_recover(page):
    page.reload()
    page.unroute_all(behavior="wait")


@pytest.mark.parametrize(
    "handle_request",
    [lambda route: route.abort(), lambda route: route.fulfill(status=500), fail_after_commit],
    ids=["offline", "error", "committed"],
)
def test_unsaved_posts_are_sent_once_in_order_after_reload(campaign, open_page, handle_request):
    page = open_failing_table(campaign, open_page, handle_request)
    send_post(page, "First")
    send_post(page, "Second")
    page.locator("#composer-text").fill("Third")

    reload_and_recover(page)

    expect(get_log_entry(page, "Second")).to_be_visible()
    expect(page.locator("#composer-text")).to_have_value("Third")
    posts = Event.objects.filter(campaign__uid=campaign.uid, kind__startswith="post.")
    assert [post.text for post in posts.order_by("pk")] == ["First", "Second"]


def test_unsaved_bet_is_sent_after_reload_and_leaves_no_draft(campaign, open_page):
    page = open_failing_table(campaign, open_page, lambda route: route.fulfill(status=500))
    page.locator("#bet-wording").fill("The tide turns")
    page.locator("#bet-wording").press("Enter")

    reload_and_recover(page)

    expect(get_log_entry(page, "The tide turns")).to_be_visible()
    expect(page.locator("#bet-wording")).to_have_value("")
    assert Bet.objects.filter(campaign__uid=campaign.uid, wording="The tide turns").count() == 1


def test_post_rejected_after_reload_returns_to_its_field(campaign, open_page):
    page = open_failing_table(campaign, open_page, lambda route: route.abort())
    send_post(page, "First")
    page.locator("#composer-text").fill("Second")
    page.route("**/do/**", lambda route: route.fulfill(json={"answer": {"refused": "Rejected"}}))

    page.reload()

    expect(page.locator("#composer-text")).to_have_value("Second\nFirst")
    expect(page.locator("#toasts")).to_contain_text("Rejected")
