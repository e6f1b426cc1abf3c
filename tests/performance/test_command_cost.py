"""Performance regression tests: query count and frame size of a command and its refresh."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from realtime import subscriptions
from tests.invariants.simulated_pages import SimulatedPage
from tests.support.call_counting import count_calls


def measure_command_cost(campaign, action):
    """Return the query count and the largest frame's bytes, with every seat subscribed."""
    pages = [SimulatedPage(seat_client, "table", {}) for seat_client in campaign.members]
    with CaptureQueriesContext(connection) as queries:
        action()
        page_subscriptions = [page.subscription for page in pages]
        revision = page_subscriptions[0].revision + 1
        subscriptions.refresh_subscriptions(campaign.uid, page_subscriptions, revision)
    frames = [frame for page in pages for frame in page.frames]
    assert len(frames) == len(pages)
    reads_and_writes = [query for query in queries if "SAVEPOINT" not in query["sql"]]
    return len(reads_and_writes), max(
        len(json.dumps(frame, ensure_ascii=False).encode()) for frame in frames
    )


@pytest.fixture
def driver(campaign):
    campaign.resolution.add_bets(campaign.english, *(f"Truth {number}" for number in range(8)))
    return campaign.resolution


def test_add_bet_stays_within_query_and_frame_budget(campaign, driver):
    query_count, frame_bytes = measure_command_cost(
        campaign, lambda: driver.add_bets(campaign.english, "Knows the wind on the pass")
    )
    assert query_count <= 7
    assert frame_bytes <= 2000


def test_write_post_stays_within_query_and_frame_budget(campaign, driver):
    query_count, frame_bytes = measure_command_cost(
        campaign, lambda: campaign.english.run_command("post.write", text="The wind rises.")
    )
    assert query_count <= 5
    assert frame_bytes <= 1000


def test_reply_with_mention_costs_one_more_query_than_post(campaign, driver):
    original_uid = campaign.gm.run_command("post.write", text="A horn.").uid
    fields = {"text": "@Greta, from where?", "reply_to": original_uid}

    query_count, _frame_bytes = measure_command_cost(
        campaign, lambda: campaign.english.run_command("post.write", **fields)
    )

    assert query_count <= 6


def test_throw_and_reveal_stay_within_query_budget(campaign, driver):
    assert measure_command_cost(campaign, lambda: driver.throw_dice(*[2] * 11))[0] <= 8
    assert measure_command_cost(campaign, driver.reveal_roll)[0] <= 14


def test_edit_sheet_stays_within_query_budget(campaign, driver):
    assert (
        measure_command_cost(campaign, lambda: campaign.add_truth(campaign.ysolde_uid, "Soaked"))[0]
        <= 12
    )


def count_command_calls(action):
    """Count the second run of `action`, since the first one compiles its queries."""
    action("Knows the wind")
    with count_calls() as call_counts:
        action("Knows the pass")
    return call_counts


def test_add_bet_parses_one_row_and_instantiates_no_form_or_queryset(campaign, driver):
    call_counts = count_command_calls(lambda text: driver.add_bets(campaign.english, text))

    assert call_counts["_parse_bet_row"] == 1
    assert call_counts["BaseForm.__init__"] == 0
    assert call_counts["QuerySet.__init__"] == 0


def test_edit_sheet_parses_one_document_and_tokenizes_only_changed_texts(campaign):
    for number in range(8):
        campaign.add_truth(campaign.ysolde_uid, f"Truth {number}")

    call_counts = count_command_calls(lambda text: campaign.add_truth(campaign.ysolde_uid, text))

    assert call_counts["load_sheet"] == 1
    assert call_counts["extract_markdown_terms"] == 1


def test_reveal_builds_one_public_view(campaign, driver):
    driver.throw_dice(*[2] * 11)

    with count_calls() as call_counts:
        driver.reveal_roll()

    assert call_counts["build_roll_view"] == 1
