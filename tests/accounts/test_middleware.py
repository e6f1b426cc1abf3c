import logging

import pytest
from django.urls import reverse

from regard_site.log_formatter import RedactingFormatter

TOKEN = "aB3-_" * 6 + "x_"
LINK_SUFFIXES = [",", ")", "!", ">", ".", ").", "%20", "%20see%20you", "/", "//", "%C2%BB", "%0A"]


@pytest.mark.parametrize("url_name", ["join", "take_seat", "sign_up_by_link", "reset_password"])
@pytest.mark.parametrize("suffix", LINK_SUFFIXES)
def test_token_link_with_suffix_redirects_to_link(db, client, url_name, suffix):
    url = reverse(url_name, args=[TOKEN])

    assert client.get(url + suffix).url == url


@pytest.mark.parametrize("path_arguments", [[], ["session", "abc"]])
def test_public_link_with_suffix_in_place_of_slash_keeps_query(db, client, path_arguments):
    url = reverse("public", args=[TOKEN, *path_arguments])

    assert client.get(f"{url.removesuffix('/')})?leaf=2").url == f"{url}?leaf=2"


def test_invitation_with_suffix_opens_join_page(campaign, client):
    url = campaign.gm.run_command("invite.create").dialog.url

    assert "Join the table" in client.get(f"{url},", follow=True).text


@pytest.mark.parametrize("path", ["/sign-in/,", "/join/,", f"/join/{TOKEN}/other/"])
def test_unknown_path_that_is_no_token_link_is_not_found(db, client, path):
    assert client.get(path).status_code == 404


def test_unknown_token_with_suffix_is_redacted_in_log(db, client, caplog, monkeypatch):
    logger = logging.getLogger("django.request")
    monkeypatch.setattr(logger, "handlers", [caplog.handler])

    with caplog.at_level(logging.WARNING, logger.name):
        client.get(f"/join/{TOKEN}/,", follow=True)

    messages = {RedactingFormatter().format(record) for record in caplog.records}
    assert messages == {"Not Found: /join/[token]/"}


def test_signed_out_search_redirects_window_to_sign_in_with_typed_query(campaign, client):
    search_url = campaign.build_url("search", q="ford")
    current_url = f"http://testserver{campaign.build_url('search', q='f')}"

    response = client.get(search_url, headers={"HX-Request": "true", "HX-Current-URL": current_url})

    assert response["HX-Redirect"] == f"/sign-in/?next={campaign.build_url('search')}%3Fq%3Dford"


@pytest.mark.parametrize(
    ("current_url", "expected_next_url"),
    [("http://testserver/c/abc/prisms/", "/c/abc/prisms/"), ("http://other.test/page/", "/")],
)
def test_signed_out_fragment_request_redirects_window_to_sign_in_with_current_page(
    campaign, client, current_url, expected_next_url
):
    headers = {"HX-Request": "true", "HX-Current-URL": current_url}

    response = client.get(campaign.build_url("prism_preview"), headers=headers)

    assert response["HX-Redirect"] == f"/sign-in/?next={expected_next_url}"
