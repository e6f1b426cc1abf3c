"""Fetches every page, dialog and file that one user can reach by following links."""

import html
import io
import re
import zipfile
from urllib.parse import urldefrag, urljoin

from tests.commands import URL_PROVIDERS

MAX_URL_COUNT = 400

_LINK = re.compile(r'\s(href|src|hx-get|data-dialog|data-view)="([^"]*)"')
_IMPERSONATION_PARAM = re.compile(r"[?&]as=")
_CSRF = re.compile(r'(data-csrf=|name="csrfmiddlewaretoken" value=)"\w+"')


def crawl_campaign(campaign, seat_client):
    base_url = campaign.build_url("table")
    pending_urls = ["/", base_url, *(url for urls in URL_PROVIDERS for url in urls(campaign))]
    responses = {}
    while pending_urls:
        if (url := pending_urls.pop()) not in responses:
            response = seat_client.client.get(url)
            responses[url] = (
                response.status_code,
                response.get("Location"),
                get_response_content(response),
            )
            # A page under "View as" links to a second copy of every page.
            if not _IMPERSONATION_PARAM.search(url):
                links = extract_links(response, url, base_url)
                pending_urls += [link for link in links if link.startswith(base_url)]
            assert len(responses) < MAX_URL_COUNT, f"crawl reached MAX_URL_COUNT at {url}"
    return responses


def get_response_content(response):
    body = b"".join(response) if response.streaming else response.content
    if response.get("Content-Type") == "application/zip":
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    return _CSRF.sub("", body.decode(errors="replace"))


def extract_links(response, url, base_url):
    if response.has_header("Location"):
        yield urldefrag(urljoin(url, response["Location"])).url
    if response.streaming or "html" not in response.get("Content-Type", ""):
        return
    for attribute, value in _LINK.findall(response.text):
        # The PDF is slow to typeset, and is converted from the HTML book, which is crawled.
        if "/export/pdf/" in value:
            continue
        prefix = {"data-dialog": f"{base_url}dialog/", "data-view": "?"}.get(attribute, "")
        yield urldefrag(urljoin(url, prefix + html.unescape(value))).url
