"""The sheet panel of the table page."""

from bs4 import BeautifulSoup

from campaigns.merging.fields import encode_base
from campaigns.selectors import find_running_session


def get_panel(campaign, seat_client, **params):
    html = seat_client.get_html(campaign.build_url("table", **params))
    return BeautifulSoup(html, "html.parser").find(id="sheet-panel")


def list_recent_wordings(campaign, seat_client):
    panel = get_panel(campaign, seat_client, sheet=campaign.ysolde_uid)
    return [element.text for element in panel.select(".recent > :first-child > :first-child")]


def test_spectator_reads_prose_and_notes_but_no_secret(campaign):
    ysolde = campaign.ysolde_uid
    campaign.gm.run_command("truth.add", character=ysolde, wording="Born *at sea*", prose="on")
    campaign.gm.run_command("truth.add", character=ysolde, wording="A compass", note="Of brass")
    campaign.gm.run_command("truth.add", character=ysolde, wording="A spy", prose="on", secrecy=1)

    panel = get_panel(campaign, campaign.spectator, sheet=ysolde)

    assert panel.select_one(".prose em").text == "at sea"
    assert panel.select_one(".sheet-note").text == "Of brass"
    assert "A spy" not in panel.text
    assert "A spy" in get_panel(campaign, campaign.english).text


def test_switcher_lists_own_sheet_first_and_hidden_sheets_for_gm_only(campaign):
    heroes = [campaign.ysolde_uid, campaign.orrin_uid]
    hidden_uids = [campaign.create_character(f"Rider {number}") for number in range(3)]

    def list_uids(seat_client, selector, **params):
        buttons = get_panel(campaign, seat_client, **params).select(f"{selector}[data-view]")
        return [button["data-view"].removeprefix("sheet=") for button in buttons]

    assert list_uids(campaign.french, "button") == heroes[::-1]
    assert list_uids(campaign.gm, "button") == [*heroes, *hidden_uids[::-1]]
    assert list_uids(campaign.gm, ".menu button") == [hidden_uids[0]]
    assert list_uids(campaign.gm, "[aria-current]", sheet=hidden_uids[0]) == [hidden_uids[0]]


def test_truths_changed_since_session_start_are_marked_until_next_session(campaign):
    ysolde = campaign.ysolde_uid
    campaign.add_truth(ysolde, "Good boots")
    injury = campaign.add_truth(ysolde, "Injured leg")
    campaign.gm.run_command("session.start")
    base = encode_base(wording="Injured leg")
    campaign.gm.run_command(
        "truth.edit", character=ysolde, entry=injury, wording="Limps", base=base
    )
    campaign.add_truth(ysolde, "Is followed", secrecy=2)

    assert list_recent_wordings(campaign, campaign.gm) == ["Limps", "Is followed"]
    assert list_recent_wordings(campaign, campaign.english) == ["Limps"]

    session = find_running_session(campaign.gm.build_context().snapshot)
    campaign.gm.run_command("session.end", session=session.uid)
    campaign.gm.run_command("session.start")
    assert list_recent_wordings(campaign, campaign.gm) == []
