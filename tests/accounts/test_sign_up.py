import pytest
from django.test import Client
from django.urls import reverse

from accounts import actions
from accounts.models import AccountLink, User
from tests.accounts.conftest import PASSWORD

pytestmark = pytest.mark.django_db


def post_sign_up(url, username="Noor", password=PASSWORD):
    return Client().post(url, {"username": username, "password": password})


def test_sign_up_without_link_is_forbidden_on_empty_site():
    assert post_sign_up(reverse("sign_up")).status_code == 403
    assert not User.objects.exists()


def test_owner_link_expires_other_owner_links_when_used():
    first_url, second_url = actions.create_owner_link(), actions.create_owner_link()
    assert Client().get(second_url).status_code == 200
    assert post_sign_up(second_url).url == "/"

    owner = User.objects.get()
    assert (owner.username, owner.name, owner.is_owner) == ("noor", "Noor", True)
    assert [post_sign_up(url, "late").status_code for url in (first_url, second_url)] == [404, 404]
    assert actions.create_owner_link() is None


def test_sign_up_link_creates_one_non_owner_account():
    url = actions.create_sign_up_link()
    assert [post_sign_up(url, name).status_code for name in ("a", "b")] == [302, 404]
    assert not User.objects.get().is_owner


def test_mark_used_succeeds_for_only_one_concurrent_caller():
    actions.create_sign_up_link()
    first_instance, second_instance = AccountLink.objects.get(), AccountLink.objects.get()
    assert (first_instance.mark_used(), second_instance.mark_used()) == (True, False)


def test_sign_up_succeeds_without_link_when_open():
    actions.set_sign_up_policy(is_open=True)
    assert post_sign_up(reverse("sign_up")).status_code == 302


@pytest.mark.parametrize(
    ("username", "password", "expected_message"),
    [
        ("ANA", PASSWORD, "already has this username"),
        ("two words", PASSWORD, "valid username"),
        ("guest:1", PASSWORD, "valid username"),
        ("no\0or", PASSWORD, "Null characters"),
        ("noor", "short", "too short"),
        ("noor", "password123", "too common"),
    ],
)
def test_sign_up_reports_validation_error_and_keeps_link_valid(
    ana, username, password, expected_message
):
    url = actions.create_sign_up_link()
    assert expected_message in post_sign_up(url, username, password).text
    assert post_sign_up(url).status_code == 302


def test_account_link_is_rejected_for_other_purpose(ana):
    reset_url, sign_up_url = actions.create_reset_link(ana), actions.create_sign_up_link()
    assert post_sign_up(reset_url.replace("/reset/", "/sign-up/")).status_code == 404
    assert post_sign_up(sign_up_url.replace("/sign-up/", "/reset/")).status_code == 404
