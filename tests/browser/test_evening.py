"""A whole evening through the UI only, within the budgets of clicks and fields."""

from itertools import cycle, islice

import pytest
from django.conf import settings
from playwright.sync_api import expect

from campaigns.models import Event
from tests.browser.locators import get_bets, get_contribution_card, tap_truth
from tests.browser.seat_page import SeatPage
from tests.support.scenes import build_image_upload

DESKTOP, PHONE = {}, {"phone": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
# The screen, language and theme of the GM, then of each player.
SEAT_OPTIONS = {
    "gm_on_desktop": [(DESKTOP, "en", "light"), (PHONE, "fr", "light"), (LAPTOP, "en", "dark")],
    "gm_on_phone": [(PHONE, "fr", "dark"), (DESKTOP, "fr", "dark"), (LAPTOP, "fr", "light")],
}
# The maximum (clicks, fields) of each task. Bets are excluded from a resolution's counts.
BUDGETS = {
    "join": (1, 1),
    "speak": (0, 1),
    "show_image": (0, 0),
    "bet_by_tap": (1, 0),
    "bet_by_prefix": (0, 1),
    "bet_list": (0, 1),
    "reuse_reading": (0, 0),
    "quick_roll": (0, 1),
    "resolve_attempt": (1, 0),
    "full_resolution": (4, 2),
    "hybrid_resolution": (12, 4),
    "consequence": (2, 1),
}
POST_COUNT = 60
# Pairs of a seat's index and a post.
CONVERSATION = [
    (0, "The wind drops. Far below, a line of torches has reached the first bend of the road."),
    (1, "“I have crossed this in worse.” She does not look at her leg."),
    (2, "/me listens to the stones"),
    (0, "One window is lit. @Orrin, what does the wind tell you?"),
    (2, "“That we are *expected*.”"),
    (1, "/ooc two minutes, the kettle is on"),
    (0, "/w Ysolde You know that horn."),
    (1, "/gm Can I hide the letter?"),
    (2, "“Ask [[Ysolde]]. She knows the keeper.”"),
]


class Evening:
    def __init__(self, server, seats):
        self.server, self.seats = server, seats
        self.gm, self.ysolde, self.orrin = seats
        self.image = build_image_upload((1200, 480)).read()
        self.conversation = cycle(CONVERSATION)

    def assert_no_overflow(self, step):
        for seat in self.seats:
            seat.assert_no_overflow(step)

    def join_players(self):
        gm = self.gm
        gm.show_pane("scene")
        gm.page.get_by_role("button", name="Glorantha").click()
        expect(gm.page.locator(".game-selector")).to_have_count(0)
        gm.show_pane("sheet")
        gm.page.get_by_role("link", name=gm.translate_message("Invite players")).click()
        gm.wait_for_socket()
        gm.click_button("Create an invitation link")
        invitation_url = gm.dialog.locator("input").input_value()
        gm.page.go_back()
        gm.wait_for_socket()
        for seat, name, character, prism, truths in (
            (self.ysolde, "Ada", "Ysolde", "theism", "Knows every pass\nReads the weather"),
            (self.orrin, "Bram", "Orrin", "animism", "Goat spirit\nNight eyes"),
        ):
            seat.page.goto(invitation_url)
            with seat.count_interactions("join"):
                seat.get_field("Your name").fill(name)
                seat.click_button("Join the table")
                seat.wait_for_socket()
            seat.assert_no_overflow("arrival")
            seat.get_field("Who do you play?").fill(character)
            seat.page.locator("#first-character select").select_option(prism)
            expect(seat.page.locator("#first-character [name=lunar]").last).to_be_visible()
            seat.click_button("Create my character")
            seat.get_field("Add a truth to %(name)s", name=character).fill(truths)
            seat.page.keyboard.press("Enter")
            expect(seat.page.locator("#sheet-lines .truth-line")).to_have_count(2)

    def open_first_scene(self):
        gm = self.gm
        upload = {"name": "pass.png", "mimeType": "image/png", "buffer": self.image}
        gm.show_pane("scene")
        gm.click_button("Start session %(number)s", number=1)
        gm.get_field("Where is the story now?").fill("The high pass")
        gm.click_button("Start the scene")
        gm.get_field("More for this scene").click()
        gm.click_button("Edit the scene")
        gm.get_field("Description").fill("Dusk. The last cairn is an hour behind.")
        gm.get_field("Image", gm.dialog).set_input_files(upload)
        gm.submit_dialog("Save")
        gm.get_field("Add a truth to the scene").fill("Driving rain\nRiders close behind")
        gm.page.keyboard.press("Enter")
        gm.get_field("More for this scene").click()
        gm.click_button("Add a handout")
        gm.get_field("Title", gm.dialog).fill("The sealed letter")
        gm.get_field("Text", gm.dialog).fill("Come alone, and bring the salt.")
        gm.submit_dialog("Save")
        gm.click_button("Reveal “%(name)s”", name="The sealed letter")
        self.ysolde.show_pane("log")
        story = self.ysolde.page.locator("#entries")
        expect(story).to_contain_text("Come alone")
        expect(story.get_by_alt_text("The high pass")).to_be_visible()
        self.assert_no_overflow("scene")

    def open_scene(self, title):
        self.gm.show_pane("scene")
        self.gm.click_button("New scene, or split the party")
        self.gm.get_field("Title", self.gm.dialog).fill(title)
        self.gm.submit_dialog("Start the scene")
        for seat in self.seats:
            expect(seat.page.locator("#scene h2")).to_have_text(title)

    def send_posts(self, post_count):
        for seat_index, text in islice(self.conversation, post_count):
            self.seats[seat_index].send_post(text)

    def send_speech_reply_and_image(self):
        ysolde, orrin = self.ysolde, self.orrin
        with ysolde.count_interactions("speak"):
            ysolde.send_post("“Keep close.”")
        post = orrin.page.locator("#entries .post", has_text="Keep close")
        post.hover()
        post.locator("[data-reply]").click()
        orrin.send_post("“As your shadow.”")
        expect(ysolde.page.locator(".reply-excerpt")).to_contain_text("Keep close")
        with ysolde.count_interactions("show_image"):
            ysolde.paste_image(self.image)
            ysolde.post_field.press("Enter")
        expect(orrin.page.locator("#entries .post .prose img")).to_be_visible()
        self.assert_no_overflow("image")

    def start_resolution(self, left_outcome, right_outcome):
        self.gm.click_button("New resolution")
        self.gm.get_field("One outcome").fill(left_outcome)
        self.gm.get_field("The other outcome").fill(right_outcome)
        self.gm.page.keyboard.press("Enter")
        expect(self.ysolde.page.locator("#side-1")).to_contain_text(right_outcome)

    def roll_and_reveal(self, left_faces, right_faces):
        self.server.preset_dice(*left_faces, *right_faces)
        self.gm.click_board_action(
            "Roll %(left)s against %(right)s", left=len(left_faces), right=len(right_faces)
        )
        self.gm.click_board_action("Reveal all")
        for seat in self.seats:
            # A phone stays on the story while its composer has the focus.
            seat.show_pane("balance")
            expect(seat.page.locator(".board .verdict h2")).to_be_in_viewport(ratio=0.99)

    def settle_resolution(self):
        self.gm.click_board_action("Settle")
        for seat in self.seats:
            expect(seat.page.locator(".board")).to_have_count(0)
            expect(seat.page.locator("[data-result]").last).to_be_in_viewport()

    def play_full_resolution(self):
        gm, ysolde, orrin = self.seats
        orrin.post_field.fill("“Wait")
        with gm.count_interactions("full_resolution"):
            self.start_resolution("We are over by nightfall", "They catch us on the slope")
        self.assert_no_overflow("frame")
        expect(orrin.post_field).to_be_focused()
        expect(orrin.post_field).to_have_value("“Wait")
        with orrin.count_interactions("bet_by_tap"):
            tap_truth(orrin.page, "Goat spirit")
        ysolde.show_pane("balance")
        with ysolde.count_interactions("bet_by_prefix"):
            ysolde.type_bet("wea")
        expect(get_bets(gm.page, 0)).to_have_count(2)
        expect(get_contribution_card(gm.page, "Ysolde")).to_contain_text("Reads the weather")
        gm.select_side(1)
        with gm.count_interactions("bet_list"):
            gm.type_bet("- Fresh horses\n- Loose scree\n- A lame mule")
        expect(get_bets(ysolde.page, 1)).to_have_count(3)
        ysolde.click_board_action("Nothing else")
        expect(gm.page.locator(".board-actions .menu")).to_be_visible()
        expect(ysolde.page.locator(".board-actions .menu")).to_have_count(0)
        self.assert_no_overflow("bets")
        with gm.count_interactions("full_resolution"):
            self.roll_and_reveal((2, 4), (3, 5, 2))
        self.assert_no_overflow("verdict")
        # On a phone the story is behind its tab.
        if gm.post_field.is_visible():
            expect(gm.page.locator("#entries > li").last).to_be_in_viewport()
        with ysolde.count_interactions("consequence"):
            ysolde.click_board_action("Write on %(name)s", name="Ysolde")
            ysolde.get_field("The new truth").fill("Walks with a stick")
            ysolde.submit_dialog("Write it")
        with gm.count_interactions("full_resolution"):
            self.settle_resolution()
        expect(orrin.page.locator("[data-result]")).to_contain_text("Walks with a stick")
        expect(orrin.page.locator("#spoken p").last).to_contain_text("We are over by nightfall")
        self.assert_no_overflow("card")

    def play_hybrid_resolution(self):
        gm, ysolde, orrin = self.seats
        with gm.count_interactions("hybrid_resolution"):
            self.start_resolution("The priest lets us pass", "The priest takes the letter")
            gm.click_button("Obstacle or character", gm.page.locator("#side-1"))
            gm.get_field("Name", gm.dialog).fill("The Lunar priest")
            for name, value in (("prism", "logic"), ("moon", "full")):
                gm.dialog.locator(f"[name={name}][value={value}]").check()
            gm.get_field("Yes", gm.dialog).check()
            expect(gm.get_button("Add the obstacle")).to_be_in_viewport(ratio=0.99)
            gm.assert_no_overflow("obstacle")
            gm.submit_dialog("Add the obstacle")
        ysolde.type_bet("A pilgrim’s badge")
        orrin.type_bet("Night eyes")
        gm.select_side(1)
        gm.type_bet("The law of the road")
        with gm.count_interactions("hybrid_resolution"):
            self.roll_and_reveal((2, 4), (3,))
            gm.click_board_action("Write on %(name)s", name="Ysolde")
            gm.get_field("The new truth").fill("Marked by the moon")
            gm.submit_dialog("Propose it")
            expect(ysolde.get_button("Accept")).to_be_in_viewport()
            expect(ysolde.page.locator(".board .verdict h2")).to_be_in_viewport(ratio=0.99)
            self.assert_no_overflow("proposal")
            ysolde.click_button("Accept")
            self.settle_resolution()
        expect(ysolde.page.locator("#sheet-lines")).to_contain_text("Marked by the moon")

    def play_follow_on_resolution(self):
        gm = self.gm
        gm.get_button("Follow on").last.click()
        with gm.count_interactions("reuse_reading"):
            priest_card = get_contribution_card(gm.page, "The Lunar priest")
            expect(priest_card).to_contain_text(gm.translate_message("Full Moon"))
        gm.get_field("Focus").fill("Does he bless the road ahead?")
        gm.page.keyboard.press("Enter")
        expect(gm.page.locator("#roll")).to_be_in_viewport(ratio=0.99)
        self.assert_no_overflow("follow_on")
        for seat in self.seats:
            seat.show_pane("balance")
            seat.click_button("Bet all of mine again")
        self.roll_and_reveal((2, 4), (3,))
        self.settle_resolution()

    def play_attempt_resolution(self):
        gm, orrin = self.gm, self.orrin
        orrin.send_post("I try to talk the keeper into opening the gate")
        expect(gm.get_button("Resolve this")).to_be_in_viewport()
        self.assert_no_overflow("attempt")
        with gm.count_interactions("resolve_attempt"):
            gm.click_button("Resolve this")
            expect(get_contribution_card(gm.page, "Orrin")).to_be_visible()
        expect(orrin.page.locator(".framing")).to_contain_text("talk the keeper")
        self.assert_no_overflow("intention")
        orrin.type_bet("A skin of plum wine")
        gm.select_side(1)
        gm.type_bet("Strict orders")
        self.roll_and_reveal((3,), (2,))
        self.settle_resolution()
        card = orrin.page.locator("[data-result]").last
        expect(card.locator(".result-focus")).to_contain_text("talk the keeper")
        expect(card.locator(".result-answer")).to_have_text(
            gm.translate_message("The attempt fails")
        )

    def play_narrated_resolution(self, left_outcome, right_outcome):
        gm, ysolde = self.gm, self.ysolde
        self.start_resolution(left_outcome, right_outcome)
        ysolde.type_bet("A stolen key")
        gm.select_side(1)
        gm.type_bet("A light sleeper")
        self.roll_and_reveal((2,), (3,))
        gm.click_button("Narrate")
        gm.send_post("The hinge holds its breath.")
        expect(ysolde.page.locator(".board .narration")).to_contain_text("The hinge")
        self.assert_no_overflow("narration")
        gm.show_pane("balance")
        self.settle_resolution()

    def roll_quickly(self):
        self.server.preset_dice(2, 4, 5, 3, 2)
        with self.ysolde.count_interactions("quick_roll"):
            self.ysolde.send_post("/roll 3 2")
        result = self.ysolde.page.locator(".quick-roll")
        expect(result.locator(".faces .on")).to_have_text(["2", "4", "2"])
        expect(result).to_be_in_viewport(ratio=0.99)
        self.assert_no_overflow("quick_roll")


def open_seats(campaign, open_page, seat_options):
    campaign.gm.set_language(seat_options[0][1])
    seats = []
    for seat_client, (screen, language, theme) in zip(
        (campaign.gm, None, None), seat_options, strict=True
    ):
        page = open_page(seat_client, color_scheme=theme, reduced_motion="reduce", **screen)
        cookie = {"name": settings.LANGUAGE_COOKIE_NAME, "value": language}
        page.context.add_cookies([cookie | {"domain": "127.0.0.1", "path": "/"}])
        seats.append(SeatPage(page, language))
    seats[0].page.goto(campaign.build_url("table"))
    seats[0].wait_for_socket()
    return seats


@pytest.mark.parametrize("seating", SEAT_OPTIONS)
def test_evening_stays_within_interaction_budgets(
    campaign, server, open_page, record_property, seating
):
    evening = Evening(server, open_seats(campaign, open_page, SEAT_OPTIONS[seating]))

    evening.join_players()
    evening.open_first_scene()
    evening.send_speech_reply_and_image()
    evening.send_posts(18)
    evening.assert_no_overflow("conversation")
    evening.play_full_resolution()
    evening.open_scene("The shrine")
    evening.send_posts(18)
    evening.play_hybrid_resolution()
    evening.play_follow_on_resolution()
    evening.open_scene("The toll house")
    evening.send_posts(18)
    evening.play_attempt_resolution()
    evening.play_narrated_resolution("We slip in unseen", "We slip in, and wake the dog")
    evening.play_narrated_resolution("The ledger is ours", "The keeper wakes")
    evening.roll_quickly()

    events = campaign.gm.build_context().query_visible(Event)
    assert events.filter(kind__startswith="post.").count() == POST_COUNT
    assert events.filter(kind="resolution.settled").count() == 6
    counts_by_task = {
        task: (counts["clicks"], counts["fields"])
        for seat in evening.seats
        for task, counts in seat.counts_by_task.items()
    }
    record_property("counts_by_task", counts_by_task)
    for task, (max_clicks, max_fields) in BUDGETS.items():
        click_count, field_count = counts_by_task[task]
        assert click_count <= max_clicks, task
        assert field_count <= max_fields, task
