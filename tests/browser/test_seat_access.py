from urllib.parse import urlsplit

from django.urls import reverse
from playwright.sync_api import expect

from tests.support.users import SeatClient


def click_button(page, name):
    page.get_by_role("button", name=name).click()


def test_guest_approves_device_that_gm_linked(campaign, open_page):
    guest = campaign.english
    guest.user.is_guest = True
    guest.user.save()
    campaign.french.run_command("post.write", voice="whisper", to=[guest.seat_uid], text="Hush")
    laptop = open_page(guest, campaign.build_url("table"))
    expect(laptop.get_by_text("Hush").first).to_be_visible()
    link_url = campaign.gm.run_command("seat.link", seat=guest.seat_uid).dialog.url
    phone = open_page(None, urlsplit(link_url).path)

    click_button(phone, "Sit down as Edith")
    expect(phone.get_by_text("earlier whispers are hidden")).to_be_visible()
    expect(phone.get_by_text("Hush")).to_have_count(0)
    laptop.get_by_role("link", name="Earlier whispers").click()
    click_button(laptop, "Mine: show my whispers there too")

    expect(phone.get_by_text("Hush").first).to_be_visible()
    laptop.goto(campaign.build_url("people"))
    laptop.get_by_label("Options for Edith").click()
    click_button(laptop, "Link for my other device")
    expect(laptop.get_by_role("dialog")).to_contain_text("with your whispers")


def test_open_pages_explain_removal_and_deletion(campaign, open_page):
    removed_page, gm_page = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.english, campaign.gm)
    )
    campaign.gm.run_command("seat.remove", seat=campaign.english.seat_uid)
    expect(removed_page.get_by_role("heading", name="A GM removed you")).to_be_visible()

    campaign.gm.run_command("campaign.delete")
    expect(gm_page.get_by_role("heading", name="This campaign was deleted")).to_be_visible()
    click_button(gm_page, "Restore")
    expect(gm_page.get_by_text("stay revoked")).to_be_visible()


def test_deleted_campaign_page_follows_restore(campaign, open_page):
    campaign.gm.run_command("campaign.delete")
    page = open_page(campaign.english, campaign.build_url("table"))
    expect(page.get_by_role("heading", name="This campaign was deleted")).to_be_visible()

    campaign.gm.client.post(campaign.build_url("restore_campaign"))

    expect(page.locator("#composer-text")).to_be_visible()


def test_owner_assigns_gm_and_closes_public_link(campaign, open_page):
    owner = SeatClient("Olive")
    owner.user.is_owner = True
    owner.user.save()
    campaign.gm.run_command("campaign.rename", name=campaign.uid)
    campaign.gm.run_command("publishing.open")
    table_page = open_page(campaign.spectator, campaign.build_url("table"))
    search_url = reverse("owner_campaigns", query={"q": campaign.uid})
    owner_page = open_page(owner, search_url)

    owner_page.get_by_label("Username of the new GM").fill(campaign.english.user.username)
    click_button(owner_page, "Make a GM")
    expect(table_page.get_by_text("owner made Edith a GM").first).to_be_visible()
    owner_page.goto(search_url)
    click_button(owner_page, "Revoke link")
    expect(table_page.get_by_text("owner revoked the public link").first).to_be_visible()


def test_player_imports_own_export_as_gm(campaign, open_page, tmp_path):
    player = campaign.english
    campaign.french.run_command("post.write", voice="whisper", to=[player.seat_uid], text="Hush")
    export_path = tmp_path / "campaign.zip"
    export_path.write_bytes(player.client.get(campaign.build_url("download_archive")).getvalue())
    page = open_page(player, reverse("import"))

    page.get_by_label("Choose files or a ZIP").set_input_files(export_path)

    page.wait_for_url("**/people/")
    page.goto(page.url.removesuffix("people/"))
    expect(page.get_by_text("Hush").first).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-seat", player.seat_uid)
    assert sorted(player.user.seats.values_list("role", flat=True)) == ["gm", "player"]
