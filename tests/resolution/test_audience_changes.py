"""A resolution gains viewers only after the GM is told what it reveals."""

import pytest
from bs4 import BeautifulSoup
from django.http import QueryDict

from campaigns.commands import CommandRejectedError
from tests.invariants.crawler import crawl_campaign
from tests.invariants.simulated_pages import open_all_pages
from tests.support.resolution_driver import ResolutionDriver
from tests.support.scenes import add_cast_member, add_scene_truth


def limit_scene(campaign, *seat_clients, **fields):
    seat_uids = [seat_client.seat_uid for seat_client in seat_clients]
    campaign.gm.run_command("scene.limit", scene=campaign.scene_uid, seats=seat_uids, **fields)


def get_table_html(campaign, seat_client, **query):
    return seat_client.get_html(campaign.build_url("table", **query))


def send_command(seat_client, command_with_query):
    command, _separator, query = command_with_query.partition("?")
    return seat_client.run_command(command, **dict(QueryDict(query).lists()))


def find_gm_button(campaign, selector, **query):
    html = get_table_html(campaign, campaign.gm, **query)
    return BeautifulSoup(html, "html.parser").select_one(selector)


@pytest.fixture
def settled_resolution(campaign):
    limit_scene(campaign, campaign.english)
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    driver.run_command(campaign.gm, "resolution.settle")
    return driver


def test_added_seat_sees_open_resolution_after_confirmation_and_no_earlier_one(
    campaign, settled_resolution
):
    driver = ResolutionDriver(campaign, focus="Who opens the door?", left_outcome="We do")
    truth_uid = campaign.add_truth(campaign.ysolde_uid, "Owes the guild", secrecy=1)
    driver.add_bets(campaign.english, "", sheet=campaign.ysolde_uid, truth=truth_uid)

    with pytest.raises(CommandRejectedError, match="Confirm it first") as rejection:
        limit_scene(campaign, campaign.english, campaign.french)
    dialog = rejection.value.dialog
    assert [resolution.bets for resolution in dialog.resolutions] == [(("Owes the guild", True),)]
    assert dialog.new_seat_names == (campaign.french.name,)
    assert dialog.resolutions[0].outcomes == ("We do",)
    assert "Owes the guild" not in get_table_html(campaign, campaign.french)

    send_command(campaign.gm, dialog.command)
    assert "Owes the guild" in get_table_html(campaign, campaign.french)
    assert "Good boots" not in str(crawl_campaign(campaign, campaign.french))
    assert "Good boots" in get_table_html(campaign, campaign.english, past=settled_resolution.uid)


def test_confirmation_is_asked_again_after_new_bet(campaign):
    limit_scene(campaign, campaign.english)
    driver = campaign.resolution
    with pytest.raises(CommandRejectedError, match="Confirm it first") as rejection:
        limit_scene(campaign)
    driver.add_bets(campaign.english, "A stolen key")

    with pytest.raises(CommandRejectedError, match="Confirm it first"):
        send_command(campaign.gm, rejection.value.dialog.command)


def test_reopen_to_wider_audience_requires_confirmation(campaign, settled_resolution):
    limit_scene(campaign)

    with pytest.raises(CommandRejectedError, match="Confirm it first") as rejection:
        settled_resolution.run_command(campaign.gm, "resolution.reopen")
    assert "Good boots" not in get_table_html(campaign, campaign.french)

    send_command(campaign.gm, rejection.value.dialog.command)
    assert "Good boots" in get_table_html(campaign, campaign.french)


def test_scene_stays_limited_when_saved_after_its_players_left(campaign):
    limit_scene(campaign, campaign.english)
    campaign.gm.run_command("seat.remove", seat=campaign.english.seat_uid)

    limit_scene(campaign)
    assert "The high pass" not in get_table_html(campaign, campaign.french)

    limit_scene(campaign, whole_table="on")
    assert "The high pass" in get_table_html(campaign, campaign.french)


def test_balance_button_adds_hidden_member_to_displayed_prepared_resolution(campaign):
    add_cast_member(campaign, campaign.scene_uid, "The assassin")
    displayed, other = (ResolutionDriver(campaign, prepared="on") for _ in range(2))
    button = find_gm_button(
        campaign, '.scene [data-do^="contribution.bring"]', resolution=displayed.uid
    )
    pages = open_all_pages(campaign, [campaign.english])

    send_command(campaign.gm, button["data-do"])

    assert displayed.get_bets_by_side() == [{}, {"The assassin": []}]
    assert other.get_bets_by_side() == [{}, {}]
    for page in pages:
        page.refresh_page()
        assert page.frames == [], page
    open_button = find_gm_button(campaign, '[data-do^="resolution.open"]', resolution=displayed.uid)
    with pytest.raises(CommandRejectedError, match="reveals a secret") as rejection:
        send_command(campaign.gm, open_button["data-do"])
    assert rejection.value.dialog.secrets == ("The assassin",)


def test_balance_button_of_hidden_member_starts_prepared_resolution(campaign):
    add_cast_member(campaign, campaign.scene_uid, "The assassin")
    button = find_gm_button(campaign, '.scene [data-do^="contribution.bring"]')

    result = send_command(campaign.gm, button["data-do"])
    resolution_uid = result.page_params["resolution"]
    # Players are not shown a contribution until it has a Bet.
    bet_fields = {"resolution": resolution_uid, "side": 1, "by": result.uid}
    campaign.gm.run_command("bet.add", wording="A poisoned blade", **bet_fields)

    assert "The assassin" not in get_table_html(campaign, campaign.english)
    campaign.gm.run_command("resolution.open", resolution=resolution_uid)
    assert "The assassin" in get_table_html(campaign, campaign.english)


def test_restore_bet_is_rejected_after_resolution_opens(campaign):
    driver = ResolutionDriver(campaign, prepared="on")
    truth_uid = add_scene_truth(campaign, campaign.scene_uid, hidden="on")
    bet_uid = driver.add_bets(campaign.gm, "", truth=truth_uid)
    command, fields = driver.run_command(campaign.gm, "bet.withdraw", bet=bet_uid).undo
    driver.run_command(campaign.gm, "resolution.open")

    with pytest.raises(CommandRejectedError, match="More people see this resolution"):
        campaign.gm.run_command(command, **fields)

    assert "The guide was paid" not in get_table_html(campaign, campaign.english)
    assert "The guide was paid" in get_table_html(campaign, campaign.gm)
