"""Performance regression tests: what a refresh of every seat's table builds and renders."""

import gc
import weakref

import pytest
from django.template import base

from campaigns.bounded_cache import clear_bounded_caches
from campaigns.cache import clear_cache
from campaigns.components.base import build_slot
from campaigns.components.layout import MenuNavigation, SettingsPage
from realtime import subscriptions
from realtime.rendering import render_component
from tests.invariants.simulated_pages import SimulatedPage
from tests.support.call_counting import count_calls


def count_refresh_calls(campaign, action):
    """Count the second run of `action`, since the first one compiles templates and queries."""
    pages = [SimulatedPage(seat_client, "table", {}) for seat_client in campaign.members]
    page_subscriptions = [page.subscription for page in pages]
    for index in range(2):
        action(f"The wind on pass {index}")
        with count_calls() as call_counts:
            subscriptions.refresh_subscriptions(campaign.uid, page_subscriptions)
    assert all("The wind on pass 1" in str(page.frames[-1]) for page in pages)
    return call_counts


@pytest.fixture
def driver(campaign):
    campaign.resolution.add_bets(campaign.english, *(f"Truth {number}" for number in range(8)))
    return campaign.resolution


def test_bet_refresh_stays_within_render_and_call_budget(campaign, driver):
    call_counts = count_refresh_calls(
        campaign, lambda text: driver.add_bets(campaign.english, text)
    )

    assert call_counts["Renderer._render_template"] <= 10
    assert call_counts[base.Template.render.__qualname__] == 0
    assert call_counts["build_bet_composer"] == 0
    assert call_counts.total() <= 3500


def test_post_refresh_stays_within_render_and_call_budget(campaign, driver):
    call_counts = count_refresh_calls(
        campaign, lambda text: campaign.english.run_command("post.write", text=text)
    )

    assert call_counts["Renderer._render_template"] <= 5
    assert call_counts["render_with_resolvers"] == 1
    assert call_counts["build_balance_panel"] == 0
    assert call_counts.total() <= 2500


def test_reconnection_of_every_seat_stays_within_query_budget(
    campaign, driver, django_assert_max_num_queries
):
    seat_clients = campaign.members
    clear_cache()
    clear_bounded_caches()

    with django_assert_max_num_queries(42):
        pages = [SimulatedPage(seat_client, "table", {}) for seat_client in seat_clients]

    assert all("Truth 7" in page.initial_html for page in pages)


def test_html_cache_does_not_retain_children_of_component():
    child = MenuNavigation("menu", is_gm=True)
    render_component(MenuNavigation("menu", is_gm=True), "abcdefghij")
    render_component(SettingsPage("page", build_slot("sections", child)), "abcdefghij")
    child_reference = weakref.ref(child)

    del child
    gc.collect()

    assert child_reference() is None
