import base64

import pytest
from playwright.sync_api import expect

from campaigns.models import Event
from tests.browser.locators import get_button, type_narration
from tests.commands.posts import create_whisper
from tests.support.scenes import build_image_upload

TRANSFER_IMAGE_SCRIPT = """(field, [type, data]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "a.png"));
  const options = { clipboardData: transfer, dataTransfer: transfer, bubbles: true };
  field.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
}"""


@pytest.fixture
def open_table(campaign, open_page):
    assert campaign.ysolde_uid
    return lambda seat_client, **options: open_page(
        seat_client, campaign.build_url("table"), **options
    )


def transfer_image(page, event_type):
    data = base64.b64encode(build_image_upload().read()).decode()
    page.locator("#composer-text").evaluate(TRANSFER_IMAGE_SCRIPT, [event_type, data])


def test_enter_waits_for_upload_of_pasted_image(campaign, open_table):
    edith = open_table(campaign.english)
    held_routes = []
    edith.route("**/do/page.upload", lambda route: held_routes.append(route))

    transfer_image(edith, "paste")
    edith.locator("#composer-text").press_sequentially("Look\n")
    expect(edith.locator("#post-composer progress")).to_be_visible()
    expect(edith.locator("#composer-text")).to_have_value("Look")
    held_routes[0].continue_()

    expect(edith.locator("#entries .post", has_text="Look").locator(".prose img")).to_be_visible()
    expect(edith.locator(".composer-images")).to_be_hidden()


def test_reply_to_whisper_and_image_survive_reload_and_rejection(campaign, open_table):
    whisper_uid = create_whisper(campaign)
    page = open_table(campaign.english)
    page.locator(f"#e-{whisper_uid} [data-reply]").click()
    transfer_image(page, "drop")
    expect(page.locator(".composer-images img")).to_be_visible()
    page.keyboard.type("/burn it\n")
    expect(page.locator("#post-composer .error")).to_contain_text("“/burn” is not a command")

    page.reload()
    expect(page.locator("#composer-text")).to_have_value("/burn it")
    expect(page.locator(".composer-reply")).to_contain_text("I have the letter.")
    page.locator("#composer-text").fill("Burn it")
    page.keyboard.press("Enter")

    reply = page.locator("#entries .post-whisper", has_text="Burn it")
    expect(reply).to_contain_text("François")
    expect(reply.locator(".reply-excerpt")).to_contain_text("I have the letter.")
    expect(reply.locator(".prose img")).to_be_visible()


def test_suggestions_complete_command_recipient_and_mention(campaign, open_table):
    edith = open_table(campaign.english)
    field = edith.locator("#composer-text")

    field.press_sequentially("/whi")
    expect(field).to_have_attribute("aria-activedescendant", "suggested-0")
    field.press_sequentially("\nfranc\nask @ys\nnow")
    expect(field).to_have_value("/w François ask @Ysolde now")
    field.press("Enter")

    expect(edith.locator("#entries .post-whisper .mention")).to_have_text("@Ysolde")


def test_quick_roll_shows_in_story_on_phone(campaign, server, open_table):
    edith = open_table(campaign.english, phone=True)
    server.preset_dice(2, 4, 5, 1, 6, 2, 1)
    results = edith.locator("#entries > li", has_text="quick roll")

    edith.locator("#composer-text").press_sequentially("/r 3 2\n")
    expect(results).to_be_in_viewport()

    edith.locator("#composer-text").fill("A draft")
    get_button(edith, "Dice", exact=True).tap()
    for key in ("1", "Tab", "1", "Enter"):
        edith.keyboard.press(key)
    expect(results.nth(1)).to_be_in_viewport()
    expect(edith.locator("#composer-dice")).to_be_hidden()
    expect(edith.locator("#composer-text")).to_have_value("A draft")


def test_resolve_attempt_takes_one_click(campaign, open_table):
    gm, edith = open_table(campaign.gm), open_table(campaign.english)
    edith.locator("#composer-text").press_sequentially("I try to open the gate\n")

    get_button(gm, "Resolve this").click()

    expect(gm.locator("#table-balance")).to_contain_text("Ysolde")
    expect(edith.locator(".attempt")).to_contain_text("Taken up")


def test_narration_keeps_its_roll_after_settlement(campaign, open_table):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    edith = open_table(campaign.english)
    type_narration(edith, "We reach the cairn")

    driver.run_command(campaign.gm, "resolution.settle")
    expect(edith.locator("#table-balance")).to_be_hidden()
    edith.keyboard.press("Enter")

    expect(edith.locator("#composer-voice")).to_have_value("character")
    assert Event.objects.filter(resolution=driver.uid, text="We reach the cairn").exists()


def test_image_only_whisper_asks_before_reaching_wider_audience(campaign, open_table):
    page = open_table(campaign.english)
    page.locator("#composer-voice").select_option("whisper")
    transfer_image(page, "drop")
    expect(page.locator(".composer-images img")).to_be_visible()
    page.locator("#composer-voice").select_option("aside")
    page.evaluate("() => { window.confirm = (text) => { window.question = text; return false; }; }")

    page.locator("#composer-text").press("Enter")

    assert "fewer or other" in page.evaluate("window.question")
    expect(page.locator(".composer-images img")).to_be_visible()
