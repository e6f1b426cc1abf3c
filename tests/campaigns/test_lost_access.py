import pytest


def get_not_found_html(seat_client, url):
    response = seat_client.client.get(url)
    assert response.status_code == 404
    return response.text


@pytest.mark.parametrize("url_name", ["table", "people", "download_archive"])
def test_not_found_page_reports_latest_departure(campaign, url_name):
    player, url = campaign.english, campaign.build_url(url_name)
    player.run_command("seat.leave")
    campaign.gm.run_command("seat.remove", seat=campaign.spectator.seat_uid)
    assert "You left this campaign" in get_not_found_html(player, url)

    campaign.gm.run_command("seat.restore", seat=player.seat_uid)
    campaign.gm.run_command("seat.remove", seat=player.seat_uid)
    campaign.french.run_command("seat.leave")
    assert "A GM removed you" in get_not_found_html(player, url)


def test_not_found_page_offers_restoration_only_to_gm(campaign):
    campaign.gm.run_command("campaign.delete")
    for seat_client in (campaign.gm, campaign.english):
        html = get_not_found_html(seat_client, campaign.build_url("table"))
        assert "This campaign was deleted" in html
        assert ("Restore" in html) == (seat_client is campaign.gm)


def test_not_found_page_is_generic_for_stranger_and_for_forbidden_page(campaign):
    html = get_not_found_html(campaign.english, campaign.build_url("settings"))
    assert "Page not found" in html

    campaign.gm.run_command("campaign.delete")
    html = get_not_found_html(campaign.outsider, campaign.build_url("table"))
    assert "Page not found" in html
    assert "The Salt Road" not in html


def test_old_invite_tells_removed_member_the_cause(campaign):
    url = campaign.gm.run_command("invite.create").dialog.url
    campaign.gm.run_command("seat.remove", seat=campaign.english.seat_uid)
    campaign.spectator.run_command("seat.leave")

    assert "A GM removed you" in campaign.english.client.post(url, {"name": "Edith"}).text
    assert "You left" in campaign.spectator.client.post(url, {"name": "Sam"}).text
