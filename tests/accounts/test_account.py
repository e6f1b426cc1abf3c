from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts import actions
from accounts.models import User
from accounts.user_agents import describe_browser
from tests.accounts.conftest import PASSWORD

NEW_PASSWORD = "a wholly new phrase"


def create_signed_in_client(username, password=PASSWORD, **options):
    user_client = Client(**options)
    user_client.post(reverse("sign_in"), {"username": username, "password": password})
    return user_client


def is_signed_in(user_client):
    return user_client.get(reverse("account")).status_code == 200


def test_sign_in_ignores_username_case_and_whitespace(ana):
    assert is_signed_in(create_signed_in_client("Ana "))
    assert not is_signed_in(create_signed_in_client("ana", "wrong"))


def test_sign_in_ignores_external_next_url(ana, client):
    fields = {"username": "ana", "password": PASSWORD, "next": "//elsewhere.test/"}
    assert client.post(reverse("sign_in"), fields).url == "/"


def test_sign_in_is_rate_limited(ana, settings):
    settings.RATE_SCALE, settings.RATE_LIMITS = 1, {"sign_in": "2 per minute"}
    user_client = Client(REMOTE_ADDR="192.0.2.7")
    credentials = {"username": "ana", "password": "wrong"}
    assert [user_client.post("/sign-in/", credentials).status_code for _ in range(3)] == [
        200,
        200,
        429,
    ]


def test_sign_out_requires_post(ana):
    user_client = create_signed_in_client("ana")
    user_client.get(reverse("sign_out"))
    assert is_signed_in(user_client)
    user_client.post(reverse("sign_out"))
    assert not is_signed_in(user_client)


def test_sign_out_requires_confirmation_for_guest(db, client):
    client.force_login(User.objects.create_guest("Ana"))
    assert "no password to come back with" in client.post(reverse("sign_out")).text
    assert is_signed_in(client)
    client.post(reverse("sign_out"), {"sure": ""})
    assert not is_signed_in(client)


def test_change_password_requires_current_password_and_ends_other_sessions(ana):
    current_client, other_client = create_signed_in_client("ana"), create_signed_in_client("ana")
    url = reverse("change_password")
    assert (
        "not your current"
        in current_client.post(url, {"current": "wrong", "password": NEW_PASSWORD}).text
    )
    current_client.post(url, {"current": PASSWORD, "password": NEW_PASSWORD})
    assert [
        is_signed_in(client)
        for client in (current_client, other_client, create_signed_in_client("ana", NEW_PASSWORD))
    ] == [True, False, True]


def test_reset_link_is_single_use_and_expires_older_links(ana, client):
    old_url, url = actions.create_reset_link(ana), actions.create_reset_link(ana)
    assert client.get(old_url).status_code == 404
    assert client.get(url).status_code == 200
    assert not is_signed_in(client)

    client.post(url, {"password": NEW_PASSWORD})

    assert is_signed_in(client)
    assert is_signed_in(create_signed_in_client("ana", NEW_PASSWORD))
    assert Client().post(url, {"password": PASSWORD}).status_code == 404


def test_language_defaults_to_browser_until_user_selects_one(ana):
    def create_french_client():
        return create_signed_in_client("ana", headers={"accept-language": "fr-CA,fr;q=0.9"})

    user_client = create_french_client()
    assert user_client.get("/")["Content-Language"] == "fr"

    user_client.post(reverse("account"), {"name": "Ana", "language": "en"})
    for device_client in (user_client, create_french_client()):
        assert device_client.get("/")["Content-Language"] == "en"
        assert device_client.cookies["django_language"].value == "en"

    user_client.post(reverse("account"), {"name": "Ana", "language": ""})
    assert user_client.get("/")["Content-Language"] == "fr"


def test_session_is_renewed_on_each_device_after_record_interval(ana, monkeypatch):
    clients = [create_signed_in_client("ana"), create_signed_in_client("ana")]
    assert not any("sessionid" in client.get("/").cookies for client in clients)

    later = timezone.now() + timedelta(hours=2)
    monkeypatch.setattr(timezone, "now", lambda: later)

    assert all("sessionid" in client.get("/").cookies for client in clients)
    assert [device.last_used_at for device in ana.devices.all()] == [later, later]


def test_page_load_runs_no_device_query_within_record_interval(ana, django_assert_num_queries):
    user_client = create_signed_in_client("ana")
    # The session and the user.
    with django_assert_num_queries(2):
        user_client.get(reverse("sign_out"))


def test_sign_in_reveals_suspension_only_with_correct_password(ana, client):
    def post_password(password):
        return client.post(reverse("sign_in"), {"username": "ana", "password": password})

    actions.set_suspended(ana, suspended=True)

    assert "do not match an account" in post_password("wrong").text
    assert "suspended" not in post_password("wrong").text
    assert "Your account is suspended" in post_password(PASSWORD).text
    assert not is_signed_in(client)


def test_suspension_ends_account_session_permanently_and_explains_it(ana):
    user_client = create_signed_in_client("ana")

    actions.set_suspended(ana, suspended=True)
    for url in (reverse("account"), reverse("account"), "/"):
        assert "Your account is suspended" in user_client.get(url, follow=True).text

    actions.set_suspended(ana, suspended=False)
    assert "This device was signed out" in user_client.get(reverse("account"), follow=True).text
    user_client.post(reverse("sign_in"), {"username": "ana", "password": PASSWORD})
    assert is_signed_in(user_client)


def test_suspended_guest_regains_session_when_reinstated(db, client):
    guest = User.objects.create_guest("Ana")
    client.force_login(guest)

    actions.set_suspended(guest, suspended=True)
    assert "Your account is suspended" in client.get(reverse("account"), follow=True).text

    actions.set_suspended(guest, suspended=False)
    assert is_signed_in(client)


def test_own_sign_out_shows_no_signed_out_notice(ana):
    user_client = create_signed_in_client("ana")
    user_client.post(reverse("sign_out"))
    assert "<h1>Sign in</h1>" in user_client.get(reverse("sign_in")).text


@pytest.mark.parametrize(
    ("user_agent", "expected_description"),
    [
        (
            "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
            "Firefox · Linux",
        ),
        (
            "Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0 Mobile Safari/537.36",
            "Chrome · Android",
        ),
        ("Mozilla/5.0 (Windows NT 10.0) Chrome/140.0 Safari/537.36 Edg/140.0", "Edge · Windows"),
        ("Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) Safari/604.1", "Safari · iPhone"),
        ("curl/8.14", ""),
    ],
)
def test_describe_browser_names_browser_and_system(user_agent, expected_description):
    assert describe_browser(user_agent) == expected_description
