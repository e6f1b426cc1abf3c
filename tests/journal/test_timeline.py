import pytest
from bs4 import BeautifulSoup

from campaigns.commands import CommandRejectedError
from campaigns.merging.fields import encode_base
from journal.timeline.sort_keys import compute_date_order
from tests.commands.journal import create_page
from tests.exports.test_renderers import download_book
from tests.journal.test_maps import run_undo


def list_dates(html):
    return [
        date.text for date in BeautifulSoup(html, "html.parser").select(".timeline .world-date")
    ]


def list_timeline_dates(campaign, seat_client):
    return list_dates(seat_client.client.get(campaign.build_url("timeline")).text)


@pytest.mark.parametrize(
    ("text", "sort_key", "expected_order"),
    [
        ("Thaw", "412-1-3", (412, 1, 3)),
        ("Before the flood", "-400.2", (-400, 2)),
        ("Spring 1625", "", (1625,)),
        ("Mid-1625", "", (1625,)),
        ("Year -30", "", (-30,)),
        ("1625-03-12, at dusk", "", (1625, 3, 12)),
        ("12 March 1625", "", None),
        ("Long ago", "", None),
    ],
)
def test_date_order_comes_from_sort_key_or_unambiguous_text(text, sort_key, expected_order):
    assert compute_date_order(text, sort_key) == expected_order


def test_timeline_lists_visible_dates_in_numeric_order(campaign):
    gm = campaign.gm
    session_uid = gm.run_command("session.start").uid
    gm.run_command("session.set_date", session=session_uid, text="Harvest", sort_key="99-10")
    for text, sort_key, readers in (
        ("Some day", "", "table"),
        ("In 100", "", "gm"),
        ("Thaw", "99-2", "table"),
        ("The flood", "-400", "table"),
    ):
        page_uid = create_page(gm, readers=readers)
        gm.run_command("page.set_date", page=page_uid, text=text, sort_key=sort_key)

    for seat_client, expected_dates in (
        (gm, ["The flood", "Thaw", "Harvest", "In 100", "Some day"]),
        (campaign.english, ["The flood", "Thaw", "Harvest", "Some day"]),
    ):
        assert list_timeline_dates(campaign, seat_client) == expected_dates
        assert list_dates(download_book(campaign, seat_client)) == expected_dates
    for url in (
        campaign.build_url("chronicle"),
        campaign.build_url("chronicle_session", session_uid),
    ):
        assert "Harvest" in campaign.english.client.get(url).text
    gm.run_command("page.delete", page=page_uid)
    assert "The flood" not in list_timeline_dates(campaign, gm)


def test_empty_text_removes_the_date_and_undo_restores_it(campaign):
    page_uid = create_page(campaign.gm)
    campaign.gm.run_command("page.set_date", page=page_uid, text="Thaw", sort_key="4")
    removal = campaign.english.run_command("page.set_date", page=page_uid)
    assert list_timeline_dates(campaign, campaign.gm) == []
    run_undo(campaign.english, removal)
    assert list_timeline_dates(campaign, campaign.gm) == ["Thaw"]


def test_set_date_rejects_invalid_sort_key_and_stale_base(campaign):
    fields = {"page": create_page(campaign.gm), "text": "Thaw"}
    with pytest.raises(CommandRejectedError, match="only numbers"):
        campaign.gm.run_command("page.set_date", **fields, sort_key="March 4")
    campaign.english.run_command("page.set_date", **fields | {"text": "Harvest"})
    with pytest.raises(CommandRejectedError, match="someone changed this"):
        campaign.gm.run_command("page.set_date", **fields, base=encode_base(text=""))
