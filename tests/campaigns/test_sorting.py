import pytest
from bs4 import BeautifulSoup

from campaigns.models import Seat
from campaigns.sorting import compute_sort_key
from campaigns.transactions import lock_campaign
from chat.selectors.safety import list_safety_topics
from journal.selectors.link_targets import list_character_targets
from notifications.selectors.campaign_summaries import iter_pending_summaries
from tests.support.campaign import CampaignFixture

SORTED_NAMES = ["Éloïse", "Øyvind", "Rider 2", "rider 10", "Zed"]


def list_names_by_position(html):
    text = BeautifulSoup(html, "html.parser").get_text()
    return sorted(SORTED_NAMES, key=text.index)


@pytest.mark.parametrize(
    "expected_names",
    [
        SORTED_NAMES,
        ["Session 1", "Session 2", "Session 10"],
        ["", "9 lives", "10 lives", "?", "Lives"],
        ["Eloise", "eloise", "Éloïse"],
        ["Act 1.2", "Act 1.10", "Act ²", "Act ٣"],
    ],
)
def test_compute_sort_key_orders_naturally_ignoring_case_and_accents(expected_names):
    names = expected_names[::-1]

    assert sorted(names, key=compute_sort_key) == expected_names


def test_character_lists_are_in_natural_order(campaign):
    for name in reversed(SORTED_NAMES):
        campaign.create_character(name)
    cast_url = campaign.build_url("dialog", "cast", scene=campaign.scene_uid)

    for url in (campaign.build_url("characters"), cast_url):
        assert list_names_by_position(campaign.gm.get_html(url)) == SORTED_NAMES
    targets = list_character_targets(campaign.gm.build_context())
    assert [target.name for target in targets] == SORTED_NAMES


def test_journal_is_in_natural_order_when_sorted_by_title(campaign):
    for name in SORTED_NAMES:
        campaign.gm.run_command("page.create", title=name, text="Text", readers="table")

    html = campaign.gm.get_html(campaign.build_url("journal", shelf="titles"))

    assert list_names_by_position(html) == SORTED_NAMES


def test_safety_topics_are_in_natural_order(campaign):
    for name in reversed(SORTED_NAMES):
        campaign.gm.run_command("safety.add", limit="lines", topic=name)

    assert list(list_safety_topics(campaign.gm.build_context().snapshot, "lines")) == SORTED_NAMES


def test_pending_summaries_are_in_natural_order_of_campaign_name(campaign):
    other_campaign = CampaignFixture()
    campaign.gm.run_command("campaign.rename", name="Saga 10")
    other_campaign.gm.run_command("campaign.rename", name="Saga 2")
    with lock_campaign(other_campaign.uid) as context:
        context.get_queryset(Seat).get(uid=other_campaign.english.seat_uid).holders.add(
            campaign.english.user
        )

    summaries = iter_pending_summaries(campaign.english.user)

    assert [summary.campaign.name for summary in summaries] == ["Saga 2", "Saga 10"]
