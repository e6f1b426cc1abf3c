"""Signing devices out, suspension, and single-use links."""

from urllib.parse import urlsplit

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.urls import reverse
from playwright.sync_api import expect

from accounts.models import AccountLink, User
from campaigns.actions.invites import create_host_seat_url
from campaigns.models import Seat
from campaigns.transactions import lock_campaign
from tests.browser.locators import get_button
from tests.browser.test_joining import PASSWORD, wait_for_socket


def open_two_devices(campaign, open_page):
    with lock_campaign(campaign.uid) as context:
        seat = context.create_row(Seat, name="Ana", role="player")
    pages = []
    for is_phone in (False, True):
        path = urlsplit(create_host_seat_url(seat)).path
        page = open_page(None, path, phone=is_phone)
        get_button(page, "Sit down as Ana").click()
        wait_for_socket(page)
        pages.append(page)
    expect(open_page(None, path).locator("h1")).to_have_text("This link no longer works")
    return pages


def test_account_page_signs_out_open_device(campaign, open_page):
    laptop, phone = open_two_devices(campaign, open_page)
    laptop.goto(reverse("account"))
    expect(laptop.locator("#devices li")).to_have_count(2)

    get_button(laptop, "Sign out device").press("Enter")

    expect(phone.locator("h1")).to_have_text("This device was signed out")
    expect(laptop.locator("#devices li")).to_have_text(["Chrome · Linux This device"])


def test_password_change_signs_out_device_that_has_another_campaign(campaign, open_page):
    laptop, phone = open_two_devices(campaign, open_page)
    phone.goto(urlsplit(campaign.outsider.run_command("invite.create").dialog.url).path)
    get_button(phone, "Join the table").click()
    wait_for_socket(phone)
    laptop.goto(reverse("sign_up"))
    laptop.get_by_label("Username").fill(f"ana-{campaign.uid}")
    laptop.get_by_label("Password").fill(PASSWORD)
    get_button(laptop, "Create my account").click()
    expect(laptop.get_by_text("Your account is ready.")).to_be_visible()
    phone.goto(reverse("sign_up"))
    expect(phone.get_by_text("already has an account")).to_be_visible()
    phone.goto(campaign.build_url("table"))
    wait_for_socket(phone)

    laptop.goto(reverse("change_password"))
    laptop.get_by_label("Current password").fill(PASSWORD)
    laptop.get_by_label("New password").fill("a wholly new phrase")
    get_button(laptop, "Set the password").click()

    expect(phone.locator("h1")).to_have_text("This device was signed out of this campaign")


def test_suspension_is_explained_on_open_page_and_at_sign_in(campaign, open_page):
    user = campaign.english.user
    # The server does not accept the hasher of the test settings.
    user.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt", iterations=1)
    user.save()
    campaign.english.client.force_login(user)
    campaign.gm.user.is_owner = True
    campaign.gm.user.save()
    table = open_page(campaign.english, campaign.build_url("table"))
    owner = open_page(campaign.gm, reverse("owner", query={"q": user.username}))

    owner.get_by_label("Options for Edith").click()
    get_button(owner, "Suspend").click()

    expect(table.locator("h1")).to_have_text("Your account is suspended")
    other_device = open_page(None, reverse("sign_in"))
    other_device.get_by_label("Username").fill(user.username)
    other_device.get_by_label("Password").fill(PASSWORD)
    other_device.keyboard.press("Enter")
    expect(other_device.locator("h1")).to_have_text("Your account is suspended")


def test_reloading_owner_page_creates_no_second_invitation(campaign, open_page):
    User.objects.filter(pk=campaign.gm.user.pk).update(is_owner=True)
    link_count = AccountLink.objects.count()
    owner = open_page(campaign.gm, reverse("owner"))
    get_button(owner, "Invite someone").click()
    expect(owner.get_by_label("Link", exact=True)).to_be_visible()

    owner.reload()

    expect(owner.get_by_label("Link", exact=True)).to_have_count(0)
    assert AccountLink.objects.count() == link_count + 1
