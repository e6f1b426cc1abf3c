from unittest.mock import patch

from django.conf import settings
from django.db.models.sql.compiler import SQLCompiler
from django.test import Client

from bench.api_requests import build_api_requests
from bench.generator import campaign_factory
from bench.page_requests import build_page_requests, count_queries, invalidate_cache
from tests.authorization import access_rules

# These URLs return something other than a page, or have their own benchmark scenario.
EXCLUDED_URL_NAMES = """
    bookmark dialog do image journal_preview link link_names live prism_preview sheet_export
    sheet_preview download_archive download_book download_markdown next_session_calendar
    download_pdf download_pack journal_map
    import_report import_share import_undo
"""


# How many queries the ORM builds anew for a repeated request, with those of its session and user.
MAX_ORM_QUERY_COUNTS = {
    "chronicle": 3,
    "chronicle_session": 2,
    "chronicle_entry": 2,
    "chronicle_resolution": 3,
    "journal": 2,
    "publishing": 3,
    "search, two words": 2,
    "timeline": 2,
}


def count_orm_queries(campaign, request):
    client = Client(headers={"host": "localhost"})
    credentials = campaign.credentials[request.seat_index]
    client.cookies[settings.SESSION_COOKIE_NAME] = credentials.session_key
    invalidate_cache(campaign.uid)
    with patch.object(
        SQLCompiler, "execute_sql", autospec=True, side_effect=SQLCompiler.execute_sql
    ) as execute_sql:
        assert client.get(request.url).status_code < 400
    return execute_sql.call_count


def test_page_query_count_is_independent_of_campaign_size(db):
    counts = []
    for season_count in (4, 12):
        campaign = campaign_factory.generate_campaign(
            seed=5, season_count=season_count, session_count=1
        )
        requests = build_page_requests(campaign, seed=5) | build_api_requests(campaign, seed=5)
        counts.append(
            {name: count_queries(campaign, request) for name, request in requests.items()}
        )

    assert counts[1] == counts[0]
    orm_query_counts = {
        name: count_orm_queries(campaign, requests[name]) for name in MAX_ORM_QUERY_COUNTS
    }
    assert {
        name: count
        for name, count in orm_query_counts.items()
        if count > MAX_ORM_QUERY_COUNTS[name]
    } == {}
    seat_url_names = {
        name
        for name, access_rule in access_rules.URLS.items()
        if access_rule in (access_rules.MEMBERS, access_rules.PLAYERS, access_rules.GM)
    }
    assert seat_url_names - set(EXCLUDED_URL_NAMES.split()) <= {
        name.split(",")[0] for name in requests
    }
