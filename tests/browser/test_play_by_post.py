"""Asynchronous play, with no two users online at the same time."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.locators import get_bets, get_button, start_resolution, type_bet
from tests.browser.test_chat import get_log_entry, send_post
from tests.support.resolution_driver import ResolutionDriver


def test_resolution_completes_with_one_user_online_at_a_time(campaign, server, open_page):
    assert campaign.scene_uid
    assert campaign.ysolde_uid
    assert campaign.orrin_uid
    campaign.french.set_language("en")

    @contextmanager
    def visit_campaign(seat_client, link_name, pending_count):
        page = open_page(seat_client, "/")
        expect(page).to_have_title(
            re.compile(rf"^\({pending_count}\) My" if pending_count else "^My")
        )
        page.get_by_role("link", name=link_name).click()
        expect(page.locator("body")).to_have_attribute("data-connection", "socket")
        yield page
        # Navigating away saves the log's read position, as closing the tab would.
        page.goto("/")
        expect(page).to_have_title(re.compile("^My"))
        expect(page.locator("#waiting a")).to_have_count(0)
        page.context.close()

    with visit_campaign(campaign.gm, "The Salt Road", pending_count=0) as gm:
        send_post(gm, "Below you, a horn.")
        start_resolution(gm, "We are over by nightfall")
        type_bet(gm, "Driving rain", side=1)
        expect(get_bets(gm)).to_have_count(1)

    with visit_campaign(campaign.english, "Place your Bets", pending_count=2) as edith:
        expect(get_log_entry(edith, "Below you, a horn.")).to_be_visible()
        expect(edith).to_have_title(re.compile(r"^\(1\) Table"))
        type_bet(edith, "Knows every pass")
        send_post(edith, "I have crossed this in worse.")
        get_button(edith, "Nothing else").click()
        expect(edith).to_have_title(re.compile("^Table"))

    with visit_campaign(campaign.french, "Place your Bets", pending_count=3) as francois:
        expect(get_log_entry(francois, "crossed this in worse")).to_contain_text("Ysolde")
        type_bet(francois, "Night eyes")
        get_button(francois, "Nothing else").click()
        expect(francois).to_have_title(re.compile("^Table"))

    with visit_campaign(campaign.gm, "Roll: the Bets are in", pending_count=2) as gm:
        expect(gm.locator("[data-local-unread]")).to_have_count(1)
        expect(gm.get_by_text("Everyone is ready.")).to_be_visible()
        server.preset_dice(2, 4, 1)
        get_button(gm, "Roll 2 against 1").click()
        get_button(gm, "Reveal all").click()
        get_button(gm, "Settle").click()
        send_post(gm, "The horn fades behind you.")
        expect(get_log_entry(gm, "The horn fades")).to_be_visible()

    with visit_campaign(campaign.english, "Read 1 new post", pending_count=1) as edith:
        expect(edith.locator(".result-answer")).to_have_text("We are over by nightfall")
        expect(edith.locator("[data-local-unread]")).to_have_count(1)


def test_title_and_home_page_update_without_reload(campaign, open_page):
    home, people = (
        open_page(campaign.english, "/"),
        open_page(campaign.english, campaign.build_url("people")),
    )

    ResolutionDriver(campaign)
    expect(people).to_have_title(re.compile(r"^\(1\) "))
    campaign.gm.run_command("post.write", text="Anyone?")

    for page in (people, home):
        expect(page).to_have_title(re.compile(r"^\(2\) "))
    expect(home.locator("#waiting a u")).to_have_text(["Place your Bets", "Read 1 new post"])
