"""Live updates under concurrent edits, repeated clicks and network failures."""

from playwright.sync_api import expect

from resolution.models import Bet, Roll
from tests.browser.locators import get_bet_field, get_bets, get_button, type_bet


def open_table(campaign, open_page, seat_client, route=None):
    """Open the table page. If given, `route(socket)` intercepts its WebSocket."""
    assert campaign.resolution
    if not route:
        return open_page(seat_client, campaign.build_url("table"))
    page = open_page(seat_client)
    page.route_web_socket("**/live/**", route)
    page.goto(campaign.build_url("table"))
    return page


class BufferingSocketProxy:
    """A WebSocket proxy that can buffer client messages, to simulate a slow network."""

    def __init__(self):
        self.buffered_messages, self.is_buffering = [], False

    def __call__(self, socket):
        self.server = upstream = socket.connect_to_server()
        socket.on_message(
            lambda message: (
                self.buffered_messages.append(message)
                if self.is_buffering
                else upstream.send(message)
            )
        )

    def flush_messages(self):
        self.is_buffering = False
        for message in self.buffered_messages:
            self.server.send(message)


def test_remote_bets_preserve_local_text_caret_focus_and_side(campaign, open_page):
    edith, gm = (
        open_table(campaign, open_page, campaign.english),
        open_table(campaign, open_page, campaign.gm),
    )
    edith.locator("#composer [value='1']").check()
    get_bet_field(edith).press_sequentially("Injured leg")
    get_bet_field(edith).press("Home")

    for number in range(5):
        type_bet(gm, f"Storm {number}", side=number % 2)
    campaign.resolution.run_command(campaign.gm, "resolution.frame", right_outcome="We are lost")
    campaign.gm.run_command("resolution.start", scene=campaign.scene_uid, focus="Meanwhile")
    expect(get_bets(edith)).to_have_count(8)
    expect(get_button(edith, "Meanwhile")).to_be_visible()

    edith.keyboard.type("My ")
    edith.keyboard.press("Enter")
    expect(get_bets(edith, side=1).last).to_have_text("My Injured leg")


def test_pending_bet_shows_immediately_and_keeps_text_when_rejected(campaign, open_page):
    proxy = BufferingSocketProxy()
    edith, gm = (
        open_table(campaign, open_page, campaign.english, proxy),
        open_table(campaign, open_page, campaign.gm),
    )
    expect(edith.locator("body")).to_have_attribute("data-connection", "socket")

    proxy.is_buffering = True
    type_bet(edith, "One last hope")
    expect(edith.locator(".bet.pending")).to_have_text("One last hope")
    get_button(gm, "Roll 2 against 1").click()
    expect(get_button(gm, "Reveal all")).to_be_visible()
    proxy.flush_messages()

    expect(edith.get_by_text("already thrown")).to_be_visible()
    expect(get_bet_field(edith)).to_have_value("One last hope")
    expect(get_bet_field(edith)).to_be_visible()
    expect(edith.locator(".bet.pending")).to_have_count(0)


def test_double_click_and_second_tab_create_one_unrevealed_roll(campaign, open_page):
    proxy = BufferingSocketProxy()
    gm, other_tab = (
        open_table(campaign, open_page, campaign.gm),
        open_table(campaign, open_page, campaign.gm, proxy),
    )
    expect(other_tab.locator("body")).to_have_attribute("data-connection", "socket")
    proxy.is_buffering = True
    get_button(other_tab, "Roll 2").click()

    get_button(gm, "Roll 2").dblclick(delay=120)
    expect(get_button(gm, "Reveal all")).to_be_visible()
    proxy.flush_messages()

    expect(other_tab.get_by_text("already thrown")).to_be_visible()
    assert Roll.objects.filter(resolution__uid=campaign.resolution.uid).count() == 1
    expect(gm.locator(".die.down")).to_have_count(3)


def test_double_click_adds_one_bet_and_accepts_one_proposal(campaign, open_page):
    campaign.add_truth(campaign.ysolde_uid, "Sharp eyes")
    play, edith = campaign.resolution, open_page(campaign.english, campaign.build_url("table"))
    edith.locator(".truth-line [data-bet='0']").dblclick(delay=200)
    type_bet(edith, "Last")
    expect(get_bets(edith, side=0).last).to_have_text("Last")
    assert play.get_bets_by_side()[0]["Ysolde"].count("Sharp eyes") == 1

    play.throw_and_reveal(2, 2, 2, 2, 1)
    for wording in ("Scarred", "Branded"):
        play.run_command(
            campaign.gm,
            "consequence.write",
            place="sheet",
            character=campaign.ysolde_uid,
            wording=wording,
        )
    edith.reload()
    get_button(edith, "Accept").dblclick(delay=300)
    edith.locator("#composer-text").fill("Done")
    edith.locator("#composer-text").press("Enter")
    expect(edith.locator("#entries")).to_contain_text("Done")
    expect(edith.locator("#notices")).to_contain_text("Branded")


def test_draft_survives_post_from_another_tab(campaign, open_page):
    first = open_page(campaign.english, campaign.build_url("table"))
    second = first.context.new_page()
    second.goto(first.url)
    first.locator("#composer-text").fill("A long draft")
    second.locator("#composer-text").fill("A word")
    second.locator("#composer-text").press("Enter")
    expect(first.locator("#entries")).to_contain_text("A word")
    first.reload()
    expect(first.locator("#composer-text")).to_have_value("A long draft")


def test_client_detects_silent_socket_failure_and_reconnects(campaign, open_page):
    is_offline = False

    def route_socket(socket):
        if is_offline:
            return socket.close()
        upstream = socket.connect_to_server()
        return upstream.on_message(lambda frame: is_offline or socket.send(frame))

    edith = open_table(campaign, open_page, campaign.english, route_socket)
    expect(edith.locator("body")).to_have_attribute("data-connection", "socket")
    edith.route(
        "**/live/**", lambda request: request.abort() if is_offline else request.continue_()
    )

    is_offline = True
    campaign.resolution.add_bets(campaign.gm, "Missed while asleep")
    expect(edith.get_by_text("Connection lost")).to_be_visible(timeout=30_000)

    is_offline = False
    expect(get_bets(edith).filter(has_text="Missed")).to_be_visible(timeout=5_000)
    expect(edith.get_by_text("Connection lost")).to_be_hidden()


def test_bet_sent_during_server_restart_is_stored_once(campaign, server, open_page):
    edith, gm = (
        open_table(campaign, open_page, campaign.english),
        open_table(campaign, open_page, campaign.gm),
    )

    server.stop()
    expect(edith.get_by_text("Connection lost")).to_be_visible()
    type_bet(edith, "Patience")
    get_bet_field(edith).fill("Half a thou")
    server.start()

    expect(get_bets(gm).filter(has_text="Patience")).to_be_visible()
    expect(edith.locator("body")).to_have_attribute("data-connection", "socket")
    expect(get_bet_field(edith)).to_have_value("Half a thou")
    assert (
        Bet.objects.filter(resolution__uid=campaign.resolution.uid, wording="Patience").count() == 1
    )


def test_client_falls_back_to_polling_when_websockets_are_blocked(campaign, open_page):
    edith = open_table(campaign, open_page, campaign.english, lambda socket: socket.close())
    gm = open_table(campaign, open_page, campaign.gm)
    expect(edith.locator("body")).to_have_attribute("data-connection", "polling")

    type_bet(edith, "By post")
    expect(get_bets(gm).filter(has_text="By post")).to_be_visible()
    get_bet_field(edith).fill("Still typing")
    type_bet(gm, "By poll")

    expect(get_bets(edith).filter(has_text="By poll")).to_be_visible()
    expect(get_bet_field(edith)).to_have_value("Still typing")
    expect(get_bet_field(edith)).to_be_focused()
    expect(edith.get_by_text("Connection lost")).to_be_hidden()
