"""The manual's script and the token pages, against a real server."""

import re
import subprocess
import sys
from pathlib import Path

from django.urls import reverse
from playwright.sync_api import expect

MANUAL_PATH = Path(__file__).parents[2] / "docs" / "api.md"


def test_manual_script_plays_resolution_while_player_watches(campaign, server, open_page):
    [script] = re.findall(r"(?s)```python\n(.*?)```", MANUAL_PATH.read_text())
    assert len(script.splitlines()) < 60
    assert campaign.scene_uid
    player = open_page(campaign.english, campaign.build_url("table"))
    gm = open_page(campaign.gm, reverse("account"))
    gm.get_by_role("link", name="New token").click()
    gm.get_by_label("What it is for").fill("Dice bot")
    gm.keyboard.press("Enter")
    secret = gm.get_by_label("Token", exact=True).input_value()
    campaign_url = server.url + campaign.build_url("api_get_campaign")
    server.preset_dice(2, 4, 1)

    result = subprocess.run(
        [sys.executable, "-c", script, campaign_url, secret], capture_output=True, text=True
    )

    assert result.stdout == "We cross by nightfall [2, 0]\n", result.stderr
    expect(player.locator("#table-log")).to_contain_text("Do we ford the river?")
    expect(player.locator("#table-log")).to_contain_text("The bot reports: We cross by nightfall.")
