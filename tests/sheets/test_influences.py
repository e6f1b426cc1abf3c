"""Lunar and Illuminated can be chosen when a character is created or imported."""

import pytest
from bs4 import BeautifulSoup

from sheets.selectors.characters import get_character

LUNAR_SHEET = "---\nname: Ione\nlunar: true\n---\n- Reads the tides"


def get_influences(campaign, character_uid):
    worldview = get_character(campaign.gm.build_context(), character_uid).worldview
    return worldview.lunar, worldview.illuminated


def test_create_character_stores_influences(campaign):
    fields = {"name": "Ione", "lunar": "true", "illuminated": "false"}

    result = campaign.english.run_command("character.create", **fields)

    assert get_influences(campaign, result.uid) == (True, False)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [({}, (True, False)), ({"lunar": "false", "illuminated": "true"}, (False, True))],
)
def test_import_takes_influences_from_text_unless_submitted(campaign, fields, expected):
    result = campaign.english.run_command("character.import", text=LUNAR_SHEET, **fields)

    assert get_influences(campaign, result.uid) == expected


def test_import_preview_checks_detected_and_chosen_influences(campaign):
    fields = {"text": LUNAR_SHEET, "illuminated": "true", "found_illuminated": "false"}

    response = campaign.english.client.post(campaign.build_url("sheet_preview"), fields)

    checkboxes = BeautifulSoup(response.text, "html.parser").select("[type=checkbox][checked]")
    assert [checkbox["name"] for checkbox in checkboxes] == ["lunar", "illuminated"]


def test_new_character_dialog_offers_influences_only_if_in_play(campaign):
    url = campaign.build_url("dialog", "new-character")
    assert 'name="lunar"' in campaign.english.get_html(url)

    campaign.set_rules(influences=False)

    assert 'name="lunar"' not in campaign.english.get_html(url)
