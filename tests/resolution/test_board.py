"""What the board shows of contributions and outcomes."""

from bs4 import BeautifulSoup

from tests.support.resolution_driver import ResolutionDriver


def select_table_texts(campaign, seat_client, selector):
    document = BeautifulSoup(seat_client.get_html(campaign.build_url("table")), "html.parser")
    return [" ".join(element.get_text().split()) for element in document.select(selector)]


def test_empty_contribution_is_listed_only_for_its_controllers_until_throw(campaign):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, 0)
    driver.add_obstacle(0, name="The riders")
    driver.add_obstacle(1, name="The storm")

    def list_names(seat_client, selector="#sides h3"):
        return select_table_texts(campaign, seat_client, selector)

    assert list_names(campaign.gm, ".is-empty h3") == ["Ysolde", "The riders"]
    assert list_names(campaign.english) == ["Ysolde", "The storm"]
    assert list_names(campaign.french) == ["The storm"]
    driver.throw_dice(2)
    assert list_names(campaign.gm) == list_names(campaign.english) == ["The storm"]


def test_stated_contribution_is_shown_and_needs_no_roll_warning(campaign):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, 1)
    assert select_table_texts(campaign, campaign.gm, "#roll[data-confirm]")

    driver.add_obstacle(0, name="The oracle", source="stated")

    assert not select_table_texts(campaign, campaign.gm, "#roll[data-confirm]")
    assert select_table_texts(campaign, campaign.french, "#sides h3") == ["Ysolde", "The oracle"]


def test_escalation_event_names_only_escalating_outcome(campaign):
    driver = ResolutionDriver(campaign, right_outcome="They catch us")
    driver.add_obstacle(1, side=0)
    driver.add_obstacle(1, side=1)
    driver.throw_and_reveal(2, 2)

    campaign.gm.run_command("roll.escalate", **driver.build_roll_fields(right="on"))

    [log_text] = select_table_texts(campaign, campaign.english, "#table-log")
    assert "Escalation in favour of “They catch us”." in log_text
