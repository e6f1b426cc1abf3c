"""A pasted list in the Bet field, and the truths that the field suggests."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from campaigns.commands import CommandRejectedError
from resolution.bets.forms import BetListField
from resolution.models import Bet, SceneTruth
from rulesets.engine import MAX_DICE_COUNT
from sheets.selectors.characters import get_sheet
from tests.support.resolution_driver import ResolutionDriver

MARKERS = ["", "- ", "-\t", "* ", "+ ", "– ", "•", "•\t", "\uf0b7\t", "1. ", "12) ", "- [x] ", "☐ "]
WORDS = st.from_regex(r"[A-Za-zÉéœ京][a-z’,0-9-]{0,8}", fullmatch=True)
WORDINGS = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)
LIST_ITEMS = st.tuples(
    st.sampled_from(["", "  ", "\t", "\xa0", "\u200b"]),
    st.sampled_from(MARKERS),
    WORDINGS,
    st.sampled_from(["\n", "\r\n", "\r", "\u2028", " \r\n\r\n", "\n-\n", "\n3.\n", "\n---\n"]),
)


@pytest.fixture
def driver(campaign):
    assert campaign.ysolde_uid
    return ResolutionDriver(campaign)


def add_scene_truth(campaign, wording, **fields):
    fields = {"scene": campaign.scene_uid, **fields}
    return campaign.gm.run_command("scene_truth.add", wording=wording, **fields).uid


def list_bet_sources():
    return list(Bet.objects.order_by("pk").values_list("wording", "sheet", "truth"))


def get_suggestions(campaign, seat_client):
    page = BeautifulSoup(seat_client.get_html(campaign.build_url("table")), "html.parser")
    return {
        datalist["data-label"]: [option["value"] for option in datalist.select("option")]
        for datalist in page.select("#bettable-truths datalist")
    }


@seed(15)
@settings(deadline=None)
@given(st.lists(LIST_ITEMS, min_size=2, max_size=8))
def test_bet_list_field_returns_each_wording_for_any_markers_and_line_endings(items):
    text = "".join("".join(item) for item in items)

    assert BetListField().clean(text) == [wording for _, _, wording, _ in items]


@seed(15)
@settings(deadline=None)
@given(st.text(max_size=40))
def test_bet_list_field_returns_trimmed_nonempty_lines_for_any_text(text):
    for wording in BetListField(required=False).clean(text):
        assert wording.splitlines() == [wording.strip()]


@pytest.mark.parametrize("wording", ["3. Legion", "— he said", "-5 degrees", "+1 sword"])
def test_bet_list_field_keeps_leading_number_or_dash_of_single_line(wording):
    assert BetListField().clean(wording) == [wording]


def test_add_bet_links_list_items_to_public_truths_only(campaign, driver):
    ysolde = campaign.ysolde_uid
    sheet_truth = campaign.add_truth(ysolde, "Éloïse’s [[compass]]")
    campaign.add_truth(ysolde, "Owes the captain", secrecy=1)
    campaign.add_truth(campaign.orrin_uid, "Goat spirit")
    scene_truth = add_scene_truth(campaign, "Driving rain")
    world_truth = add_scene_truth(campaign, "Salt is money", scene="")
    add_scene_truth(campaign, "Paid guide", hidden="on")
    add_scene_truth(campaign, "No magic", frame_factor="on")
    unlinked_wordings = ["Owes the captain", "Goat spirit", "Paid guide", "No magic"]
    lines = ["eloise's compass", "Driving rain", "Salt is money", *unlinked_wordings]

    driver.add_bets(campaign.gm, "\r\n".join(f"- {line}" for line in lines), by=ysolde)

    assert list_bet_sources() == [
        ("eloise's compass", ysolde, sheet_truth),
        ("Driving rain", "", scene_truth),
        ("Salt is money", "", world_truth),
        *((wording, "", "") for wording in unlinked_wordings),
    ]
    assert len(get_sheet(campaign.french.build_context(), ysolde).truths) == 1
    assert (
        not campaign.french.build_context().query_visible(SceneTruth).filter(wording="Paid guide")
    )


def test_add_bet_does_not_link_list_item_to_hidden_sheet(campaign, driver):
    rider = campaign.create_character("The rider")
    campaign.add_truth(rider, "Fresh horse")

    driver.add_bets(campaign.gm, "Fresh horse\nTorches", side=1, by=rider)

    assert list_bet_sources() == [("Fresh horse", "", ""), ("Torches", "", "")]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("Rope\n" * MAX_DICE_COUNT, "No Bet of this list was placed. A contribution holds"),
        ("Rope\n" * (MAX_DICE_COUNT + 1), "a list holds at most 40, not 41"),
        ("Rope\n" + "x" * 501, "longer than the 500 characters"),
        ("-\n•\n", "Write what is true"),
    ],
    ids=["full contribution", "long list", "long line", "no item"],
)
def test_add_bet_places_nothing_for_invalid_list(campaign, driver, text, expected_message):
    driver.add_bets(campaign.english, "Good boots")

    with pytest.raises(CommandRejectedError, match=expected_message):
        driver.add_bets(campaign.english, text)

    assert driver.get_bets_by_side()[0] == {"Ysolde": ["Good boots"]}


def test_add_bet_rejects_list_with_truth(campaign, driver):
    truth = add_scene_truth(campaign, "Driving rain")

    with pytest.raises(CommandRejectedError, match="not both"):
        driver.add_bets(campaign.english, "Rain\nWind", truth=truth)


@pytest.mark.parametrize(
    "wording", ["/w Orrin I have the key", " /gm I lie", "Rain\n/gm I lie", "\u200b/gm I lie"]
)
def test_add_bet_rejects_slash_command(campaign, driver, wording):
    with pytest.raises(CommandRejectedError, match="under the story"):
        driver.add_bets(campaign.english, wording)

    assert not Bet.objects.filter(resolution__uid=driver.uid).exists()


def test_reword_bet_rejects_slash_command(campaign, driver):
    driver.add_bets(campaign.english, "Good boots")
    bet_uid = Bet.objects.get(resolution__uid=driver.uid).uid

    with pytest.raises(CommandRejectedError, match="under the story"):
        driver.run_command(campaign.english, "bet.reword", bet=bet_uid, wording="/gm I lie")


def test_bet_field_suggests_only_truths_that_viewer_can_read_and_bet(campaign, driver):
    campaign.add_truth(campaign.ysolde_uid, "Owes the captain", secrecy=1)
    campaign.add_truth(campaign.ysolde_uid, "Is followed", secrecy=2)
    campaign.add_truth(campaign.orrin_uid, "Goat spirit")
    add_scene_truth(campaign, "Paid guide", hidden="on")
    add_scene_truth(campaign, "No magic", frame_factor="on")
    add_scene_truth(campaign, "Salt is money", scene="")

    assert get_suggestions(campaign, campaign.english) == {
        "Ysolde": ["Owes the captain"],
        "The world": ["Salt is money"],
    }
    assert get_suggestions(campaign, campaign.gm) == {
        "Ysolde": ["Owes the captain", "Is followed"],
        "Orrin": ["Goat spirit"],
        "The scene": ["Paid guide"],
        "The world": ["Salt is money"],
    }
