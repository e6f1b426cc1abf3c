"""Seats outside a limited scene see only its changes to sheets and world truths."""

import re

import pytest

from tests.invariants.crawler import crawl_campaign
from tests.invariants.simulated_pages import open_all_pages


@pytest.fixture(autouse=True)
def limited_scene(campaign):
    campaign.gm.run_command(
        "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid]
    )
    assert campaign.ysolde_uid


def test_resolution_in_limited_scene_is_invisible_to_excluded_seat(campaign):
    pages, before = (
        open_all_pages(campaign, [campaign.french]),
        crawl_campaign(campaign, campaign.french),
    )

    driver = campaign.resolution
    driver.run_command(
        campaign.english, "bet.withdraw", bet=driver.add_bets(campaign.english, "A hunch")
    )
    driver.run_command(campaign.english, "resolution.ready", ready="on")
    campaign.gm.run_command("roll.void", **driver.throw_dice(2, 4, 1).build_roll_fields())
    campaign.gm.run_command(
        "roll.escalate", **driver.throw_and_reveal(2, 1, 4).build_roll_fields(left="on")
    )
    driver.throw_and_reveal(2, 4, 4, 1).run_command(
        campaign.english, "resolution.narrate", text="We slip past."
    )
    driver.run_command(
        campaign.gm, "consequence.write", place="scene", wording="The riders are lost"
    )
    driver.run_command(campaign.gm, "resolution.settle")
    campaign.english.run_command("roll.quick", scene=campaign.scene_uid, left=3, right=2)

    for page in pages:
        page.refresh_page()
        assert page.frames == [], page
    after = crawl_campaign(campaign, campaign.french)
    assert [url for url in before if after.get(url) != before[url]] == []
    assert "We slip past." in campaign.english.get_html(campaign.build_url("table"))


def test_consequence_is_visible_to_excluded_seat_without_its_resolution(campaign):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    sheet_fields = {"place": "sheet", "character": campaign.ysolde_uid}
    driver.run_command(campaign.english, "consequence.write", wording="Frostbitten", **sheet_fields)
    driver.run_command(campaign.gm, "consequence.write", place="world", wording="Winter has come")
    driver.run_command(campaign.gm, "resolution.settle")

    # Skip URLs with "high": the crawl searches for each scene title, and those pages echo the
    # query.
    crawled_text = str(
        [
            page
            for url, page in crawl_campaign(campaign, campaign.french).items()
            if "high" not in url
        ]
    )

    assert "Frostbitten" in crawled_text
    assert "Winter has come" in crawled_text
    assert re.findall(r"Do we cross|high.{1,3}pass|Good boots", crawled_text) == []
    audience_html = campaign.english.get_html(campaign.build_url("table", past=driver.uid))
    for phrase in ("Do we cross", "high pass", "Good boots"):
        assert phrase in audience_html
