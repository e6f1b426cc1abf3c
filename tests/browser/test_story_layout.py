"""The story keeps its draft, focus and scroll position when a resolution opens and ends."""

import pytest
from playwright.sync_api import expect

from tests.browser.locators import get_button
from tests.browser.test_chat import get_log_entry
from tests.support.resolution_driver import ResolutionDriver
from tests.support.scenes import add_cast_member, add_handout, build_image_upload

FIRST_VISIBLE_POST_SCRIPT = """() => {
  const edge = document.getElementById("log-scroll").getBoundingClientRect().top;
  const posts = [...document.querySelectorAll("#entries .post")];
  return posts.find((post) => post.getBoundingClientRect().bottom > edge + 1).id;
}"""


def write_long_posts(campaign):
    assert campaign.scene_uid
    assert campaign.ysolde_uid
    for index in range(20):
        campaign.gm.run_command("post.write", text=f"Post {index:02}. {'The rain goes on. ' * 20}")


def reveal_map(campaign):
    handout_uid = add_handout(campaign, campaign.scene_uid, "The map", image=build_image_upload())
    campaign.gm.run_command("handout.reveal", handout=handout_uid)
    return handout_uid


@pytest.mark.parametrize("phone", [False, True])
def test_story_keeps_first_visible_entry_across_layouts(campaign, open_page, phone):
    write_long_posts(campaign)
    page = open_page(campaign.english, campaign.build_url("table"), phone=phone)
    post = get_log_entry(page, "Post 08")
    post.evaluate("(post) => post.closest('#log-scroll').scrollTo(0, post.offsetTop + 30)")
    page.wait_for_function(
        f"id => ({FIRST_VISIBLE_POST_SCRIPT})() === id", arg=post.get_attribute("id")
    )

    driver = ResolutionDriver(campaign)
    expect(page.locator(".board")).to_be_visible()
    if not phone:
        assert page.evaluate(FIRST_VISIBLE_POST_SCRIPT) == post.get_attribute("id")
    driver.run_command(campaign.gm, "resolution.drop")

    expect(page.locator(".board")).to_have_count(0)
    expect(post).to_be_in_viewport()
    assert page.evaluate(FIRST_VISIBLE_POST_SCRIPT) == post.get_attribute("id")


@pytest.mark.parametrize("phone", [False, True])
def test_story_keeps_draft_focus_and_end_position_while_typing(campaign, open_page, phone):
    write_long_posts(campaign)
    page = open_page(campaign.english, campaign.build_url("table"), phone=phone)
    page.locator("#composer-text").press_sequentially("I was")

    driver = ResolutionDriver(campaign)
    expect(page.locator(".board")).to_be_attached()
    expect(page.locator("#entries > li").last).to_be_in_viewport()
    page.keyboard.type(" still")
    driver.run_command(campaign.gm, "resolution.drop")
    expect(page.locator(".board")).to_have_count(0)
    page.keyboard.type(" typing")

    expect(page.locator("#composer-text")).to_have_value("I was still typing")
    expect(page.locator("#entries > li").last).to_be_in_viewport()


def test_old_entries_are_not_announced_when_newest_entry_is_removed(campaign, open_page):
    campaign.gm.run_command("post.write", text="An old post.")
    handout_uid = reveal_map(campaign)
    page = open_page(campaign.english, campaign.build_url("table"))

    campaign.gm.run_command("handout.hide", handout=handout_uid)
    expect(get_log_entry(page, "The map")).to_have_count(0)
    campaign.gm.run_command("post.write", text="A new post.")

    expect(page.locator("#spoken")).to_contain_text("A new post.")
    expect(page.locator("#spoken p")).to_have_count(1)


def test_old_entries_are_not_announced_after_layout_change_or_reconnection(
    campaign, server, open_page
):
    campaign.gm.run_command("post.write", text="An old post.")
    page = open_page(campaign.english, campaign.build_url("table"))
    ResolutionDriver(campaign)
    expect(page.locator(".board")).to_be_visible()

    server.stop()
    campaign.gm.run_command("post.write", text="A missed post.")
    server.start()

    expect(page.locator("#spoken")).to_contain_text("A missed post.")
    expect(page.locator("#spoken p", has_text="The Bets are open")).to_have_count(1)
    expect(page.locator("#spoken")).not_to_contain_text("An old post.")


def test_image_viewer_opens_by_keyboard_and_closes_when_handout_is_hidden(campaign, open_page):
    handout_uid = reveal_map(campaign)
    page = open_page(campaign.english, campaign.build_url("table"))
    image = get_button(page, "Enlarge the image, The map")
    viewer = page.get_by_role("dialog", name="Enlarged image")

    image.press("Enter")
    expect(viewer.get_by_alt_text("The map")).to_be_visible()
    page.keyboard.press("Escape")
    expect(image).to_be_focused()
    image.click()
    expect(viewer).to_be_visible()
    campaign.gm.run_command("handout.hide", handout=handout_uid)

    expect(viewer).to_have_count(0)


def test_hidden_cast_member_joins_open_resolution_after_confirmation(campaign, open_page):
    add_cast_member(campaign, campaign.scene_uid, "The spy")
    ResolutionDriver(campaign)
    gm = open_page(campaign.gm, campaign.build_url("table"))

    get_button(gm, "Bring The spy into the resolution").click()
    expect(gm.get_by_role("dialog")).to_contain_text("The spy")
    expect(gm.locator("#sides")).not_to_contain_text("The spy")
    gm.locator("#dialog [data-do]").click()

    expect(gm.locator("#sides")).to_contain_text("The spy")


def test_prepared_resolution_is_previewed_then_opened_from_scene_column(campaign, open_page):
    campaign.gm.run_command(
        "resolution.start", scene=campaign.scene_uid, prepared="on", focus="Does she confess?"
    )
    gm = open_page(campaign.gm, campaign.build_url("table"))
    prepared_list = gm.locator("#prepared-resolutions")

    get_button(prepared_list, "Does she confess?").click()
    get_button(gm, "Back to the story").click()
    expect(gm.locator("#table-balance")).to_be_hidden()
    get_button(prepared_list, "Open").click()

    expect(gm.locator(".board:not(.secret)")).to_be_visible()
