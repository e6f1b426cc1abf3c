"""Content at the size limits updates live, by socket and by polling."""

import pytest
from playwright.sync_api import expect

from journal.limits import MAX_PAGE_LENGTH
from regard_site.server.socket_limits import MAX_MESSAGE_BYTES
from tests.browser.locators import get_button
from tests.commands.journal import build_page_edit_fields, create_page

LINKS_TEXT = "[[a]] " * 19_000


def open_with_transport(open_page, seat_client, url, transport):
    page = open_page(seat_client)
    if transport == "polling":
        page.route_web_socket("**/live/**", lambda socket: socket.close())
    page.goto(url)
    expect(page.locator("body")).to_have_attribute("data-connection", transport)
    return page


def save_page_text(campaign, open_page, page_uid, text, transport):
    url = campaign.build_url("journal_edit", page_uid)
    editor = open_with_transport(open_page, campaign.gm, url, transport)
    editor.locator("textarea[name=text]").evaluate("(field, text) => { field.value = text }", text)
    get_button(editor, "Save").click()


@pytest.mark.parametrize("transport", ["socket", "polling"])
@pytest.mark.parametrize(
    "text", [LINKS_TEXT, "𠮷" * (MAX_PAGE_LENGTH - 10)], ids=["links", "non-latin"]
)
def test_page_at_size_limit_is_saved_and_updates_live(campaign, open_page, text, transport):
    page_uid = create_page(campaign.gm)
    url = campaign.build_url("journal_page", page_uid)
    reader = open_with_transport(open_page, campaign.english, url, transport)

    save_page_text(campaign, open_page, page_uid, f"{text}\n\nFinis", transport)

    expect(reader.locator("main")).to_contain_text("Finis", timeout=60_000)


def test_edit_of_displayed_page_of_links_updates_live(campaign, open_page):
    page_uid = create_page(campaign.gm, text=f"## Index\n\n{LINKS_TEXT}")
    reader = open_page(campaign.english, campaign.build_url("journal_page", page_uid))

    fields = build_page_edit_fields(page_uid, text=f"## Index\n\n{LINKS_TEXT}\n\n## Finis")
    campaign.gm.run_command("page.edit", **fields)

    expect(reader.locator(".prose h2")).to_have_text(["Index", "Finis"], timeout=30_000)


def test_update_slower_than_timeout_arrives_on_slow_link(campaign, open_page):
    page_uid = create_page(campaign.gm)
    page = open_page(campaign.english, campaign.build_url("journal_page", page_uid))
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"latency": 50, "downloadThroughput": 100_000, "uploadThroughput": 100_000}
    session.send("Network.emulateNetworkConditions", {"offline": False, **conditions})

    fields = build_page_edit_fields(page_uid, text="語" * 199_000 + "\n\nFinis")
    campaign.gm.run_command("page.edit", **fields)
    # Makes the client ping now: the answer queues behind the frame.
    page.evaluate("setTimeout(() => dispatchEvent(new Event('online')), 2500)")

    expect(page.locator("main")).to_contain_text("Finis", timeout=60_000)


def test_sheet_of_990_long_truths_updates_live(campaign, open_page):
    url = campaign.build_url("sheet", campaign.ysolde_uid)
    page = open_page(campaign.english)
    frame_sizes = []
    page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda text: frame_sizes.append(len(text))),
    )
    page.goto(url)
    expect(page.locator("body")).to_have_attribute("data-connection", "socket")

    wordings = "\n".join(f"Truth {index} " + "long " * 95 for index in range(990))
    campaign.add_truth(campaign.ysolde_uid, wordings)

    expect(page.locator("main")).to_contain_text("Truth 989", timeout=60_000)
    assert max(frame_sizes) > MAX_MESSAGE_BYTES


def test_socket_closes_on_oversized_incoming_message_after_sending_frames(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("table"))

    close_code = page.evaluate(
        """(size) => new Promise((resolve) => {
          const socket = new WebSocket(`ws://${location.host}${document.body.dataset.live}`);
          socket.onopen = () => socket.send("ping");
          socket.onmessage = () => socket.send("x".repeat(size));
          socket.onclose = ({ code }) => resolve(code);
        })""",
        MAX_MESSAGE_BYTES + 1,
    )

    # The server drops the connection. An invalid message within the limit closes with 1000.
    assert close_code in (1006, 1009)
