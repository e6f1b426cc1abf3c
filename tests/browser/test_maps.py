import re

import pytest
from playwright.sync_api import expect

from tests.browser.locators import get_button
from tests.commands.maps_and_dates import add_pin, create_map


@pytest.fixture
def map_fields(campaign):
    campaign.create_character("Kel", campaign.english)
    return create_map(campaign.gm, size=(800, 400))


def get_map_point(page, x_ratio, y_ratio):
    page.wait_for_function("() => document.querySelector('.map-image img').complete")
    box = page.locator("#map-editor").bounding_box()
    return box["x"] + x_ratio * box["width"], box["y"] + y_ratio * box["height"]


def expect_position(page, x_percent, y_percent):
    marker = page.locator(".map-pin > svg")
    # A pointer is precise to one pixel.
    for axis, percent in (("x", x_percent), ("y", y_percent)):
        pattern = rf"^({percent}(\.[1-4])?|{percent - 1}\.[6-9])%$"
        expect(marker).to_have_attribute(axis, re.compile(pattern))


def test_pointer_adds_and_drags_a_pin_and_readers_follow(campaign, open_page, map_fields):
    page = open_page(campaign.gm, campaign.build_url("journal_map", *map_fields.values()))
    reader = open_page(campaign.spectator, campaign.build_url("journal_page", map_fields["page"]))
    page.mouse.click(*get_map_point(page, 0.2, 0.3))
    page.get_by_role("option", name="Kel").click()
    expect_position(reader, 20, 30)
    expect_position(page, 20, 30)

    page.mouse.move(*get_map_point(page, 0.2, 0.3))
    page.mouse.down()
    page.mouse.move(*get_map_point(page, 0.6, 0.7), steps=3)
    page.mouse.up()
    expect_position(reader, 60, 70)
    expect(page.locator("#toasts")).to_contain_text("Pin moved")
    get_button(page, "Undo").click()
    expect_position(page, 20, 30)
    reader.locator(".pin-disc").click(force=True)
    expect(reader).to_have_title(re.compile("Kel"))


def test_keyboard_adds_moves_and_removes_a_pin(campaign, open_page, map_fields):
    page = open_page(campaign.english, campaign.build_url("journal_map", *map_fields.values()))
    get_button(page, "Add a pin").press("Enter")
    page.get_by_role("combobox").fill("Ke")
    page.keyboard.press("Enter")
    expect(page.locator(".map-pin")).to_be_focused()
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator("#toasts")).to_contain_text("Pin moved")
    page.keyboard.press("Delete")
    expect(page.locator(".map-pin")).to_have_count(0)
    expect(page.locator("#toasts")).to_contain_text("Pin removed")
    get_button(page, "Undo").press("Enter")
    expect_position(page, 52, 45)


def test_touch_moves_a_pin_by_dragging_or_by_two_taps(campaign, open_page, map_fields):
    add_pin(campaign.gm, map_fields, campaign.ysolde_uid, x=200, y=300)
    url = campaign.build_url("journal_map", *map_fields.values())
    page = open_page(campaign.gm, url, phone=True)
    session = page.context.new_cdp_session(page)
    for event_type, ratios in (("Start", (0.2, 0.3)), ("Move", (0.3, 0.5)), ("Move", (0.4, 0.8))):
        x, y = get_map_point(page, *ratios)
        touch = {"type": f"touch{event_type}", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#toasts")).to_contain_text("Pin moved")
    expect_position(page, 40, 80)

    page.touchscreen.tap(*get_map_point(page, 0.4, 0.8))
    expect(page.locator(".map-pin")).to_be_focused()
    page.touchscreen.tap(*get_map_point(page, 0.8, 0.5))
    expect_position(page, 80, 50)
