"""No request header changes what the real server sends to another seat."""

import json

import httpx
from django.conf import settings
from websockets.sync.client import connect

MARKER = "intruder"
HEADERS = {
    "Accept-Language": "fr",
    "Daphne-Root-Path": f"/{MARKER}",
    "Forwarded": f"host={MARKER}.test;proto=https",
    "Script-Name": f"/{MARKER}",
    "X-Forwarded-Host": f"{MARKER}.test",
    "X-Forwarded-Prefix": f"/{MARKER}",
    "X-Forwarded-Proto": "https",
    "X-Script-Name": f"/{MARKER}",
}


def build_cookie_header(seat_client):
    name = settings.SESSION_COOKIE_NAME
    return {"Cookie": f"{name}={seat_client.client.cookies[name].value}"}


def fetch_html(url, seat_client, headers):
    headers = headers | build_cookie_header(seat_client)
    return httpx.get(url, headers=headers, trust_env=False).raise_for_status().text


def test_request_headers_do_not_reach_html_cached_for_another_seat(campaign, server):
    campaign.gm.run_command("post.write", text="To [[The mill]].")
    # With no language of their own, this user gets that of Accept-Language.
    campaign.french.set_language("")
    url = server.url + campaign.build_url("table")

    first_html = fetch_html(url, campaign.french, HEADERS | {"Host": "localhost:4321"})
    second_html = fetch_html(url, campaign.english, {})

    assert ">Personnages<" in first_html
    assert ">Characters<" in second_html
    assert f'href="{campaign.build_url("journal")}"' in second_html
    for text in (MARKER, "localhost:4321", "Personnages"):
        assert text not in second_html


def test_websocket_ignores_root_path_header(campaign, server):
    url = server.url.replace("http", "ws") + campaign.build_url("live", "table")
    headers = HEADERS | build_cookie_header(campaign.english)

    with connect(url, origin=server.url, additional_headers=headers, proxy=None) as socket:
        socket.send(json.dumps({"say": "hello"}))
        frame = socket.recv(timeout=15)

    assert campaign.build_url("journal") in frame
    assert MARKER not in frame
