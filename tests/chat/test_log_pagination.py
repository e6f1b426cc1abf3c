"""Log pagination: query counts and response sizes are the same for 100 and 20,000 entries."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.cache import clear_cache
from campaigns.log.selectors import MAX_WINDOW_SIZE, get_log_window
from tests.commands.posts import create_posts
from tests.invariants.simulated_pages import SimulatedPage


def measure_log_costs(campaign):
    clear_cache()
    with CaptureQueriesContext(connection) as table_queries:
        html_length = len(campaign.english.get_html(campaign.build_url("table")))
    table_query_count = len(table_queries)
    with CaptureQueriesContext(connection) as home_queries:
        campaign.english.get_html("/")
    home_query_count = len(home_queries)
    page = SimulatedPage(campaign.english, "table", {})
    with CaptureQueriesContext(connection) as post_queries:
        campaign.gm.run_command("post.write", text="A horn.")
        page.refresh_page()
    return (
        table_query_count,
        html_length,
        home_query_count,
        len(post_queries),
        len(str(page.frames)),
    )


def test_log_costs_are_independent_of_entry_count(campaign):
    campaign.english.get_html("/")
    create_posts(campaign, 100)
    short_log_costs = measure_log_costs(campaign)

    create_posts(campaign, 20_000)

    assert measure_log_costs(campaign) == short_log_costs


def test_log_window_extends_by_page_until_first_entry(campaign):
    post_uids = create_posts(campaign, 120)
    context, windows, before = campaign.english.build_context(), [], ""

    while not windows or windows[-1].has_older:
        windows.append(get_log_window(context.snapshot, context.viewer, before))
        before = windows[-1].entries[0].uid

    assert [len(window.entries) for window in windows[:2]] == [50, 100]
    assert [entry.uid for entry in windows[2].entries[-120:]] == post_uids


def test_log_links_to_chronicle_beyond_max_window(campaign):
    post_uids = create_posts(campaign, MAX_WINDOW_SIZE + 10)

    assert "are in the chronicle" in campaign.english.get_html(
        campaign.build_url("table", before=post_uids[5])
    )
