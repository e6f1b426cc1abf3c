"""End-to-end tests of scene preparation and a full session, through the UI only."""

from playwright.sync_api import expect

from tests.browser.locators import get_bets, get_button, start_resolution, tap_truth, type_bet
from tests.support.scenes import build_image_upload, create_private_scene, create_scene


def get_link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def click_and_navigate(page, target):
    with page.expect_navigation():
        target.click()
    expect(page.locator("body")).to_have_attribute("data-connection", "socket")


def submit_dialog(page, name, **fields):
    dialog = page.get_by_role("dialog")
    for label, text in fields.items():
        dialog.get_by_label(label, exact=True).fill(text)
    get_button(dialog, name, exact=True).click()
    expect(dialog).to_be_hidden()


def prepare_pass_scene(gm):
    click_and_navigate(gm, get_link(gm, "Scenes"))
    gm.get_by_label("Title of a new scene").fill("The high pass")
    click_and_navigate(gm, get_button(gm, "Prepare", exact=True))
    get_button(gm, "Title, description and image").click()
    upload = {"name": "pass.png", "mimeType": "image/png", "buffer": build_image_upload().read()}
    gm.get_by_label("Image", exact=True).set_input_files(upload)
    submit_dialog(gm, "Save", Description="Dusk. Torches show in the valley.")
    truths = gm.get_by_label("Add truths, one a line")
    truths.fill("- Driving rain\n- Riders close behind")
    get_button(gm, "Add", exact=True).click()
    expect(truths).to_be_empty()
    truths.fill("The guide was paid")
    get_button(gm, "Add as secrets").click()
    get_button(gm, "Write notes").click()
    submit_dialog(gm, "Save", Forces="The riders want the letter.")
    get_button(gm, "Add to the cast").click()
    submit_dialog(gm, "Add", **{"Someone new": "The guide"})
    get_button(gm, "Add a handout").click()
    submit_dialog(gm, "Save", Title="The sealed letter", Text="Come alone.")


def invite_guests(gm, open_page, *names):
    click_and_navigate(gm, get_link(gm, "People"))
    get_button(gm, "Create an invitation link").click()
    invitation = gm.get_by_role("dialog").locator("input").input_value()
    gm.keyboard.press("Escape")
    for name in names:
        guest = open_page(None, invitation)
        guest.get_by_label("Your name").fill(name)
        click_and_navigate(guest, get_button(guest, "Join the table"))
        yield guest


def send_post(page, text):
    page.get_by_label("Post", exact=True).fill(text)
    page.get_by_label("Post", exact=True).press("Enter")


def test_full_session_from_preparation_to_recap(campaign, server, open_page):
    gm = open_page(campaign.gm, campaign.build_url("table"))
    prepare_pass_scene(gm)
    ada, bram = invite_guests(gm, open_page, "Ada", "Bram")
    assert "high pass" not in ada.content()

    click_and_navigate(gm, get_link(gm, "Table"))
    get_button(gm, "Start session 1").click()
    get_button(gm, "Open “The high pass”").click()
    expect(ada.locator("#scene")).to_contain_text("Driving rain")
    expect(ada.get_by_alt_text("The high pass").first).to_have_js_property("naturalWidth", 40)
    for secret in ("guide", "sealed letter", "want the letter"):
        assert secret in gm.content()
        assert secret not in ada.content()

    for secret in ("The guide was paid", "The guide", "The sealed letter"):
        get_button(gm, f"Reveal “{secret}”").click()
        expect(get_button(gm, f"Hide “{secret}”")).to_be_attached()
    get_button(bram.locator("#scene"), "The sealed letter").click()
    expect(bram.get_by_role("dialog")).to_contain_text("Come alone.")
    bram.keyboard.press("Escape")
    get_button(bram.locator("#scene"), "The guide", exact=True).click()
    expect(bram.locator("#table-sheet")).to_contain_text("The guide")

    get_button(gm, "split the party").click()
    gm.get_by_role("dialog").get_by_label("Ada").check()
    submit_dialog(gm, "Start the scene", Title="The shepherd’s hut")
    expect(ada.locator("#scene h2")).to_have_text("The shepherd’s hut")
    send_post(ada, "I search the rafters.")
    expect(gm.locator("#entries")).to_contain_text("rafters")
    for page in (gm, ada):
        get_button(page.get_by_label("Live scenes"), "The high pass").click()
        expect(page.locator("#scene h2")).to_have_text("The high pass")

    gm.get_by_label("Voice").select_option("whisper")
    gm.locator(".composer-hearers").get_by_label("Bram").check()
    send_post(gm, "You know that horn.")
    expect(bram.locator("#entries")).to_contain_text("You know that horn.")

    start_resolution(gm, "We are over by nightfall", "They catch us")
    tap_truth(ada, "Driving rain")
    type_bet(bram, "A head start")
    tap_truth(gm, "Riders close behind", side=1)
    expect(get_bets(gm)).to_have_count(3)
    server.preset_dice(2, 3, 5)
    get_button(gm, "Roll 2 against 1").click()
    get_button(gm, "Reveal all").click()
    expect(ada.locator(".verdict")).to_contain_text("We are over by nightfall")
    get_button(gm, "Settle").click()
    expect(gm.locator("[data-result]").last).to_be_visible()

    get_button(gm, "End the session").click()
    draft = gm.get_by_label("Recap").input_value()
    for phrase in ("The high pass", "The guide was paid", "*We are over by nightfall* — Yes"):
        assert phrase in draft
    assert "hut" not in draft
    submit_dialog(gm, "End the session", Recap=f"{draft}\n\nThe letter is still sealed.")
    get_button(gm, "Start session 2").click()
    expect(bram.locator(".entry", has_text="Previously")).to_contain_text("still sealed")
    assert not [word for word in ("shepherd", "rafters") if word in bram.content()]
    assert all(word in ada.content() for word in ("shepherd", "rafters"))
    assert "that horn" not in ada.content()


def test_desk_reorders_archives_and_previews_scenes(campaign, open_page):
    for title in ("The ferry", "The inn", "The mine"):
        create_scene(campaign, title, truths="Thick fog")
    gm = open_page(campaign.gm, campaign.build_url("desk"))
    rows, titles = gm.locator("#prepared-scenes > li"), gm.locator("#prepared-scenes .fiction")

    get_button(gm, "Move “The ferry” down").click()
    expect(titles).to_have_text(["The inn", "The ferry", "The mine"])
    edge = {"x": 300, "y": 5}
    rows.last.drag_to(rows.first, source_position=edge, target_position=edge)
    expect(titles).to_have_text(["The mine", "The inn", "The ferry"])

    gm.get_by_label("More for “The inn”").click()
    get_button(gm, "Archive", exact=True).click()
    get_button(gm, "Archived").click()
    gm.get_by_label("Find by title").fill("inn")
    get_button(gm, "Restore").click()
    expect(titles).to_have_count(3)

    click_and_navigate(gm, get_link(gm, "The mine"))
    gm.get_by_label("Focus").fill("Does the roof hold?")
    get_button(gm, "Prepare", exact=True).click()
    click_and_navigate(gm, get_link(gm, "Does the roof hold?"))
    expect(gm.locator("#table-balance")).to_contain_text("Does the roof hold?")
    gm.get_by_label("More for this scene").click()
    click_and_navigate(gm, get_link(gm, "Go to its page"))
    expect(gm.locator("main")).to_contain_text("The mine")
    gm.get_by_text("View as").click()
    click_and_navigate(gm, get_link(gm, "Edith"))
    expect(gm.locator("#scene-parts")).to_contain_text("Thick fog")
    click_and_navigate(gm, get_link(gm, "Table"))
    assert "The mine" not in gm.content()


def test_player_view_follows_new_scene_and_its_moon_phase(campaign, open_page):
    campaign.set_rules(influences=True)
    edith = open_page(campaign.english, campaign.build_url("table", scene=campaign.scene_uid))
    create_private_scene(campaign, campaign.english)
    expect(edith.locator("#scene h2")).to_have_text("The cellar")

    gm = open_page(campaign.gm, campaign.build_url("table"))
    gm.get_by_label("More for this scene").click()
    get_button(gm, "Set how dice are read here").click()
    gm.get_by_role("dialog").get_by_label("The Moon").select_option("full")
    expect(edith.locator("#scene")).to_contain_text("Full Moon")
