"""Under "View as", every campaign URL that the server renders has the `as` parameter."""

from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import pytest
from django.urls import resolve

from realtime.impersonation import UrlRewriter
from tests.browser.demo import switch_to_demo_campaign
from tests.invariants.simulated_pages import SimulatedPage
from tooling.harness.dom_patching import parse_html

MAX_URL_COUNT_PER_VIEW = 3
# Scripts request these through `page.js`, which adds `as`.
SCRIPT_ATTRIBUTES = {"data-live", "data-url"}

rewrite_html = UrlRewriter("c1", "s1").rewrite_html
HIDDEN_FIELD = '<input type="hidden" name="as" value="s1">'


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<a href="/c/c1/">', '<a href="/c/c1/?as=s1">'),
        ('<a href="?a=1&amp;b=#top">', '<a href="?a=1&amp;b=&amp;as=s1#top">'),
        ('<a href="?">', '<a href="?as=s1">'),
        ('<img alt="a > b"\n src="/c/c1/i">', '<img alt="a > b"\n src="/c/c1/i?as=s1">'),
        ('<form hx-post="/c/c1/p">', '<form hx-post="/c/c1/p?as=s1">'),
        ('<form method="post" action="/c/c1/p">', '<form method="post" action="/c/c1/p?as=s1">'),
        ('<form action="/c/c1/s">', f'<form action="/c/c1/s">{HIDDEN_FIELD}'),
        ("<form>", f"<form>{HIDDEN_FIELD}"),
    ],
)
def test_rewrite_html_adds_seat_to_campaign_urls(html, expected):
    assert rewrite_html(html) == expected


@pytest.mark.parametrize(
    "html",
    [
        '<a href="?" data-own-view>',
        '<a href="?as=s2">',
        '<a href="#top">',
        '<a href="/rules/">',
        '<a href="/c/c2/">',
        '<a href="https://example.org/c/c1/">',
        '<a href="http://[malformed">',
        '<form data-do="post.write">',
        '<form action="/odds/">',
        '<p title="href=&quot;/c/c1/&quot;">&lt;a href="/c/c1/"&gt;</p>',
    ],
)
def test_rewrite_html_preserves_other_urls_and_user_text(html):
    assert rewrite_html(html) == html


def test_rewrite_html_adds_seat_to_absolute_url_of_site(settings):
    url = f"{settings.PUBLIC_URL}/c/c1/"
    assert rewrite_html(f'<a href="{url}">') == f'<a href="{url}?as=s1">'


def list_requested_urls(html, page_url, campaign_url):
    """List the URL that a browser would request for each attribute that holds one."""
    urls = []
    for element in parse_html(html).select(":not([data-own-view], [data-do])"):
        if element.css.match("form:not([method=post], [hx-post])"):
            field = element.select_one("input[name=as]")
            action = element.get("action") or urlsplit(page_url).path
            urls.append(f"{action}?as={field['value']}" if field else action)
            continue
        for name, value in element.attrs.items():
            is_url = isinstance(value, str) and value.startswith(("/", "?"))
            if is_url and name not in SCRIPT_ATTRIBUTES:
                urls.append(urldefrag(urljoin(page_url, value)).url)
    return [url for url in urls if url.startswith(campaign_url)]


def test_crawl_of_impersonated_pages_finds_only_urls_of_that_seat(campaign):
    switch_to_demo_campaign(campaign)
    seat_uid, campaign_url = campaign.english.seat_uid, campaign.build_url("table")
    pending_urls = [f"{campaign_url}?as={seat_uid}"]
    urls_by_view = {}
    while pending_urls:
        url = pending_urls.pop()
        visited_urls = urls_by_view.setdefault(resolve(urlsplit(url).path).url_name, set())
        if url in visited_urls or len(visited_urls) == MAX_URL_COUNT_PER_VIEW:
            continue
        visited_urls.add(url)
        response = campaign.gm.client.get(url)
        assert response.status_code in (200, 302, 405), url
        found_urls = [response["Location"]] if response.status_code == 302 else []
        if not response.streaming and response["Content-Type"].startswith("text/html"):
            found_urls += list_requested_urls(response.text, url, campaign_url)
            pending_urls += [
                f"{campaign_url}dialog/{name}?{query}&as={seat_uid}"
                for button in parse_html(response.text).select("[data-dialog]")
                for name, _, query in [button["data-dialog"].partition("?")]
            ]
        for found_url in found_urls:
            assert parse_qs(urlsplit(found_url).query).get("as") == [seat_uid], (url, found_url)
        pending_urls += found_urls

    expected_views = {"image", "dialog", "search", "link", "download_book", "sheet_comparison"}
    assert expected_views <= set(urls_by_view)


def test_frames_have_seat_parameter_only_for_impersonating_gm(campaign):
    params = {"as": campaign.english.seat_uid}
    gm_page = SimulatedPage(campaign.gm, "table", params)
    player_page = SimulatedPage(campaign.english, "table", {})
    campaign.french.run_command("post.write", text="To [[The mill]].")
    gm_page.refresh_page()
    player_page.refresh_page()
    campaign_url = campaign.build_url("table")
    frame = campaign.gm.client.get(campaign.build_url("live", "table", **params)).json()
    polled_html = "".join(change[-1] for change in frame["changes"])

    for html in (gm_page.get_patched_html(), polled_html):
        urls = list_requested_urls(html, campaign_url, campaign_url)
        assert any("mill" in url for url in urls)
        assert all(url.endswith(f"as={params['as']}") for url in urls)
    assert "mill" in player_page.get_patched_html()
    assert f"as={params['as']}" not in player_page.get_patched_html()


@pytest.mark.parametrize("view", ["download_book", "download_markdown", "download_archive"])
def test_download_is_not_found_when_seat_cannot_be_impersonated(campaign, view):
    def get_status(seat_client, seat_uid):
        return seat_client.client.get(campaign.build_url(view, **{"as": seat_uid})).status_code

    assert get_status(campaign.gm, campaign.english.seat_uid) == 200
    assert get_status(campaign.gm, "") == 404
    assert get_status(campaign.gm, "unknown") == 404
    assert get_status(campaign.french, campaign.english.seat_uid) == 404
