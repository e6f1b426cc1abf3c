"""Complete resolutions, in several browsers concurrently."""

from playwright.sync_api import expect

from tests.browser.locators import (
    get_bets,
    get_button,
    get_contribution_card,
    start_resolution,
    tap_truth,
    type_bet,
    type_narration,
)
from tests.support.resolution_driver import ResolutionDriver


def test_hybrid_roll_with_tie_escalation_and_consequence(campaign, server, open_page):
    campaign.add_truth(campaign.ysolde_uid, "Knows every pass")
    campaign.add_truth(campaign.orrin_uid, "Goat spirit")
    campaign.gm.run_command("scene_truth.add", scene=campaign.scene_uid, wording="Driving rain")
    campaign.french.set_language("en")
    all_pages = gm, edith, francois = [
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english, campaign.french)
    ]

    start_resolution(gm, "We are over by nightfall", "They catch us")
    tap_truth(edith, "Knows every pass")
    get_button(get_contribution_card(edith, "Ysolde"), "Ysolde", exact=True).click()
    edith.get_by_label("Intention").fill("Get the letter across")
    get_button(edith, "Save").click()
    type_bet(edith, "Orrin’s trust")
    expect(get_bets(francois)).to_have_count(2)
    tap_truth(francois, "Goat spirit")
    type_bet(francois, "Sure-footed")
    type_bet(francois, "Night eyes")
    tap_truth(gm, "Driving rain", side=1)
    type_bet(edith, "Injured leg", side=1)
    type_bet(gm, "Fresh horses", side=1)
    expect(get_contribution_card(gm, "Ysolde")).to_contain_text("Get the letter across")

    server.preset_dice(2, 3, 4, 5, 5, 2, 4, 6)
    get_button(gm, "Roll 5 against 3").click()
    for page in all_pages:
        expect(page.locator(".die.down")).to_have_count(8)
    get_button(gm, "Reveal Ysolde").click()
    expect(get_contribution_card(francois, "Ysolde")).to_contain_text("1 Success.")
    expect(francois.locator("#count-0 b")).to_have_text("1+")
    get_button(gm, "Reveal Orrin").click()
    expect(get_contribution_card(edith, "Orrin")).to_contain_text("Spiritual Pact")
    expect(edith.locator("#count-0 b")).to_have_text("3")
    expect(edith.locator(".verdict")).to_have_count(0)
    get_button(gm, "Reveal the obstacle").click()
    for page in all_pages:
        expect(page.locator(".verdict")).to_contain_text("Status quo")

    get_button(gm, "Escalate").click()
    expect(edith.locator(".bet.determination")).to_have_count(2)
    server.preset_dice(2, 2, 2, 4, 4, 4, 1, 1, 1, 2)
    get_button(gm, "Roll 6 against 4").click()
    get_button(gm, "Reveal all").click()
    expect(edith.locator(".verdict")).to_contain_text("We are over by nightfall")
    expect(edith.locator(".earlier-rolls")).to_contain_text("3 against 3")

    get_button(gm, "Yes, and").click()
    get_button(francois, "Night eyes").click()
    expect(gm.locator(".bet.mattered")).to_have_text("Night eyes")
    type_narration(francois, "Orrin finds the path in the dark.\n")
    get_button(gm, "Write on Ysolde").click()
    gm.get_by_label("The new truth").fill("Limps for good")
    get_button(gm, "Propose it").click()
    get_button(edith, "Accept").click()
    expect(edith.locator("#table-sheet")).to_contain_text("Limps for good")
    get_button(gm, "Settle").click()
    expect(francois.locator("#table-log")).to_contain_text("Yes, and")

    edith.locator("#table-sheet .truth-line", has_text="Limps").get_by_role("link").click()
    expect(edith.locator("main")).to_contain_text("Orrin finds the path in the dark.")


def test_mystic_and_draconic_choices_survive_server_restart(campaign, server, open_page):
    mystic = campaign.create_character("Sahn", campaign.english, prism="mysticism")
    dragonewt = campaign.create_character("Ssk", campaign.french, prism="draconic")
    campaign.french.set_language("en")
    play = ResolutionDriver(campaign)
    play.add_character(mystic, 2)
    play.add_obstacle(2, name="The priest", prism="theism")
    play.add_character(dragonewt, 4, side=1)
    gm, edith, francois = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english, campaign.french)
    )

    server.preset_dice(1, 2, 3, 3, 5, 6, 6, 5, 4)
    get_button(gm, "Roll 2 against 6").click()
    get_button(gm, "Reveal all").click()
    expect(get_contribution_card(francois, "Sahn")).to_contain_text("A choice is being made")

    server.stop(), server.start()
    edith.reload()
    get_contribution_card(edith, "Sahn").locator("button.die").click()
    get_contribution_card(edith, "The priest").locator("button.die").click()
    expect(get_contribution_card(francois, "The priest").locator(".die.gone")).to_have_count(1)
    expect(get_contribution_card(gm, "The priest").locator(".explanation")).to_contain_text(
        "2 → 1 Success"
    )

    get_button(francois, "Wyrm").click()
    expect(edith.locator(".verdict")).to_contain_text("1 against 3")
    get_button(francois, "An attachment for Ssk").click()
    get_button(francois, "Write it").click()
    expect(francois.locator("#table-sheet")).to_contain_text("Attachments")


def test_typed_dice_prompt_for_required_rerolls(campaign, open_page):
    play = campaign.resolution
    gm, edith = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english)
    )
    get_button(get_contribution_card(edith, "Ysolde"), "Ysolde", exact=True).click()
    edith.get_by_label("Thrown at home").check()
    get_button(edith, "Save").click()
    expect(get_contribution_card(gm, "Ysolde")).to_contain_text("thrown at home")
    get_button(gm, "Roll 2").click()

    faces = edith.locator("[name=faces]")
    faces.fill("6 7")
    faces.press("Enter")
    expect(edith.get_by_role("alert")).to_contain_text("7")
    expect(faces).to_have_value("6 7")
    faces.fill("63")
    faces.press("Enter")
    edith.get_by_label("Throw the 3 again").fill("4")
    faces.press("Enter")
    expect(faces).to_have_count(0)

    expect(get_contribution_card(gm, "Ysolde").locator(".die.down")).to_have_count(2)
    get_button(gm, "Reveal Ysolde").click()
    expect(get_contribution_card(gm, "Ysolde")).to_contain_text("2 Successes")
    assert play.roll.public_view.contributions[0].typed


def test_simulated_odds_are_refined_in_open_dialog(campaign, open_page):
    resolution = {"resolution": campaign.resolution.uid}
    for side in (0, 1):
        uid = campaign.gm.run_command("contribution.add", side=side, name="Sage", **resolution).uid
        reading = {"prism": "mysticism", "mode": "normal", "unnamed_dice": 5}
        campaign.gm.run_command("contribution.set_up", contribution=uid, **reading, **resolution)
    gm = open_page(campaign.gm, campaign.build_url("table"))

    get_button(gm, "Odds").click()

    dialog = gm.get_by_role("dialog")
    expect(dialog).to_contain_text("within ± 1.0 points", timeout=30_000)
    expect(dialog.locator("progress")).to_have_count(0)


def test_odds_are_available_only_to_gm_by_default(campaign, open_page):
    assert campaign.resolution
    gm, edith = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english)
    )

    get_button(gm, "Odds").click()
    expect(gm.get_by_role("dialog")).to_contain_text("%")

    expect(get_button(edith, "Odds")).to_have_count(0)
    assert (
        edith.request.get(
            campaign.build_url("dialog", "odds", resolution=campaign.resolution.uid)
        ).status
        == 404
    )


def test_solo_gm_completes_resolution_in_empty_campaign(campaign, server, open_page):
    solo = open_page(campaign.gm, campaign.build_url("table"))
    solo.get_by_text("Or play solo").click()
    solo.get_by_label("Who do you play?").fill("Kel")
    solo.get_by_label("Worldview").select_option("logic")
    get_button(solo, "Create my character").click()
    expect(solo.get_by_label("Add a truth to Kel")).to_be_visible()
    get_button(solo, "New resolution").click()
    type_bet(solo, "Reads the tides")
    type_bet(solo, "Fog", side=1)

    server.preset_dice(5, 3)
    get_button(solo, "Roll 1 against 1").click()
    get_button(solo, "Reveal all").click()
    expect(get_contribution_card(solo, "Kel")).to_contain_text("1 Success.")
    get_button(solo, "Write on Kel").click()
    solo.get_by_label("The new truth").fill("Soaked")
    get_button(solo, "Write it").click()
    expect(solo.locator("#table-sheet")).to_contain_text("Soaked")
