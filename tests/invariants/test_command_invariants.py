"""Invariants checked for every command case in `tests/commands`."""

import pytest

from campaigns.bounded_cache import clear_bounded_caches
from campaigns.cache import clear_cache, get_latest_snapshot
from campaigns.commands import COMMANDS
from campaigns.models import Campaign, Event
from campaigns.visibility import intersect_audiences
from campaigns.visibility.sources import get_source_audience
from realtime import rendering
from tests.commands import CASES
from tests.invariants.crawler import crawl_campaign
from tests.invariants.simulated_pages import open_all_pages
from tests.support.cache_verification import assert_cache_matches_fresh_load
from tests.support.templates import load_django_template
from tooling.harness.dom_patching import parse_html

HIDDEN_CASES = [case for case in CASES if case.hidden_from]
# Their effect can appear in a dialog, a static page or a download, and in no live page.
NON_LIVE_COMMANDS = {
    "correction.add",
    "correction.remove",
    "discord.set_user",
    "notifications.choose",
    "page.upload",
    "seat.link",
    "seat.link_device",
    "session.edit",
}


def run_command_and_assert_visible_effect(campaign, author, command, fields):
    if command in NON_LIVE_COMMANDS:
        before = crawl_campaign(campaign, author)
        result = author.run_command(command, **fields)
        assert result.dialog or crawl_campaign(campaign, author) != before
    else:
        pages = open_all_pages(campaign, [author])
        author.run_command(command, **fields)
        for page in pages:
            page.refresh_page()
        assert any(page.frames for page in pages)


def test_every_command_has_case():
    assert {case.command for case in CASES} == set(COMMANDS)


@pytest.mark.every_command
@pytest.mark.parametrize("case", CASES, ids=str)
def test_live_update_matches_fresh_page_load(campaign, case, caplog, monkeypatch):
    """The fresh page comes from no cache, and from Django's own template engine."""
    author, fields = case.arrange(campaign)
    pages = open_all_pages(campaign, campaign.members)

    author.run_command(case.command, **fields)

    for page in pages:
        page.refresh_page()
    assert_cache_matches_fresh_load(campaign.uid)
    clear_cache()
    clear_bounded_caches()
    monkeypatch.setattr(rendering, "compile_template", load_django_template)
    for page in pages:
        fresh_page = page.open_fresh_copy()
        if page.frames or page.initial_html != fresh_page.initial_html:
            assert page.get_patched_html() == (
                fresh_page.initial_html and str(parse_html(fresh_page.initial_html))
            ), page
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


@pytest.mark.every_command
@pytest.mark.parametrize("case", HIDDEN_CASES, ids=str)
def test_hidden_command_is_visible_to_author_but_not_to_excluded_seats(campaign, case):
    author, fields = case.arrange(campaign)
    excluded_clients = [getattr(campaign, name) for name in case.hidden_from]
    # Crawl first: it publishes every item, which changes the author's pages.
    before = crawl_campaign(campaign, excluded_clients[0])
    pages = open_all_pages(campaign, excluded_clients)

    run_command_and_assert_visible_effect(campaign, author, case.command, fields)

    for page in pages:
        page.refresh_page()
        assert page.frames == [], page
    after = crawl_campaign(campaign, excluded_clients[0])
    for url in before:
        assert after.get(url) == before[url], url


@pytest.mark.parametrize("case", CASES, ids=str)
def test_command_retry_does_not_change_revision(campaign, case):
    author, fields = case.arrange(campaign)
    author.run_command(case.command, command_id="a" * 20, **fields)
    revision = Campaign.objects.get(uid=campaign.uid).revision

    author.run_command(case.command, command_id="a" * 20, **fields)

    assert Campaign.objects.get(uid=campaign.uid).revision == revision


@pytest.mark.parametrize("case", CASES, ids=str)
def test_announcement_audience_matches_recomputation(campaign, case):
    assert campaign.ysolde_uid
    author, fields = case.arrange(campaign)

    author.run_command(case.command, **fields)

    snapshot = get_latest_snapshot(campaign.uid)
    announcements = Event.objects.filter(campaign=snapshot.pk).exclude(parent="")
    assert announcements
    for event in announcements:
        parent_audience = get_source_audience(snapshot, event.parent)
        assert event.audience == intersect_audiences(event.logged_audience, parent_audience)
