import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import AccountLink, SitePolicy
from regard_site.urls import owner_patterns
from tests.support.users import SeatClient


@pytest.fixture
def owner_client(db):
    seat_client = SeatClient("Olga")
    seat_client.user.is_owner = True
    seat_client.user.save()
    return seat_client.client


@pytest.mark.parametrize("pattern", owner_patterns, ids=lambda pattern: pattern.name)
def test_owner_urls_reject_other_users(db, pattern):
    seat_client = SeatClient("Noor")
    url = reverse(
        pattern.name, kwargs=dict.fromkeys(pattern.pattern.converters, seat_client.user.pk)
    )
    method = "GET" if pattern.name in ("owner", "owner_campaigns", "owner_backups") else "POST"
    assert seat_client.client.generic(method, url).status_code == 404
    assert Client().generic(method, url).url.startswith("/sign-in/")


def test_owner_page_searches_users_and_shows_storage_usage(owner_client):
    SeatClient("Noor"), SeatClient("Piet")
    response = owner_client.get(reverse("owner"), {"q": "noo"})
    assert [user.name for user in response.context["users"]] == ["Noor"]
    assert response.context["storage"].database_bytes > 0


def test_set_sign_up_toggles_site_policy(owner_client):
    for fields in ({"open": ""}, {}):
        owner_client.post(reverse("owner_sign_up"), fields)
        assert SitePolicy.get_current().sign_up_is_open == bool(fields)


def issue_link(owner_client, url):
    return owner_client.post(url, follow=True).context["issued_link"]["url"]


@pytest.mark.parametrize("url_name", ["owner_invite", "owner_reset"])
def test_issued_link_is_shown_once_and_reload_creates_no_other(owner_client, url_name):
    arguments = [SeatClient("Noor").user.pk] if url_name == "owner_reset" else []
    page_url = owner_client.post(reverse(url_name, args=arguments)).url
    stored_sessions = repr(list(owner_client.session.items()))

    first_response, second_response = owner_client.get(page_url), owner_client.get(page_url)

    token = first_response.context["issued_link"]["url"].split("/")[-2]
    assert token in first_response.text
    assert "no-store" in first_response["Cache-Control"]
    assert token not in second_response.text + stored_sessions + str(owner_client.cookies)
    assert AccountLink.objects.get() == AccountLink.find_unexpired(token)


def test_revoke_invitations_invalidates_sign_up_link(owner_client):
    url = issue_link(owner_client, reverse("owner_invite"))
    assert Client().get(url).status_code == 200
    owner_client.post(reverse("owner_revoke"))
    assert Client().get(url).status_code == 404


def test_suspension_ends_session_and_invalidates_reset_link(owner_client):
    noor = SeatClient("Noor")
    url = issue_link(owner_client, reverse("owner_reset", args=[noor.user.pk]))
    assert noor.user.username in noor.get_html(url)

    owner_client.post(reverse("owner_suspend", args=[noor.user.pk]), {"suspend": ""})

    assert noor.client.get(reverse("account")).status_code == 302
    assert Client().get(url).status_code == 404
