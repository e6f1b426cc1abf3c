"""`make screenshots` captures the manual's screenshots from the demo, with preset dice."""

from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from campaigns.models import PlaySession
from resolution.models import Scene
from sheets.models import Character
from tests.browser.demo import get_first_uid, switch_to_demo_campaign
from tests.browser.locators import get_button

SCREENSHOT_DIRECTORY = Path(__file__).parents[2] / "docs" / "pictures"


def save_screenshot(page, name):
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(); document.fonts.ready")
    path = SCREENSHOT_DIRECTORY / f"{name}.png"
    page.screenshot(path=path)
    Image.open(path).save(path, optimize=True)


def test_capture_manual_screenshots(campaign, server, open_page):
    switch_to_demo_campaign(campaign)

    def open_campaign_page(seat_client, *url_args, **options):
        url = campaign.build_url(*url_args)
        return open_page(seat_client, url, reduced_motion="reduce", **options)

    phone = open_campaign_page(campaign.french, "table", phone=True, device_scale_factor=2)
    get_button(phone, "Keep").click()
    expect(get_button(phone, "Keep")).to_be_hidden()
    save_screenshot(phone, "phone")

    scene_uid = get_first_uid(campaign, Scene, title="The toll house")
    save_screenshot(open_campaign_page(campaign.gm, "scene", scene_uid), "desk")

    character_uid = get_first_uid(campaign, Character, name="Ysolde")
    save_screenshot(open_campaign_page(campaign.english, "sheet", character_uid), "sheet")

    session_uid = get_first_uid(campaign, PlaySession)
    chronicle = open_campaign_page(campaign.english, "chronicle_session", session_uid)
    chronicle.get_by_role("heading", name="The rope bridge").evaluate("(it) => it.scrollIntoView()")
    chronicle.evaluate("scrollBy(0, -32)")
    save_screenshot(chronicle, "chronicle")

    gm = open_campaign_page(campaign.gm, "table")
    server.preset_dice(6, 3, 4, 2, 5, 5, 2, 1, 6, 5)
    get_button(gm, "Roll 5").click()
    for name in ("Ysolde", "Orrin", "The mountain"):
        get_button(gm, f"Reveal {name}").click()
    expect(get_button(gm, "Reveal The riders")).to_be_visible()
    save_screenshot(gm, "table")

    get_button(gm, "Reveal The riders").click()
    get_button(gm, "Settle").click()
    campaign.gm.run_command(
        "post.write",
        voice="narration",
        scene=campaign.scene_uid,
        text="The torches turn back. Below you, one window is lit. @Orrin, what do you do?",
    )
    campaign.french.run_command(
        "post.write",
        voice="character",
        scene=campaign.scene_uid,
        character=get_first_uid(campaign, Character, name="Orrin"),
        text="I try to talk the keeper into opening the gate",
    )
    expect(get_button(gm, "Resolve this").last).to_be_in_viewport()
    gm.reload()  # Removes the toast.
    save_screenshot(gm, "story")
