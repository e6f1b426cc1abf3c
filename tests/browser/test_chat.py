from playwright.sync_api import expect

from campaigns.transactions import lock_campaign
from resolution.models import Scene
from tests.commands.posts import create_limited_scene, create_posts
from tests.support.resolution_driver import ResolutionDriver


def send_post(page, text):
    page.locator("#composer-text").fill(text)
    page.locator("#composer-text").press("Enter")


def get_log_entry(page, text):
    return page.locator("#entries > li", has_text=text)


def test_post_is_sent_edited_and_retracted(campaign, open_page):
    gm, edith = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english)
    )

    edith.locator("#composer-text").fill("A horm.")
    expect(gm.locator("#log-typing")).to_have_attribute("data-local-says", "Edith is typing…")
    edith.locator("#composer-text").press("Enter")
    expect(gm.locator("#spoken")).to_contain_text("A horm.")
    assert gm.locator("#log-typing").get_attribute("data-local-says") == ""

    get_log_entry(edith, "A horm.").get_by_label("Edit or retract").click()
    edith.locator("dialog textarea").fill("A horn.")
    edith.get_by_role("button", name="Save").click()
    expect(get_log_entry(gm, "A horn.")).to_contain_text("edited")

    edith.on("dialog", lambda dialog: dialog.accept())
    get_log_entry(edith, "A horn.").get_by_label("Edit or retract").click()
    edith.get_by_role("button", name="Retract", exact=True).click()
    expect(get_log_entry(gm, "This post was retracted.")).to_be_visible()
    expect(gm.locator("#spoken p")).to_have_count(1)


def test_whisper_draft_keeps_voice_after_reload(campaign, open_page):
    edith = open_page(campaign.english, campaign.build_url("table"))
    edith.get_by_label("Voice").select_option("whisper")
    edith.locator("#composer-text").fill("I have the letter.")

    edith.reload()
    edith.locator("#composer-text").press("Enter")
    expect(edith.locator("#post-composer .error")).to_have_text("Choose who hears your whisper.")
    edith.locator("#post-composer").get_by_label("François").check()
    edith.locator("#composer-text").press("Enter")

    expect(get_log_entry(edith, "I have the letter.")).to_contain_text("Edith whispers to François")


def test_scene_change_does_not_widen_draft_audience_without_confirmation(campaign, open_page):
    cellar = create_limited_scene(campaign, campaign.english)
    gm, edith = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english)
    )
    gm.get_by_label("Voice").select_option("whisper")
    gm.locator("#post-composer").get_by_label("Sam").check()
    edith.locator("#composer-text").press_sequentially("I pocket it.")

    with lock_campaign(campaign.uid) as context:
        context.update_row(Scene, cellar, state="closed")
    for page in (gm, edith):
        expect(page.locator("#post-composer.limited")).to_have_count(0)
    edith.once("dialog", lambda dialog: dialog.dismiss())
    edith.locator("#composer-text").press("Enter")
    send_post(gm, "Psst.")

    expect(get_log_entry(gm, "Psst.")).to_contain_text("Greta whispers to Sam")
    expect(edith.locator("#composer-text")).to_have_value("I pocket it.")
    expect(get_log_entry(gm, "I pocket it.")).to_have_count(0)


def test_whisper_draft_keeps_voice_after_post_from_another_tab(campaign, open_page):
    first = open_page(campaign.english, campaign.build_url("table"))
    first.get_by_label("Voice").select_option("whisper")
    first.reload()
    first.locator("#composer-text").fill("I am the traitor")
    second = first.context.new_page()
    second.goto(first.url)
    second.get_by_label("Voice").select_option("aside")
    second.on("dialog", lambda dialog: dialog.accept())
    send_post(second, "Back soon")
    expect(get_log_entry(first, "Back soon")).to_be_visible()
    first.reload()
    expect(first.get_by_label("Voice")).to_have_value("whisper")

    prompts = []
    first.on("dialog", lambda dialog: (prompts.append(dialog.message), dialog.dismiss()))
    first.get_by_label("Voice").select_option("aside")
    first.locator("#composer-text").press("Enter")
    expect(first.locator("#composer-text")).to_have_value("I am the traitor")
    assert "other readers" in prompts[0]


def test_bet_draft_is_scoped_to_its_resolution(campaign, open_page):
    public, secret = (
        campaign.resolution,
        ResolutionDriver(campaign, prepared="on", focus="Who spies?"),
    )
    gm = open_page(campaign.gm, campaign.build_url("table", resolution=secret.uid))
    gm.locator("#bet-wording").fill("The keeper is a spy")
    for play, tab, expected_draft in (
        (public, "Do we cross?", ""),
        (secret, "Who spies?", "The keeper is a spy"),
    ):
        gm.locator("button[data-view]", has_text=tab).first.click()
        expect(gm.locator(f"#r-{play.uid} #bet-wording")).to_have_value(expected_draft)


def test_adding_line_preserves_veil_input(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("table"))
    page.locator("summary", has_text="Safety").click()
    page.get_by_role("button", name="Lines and veils").click()
    line, veil = (page.locator("dialog [name=topic]").nth(index) for index in (0, 1))
    veil.fill("Drowning")
    line.fill("Rats")
    line.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Rats")
    expect(veil).to_have_value("Drowning")
    expect(line).to_have_value("")


def test_post_is_pending_until_server_confirms(campaign, open_page, server):
    edith = open_page(campaign.english, campaign.build_url("table"))
    server.stop()
    try:
        send_post(edith, "Still there?")
        expect(edith.locator(".entry.pending .prose")).to_have_text("Still there?")
    finally:
        server.start()

    expect(get_log_entry(edith, "Still there?")).to_have_count(1)
    expect(edith.locator(".entry.pending")).to_have_count(0)


def test_new_posts_preserve_scroll_position(campaign, open_page):
    create_posts(campaign, 160)
    gm, edith = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english)
    )
    expect(get_log_entry(edith, "Post 00159")).to_be_in_viewport()

    anchor_entry = get_log_entry(edith, "Post 00110")
    anchor_entry.scroll_into_view_if_needed()
    expect(get_log_entry(edith, "Post 00060")).to_be_attached()
    top = anchor_entry.bounding_box()["y"]
    send_post(gm, "A horn.")
    expect(edith.get_by_role("button", name="New below")).to_be_visible()
    assert abs(anchor_entry.bounding_box()["y"] - top) < 2
    expect(anchor_entry).to_be_in_viewport()

    edith.get_by_role("button", name="Older entries").click()
    expect(get_log_entry(edith, "Post 00010")).to_be_attached()
    expect(get_log_entry(edith, "Post 00060")).to_be_in_viewport()
    expect(edith.locator("#spoken p")).to_have_count(1)

    edith.get_by_role("button", name="New below").click()
    expect(get_log_entry(edith, "A horn.")).to_be_in_viewport()


def test_read_position_is_restored_on_another_device(campaign, open_page):
    campaign.gm.run_command("post.write", text="Good night.")
    laptop = open_page(campaign.english)
    with laptop.expect_response(
        lambda response: response.request.post_data and "bookmark" in response.url
    ):
        laptop.goto(campaign.build_url("table"))
    laptop.close()
    create_posts(campaign, 80)

    phone = open_page(campaign.english, campaign.build_url("table"), phone=True)
    expect(get_log_entry(phone, "Good night.")).to_be_attached()
    phone.get_by_role("button", name="Story").click()

    expect(phone.locator("[data-local-unread]")).to_contain_text("Post 00000")
    expect(phone.locator("[data-local-unread]")).to_be_in_viewport()


def test_spectator_pause_is_shown_on_other_pages(campaign, open_page):
    gm = open_page(campaign.gm, campaign.build_url("settings"))
    sam = open_page(campaign.spectator, campaign.build_url("table"), phone=True)

    sam.locator("#safety summary").click()
    sam.get_by_role("button", name="Pause the table").click()
    expect(gm.get_by_role("alert")).to_contain_text("Someone has paused the table.")

    sam.locator("#paused").get_by_role("button", name="Lines and veils").click()
    sam.get_by_label("A new veil").fill("Drowning")
    sam.get_by_label("A new veil").press("Enter")
    expect(sam.locator("#limits li", has_text="Drowning")).to_be_visible()
    expect(gm.locator("#safety[data-local-changed]")).to_be_visible()

    gm.get_by_role("button", name="Resume play").click()
    expect(sam.locator("#paused")).to_have_count(0)
