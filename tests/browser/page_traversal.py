"""Opens every page, dialog and table state in one tab."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import resolve, reverse
from playwright.sync_api import expect

from accounts.actions import set_sign_up_policy
from accounts.models import AccountLink
from archive.models import PublicLink
from campaigns.actions.invites import create_host_seat_url
from campaigns.models import PlaySession, Seat
from journal.models import MapPin, Page
from notifications.email.addresses import CONFIRMATION_LINK, UNSUBSCRIBE_LINK
from notifications.models import EmailAddress
from regard_site.backups.schedule import submit_backup
from resolution.models import Resolution, Scene
from sheets.models import Character
from sheets.selectors.history import list_versions
from tests.browser.demo import get_first_uid, switch_to_demo_campaign
from tests.browser.locators import get_button
from tests.commands.journal import build_page_edit_fields, create_page
from tests.exports.helpers import build_zip
from tests.importing.helpers import import_notes
from tests.support.overlay import create_overlay_url
from tests.support.packs import STARTER_KEY
from tests.support.resolution_driver import ResolutionDriver
from tests.support.users import SeatClient

LONG_NAME = "The Llanfairpwllgwyngyllgogerychwyrndrobwll ferry, by night"
# Searches from the end of the document, where an open dialog's own buttons are.
OPEN_NEXT_DIALOG_SCRIPT = """(opened) => {
  const name = (opener) => opener.dataset.dialog.split("?")[0];
  const openers = [...document.querySelectorAll("[data-dialog]")];
  const opener = openers.findLast((element) => !opened.includes(name(element)));
  opener?.click();
  return opener && name(opener);
}"""


class PageTraversal:
    """Iteration opens each UI state in turn and yields its name."""

    def __init__(self, campaign, server, page):
        self.campaign, self.server, self.page = campaign, server, page
        self.visited_url_names, self.opened_dialog_names = set(), set()

    def __iter__(self):
        switch_to_demo_campaign(self.campaign)
        self.ysolde = get_first_uid(self.campaign, Character, name="Ysolde")
        sections = (
            self.visit_anonymous_pages,
            self.visit_gm_pages,
            self.visit_sheet_pages,
            self.visit_archive_pages,
            self.visit_composer_states,
            self.visit_table_states,
            self.visit_edge_cases,
            self.visit_first_steps,
        )
        for visit_section in (*sections, self.visit_account_pages):
            for state in visit_section():
                self.wait_until_loaded()
                yield state
                yield from self.open_new_dialogs()

    def open_url(self, seat_client, url):
        name = settings.SESSION_COOKIE_NAME
        self.page.context.clear_cookies(name=name)
        if seat_client:
            session = seat_client.client.cookies[name].value
            self.page.context.add_cookies(
                [{"name": name, "value": session, "url": self.server.url}]
            )
        assert self.page.goto(url).ok, url
        self.visited_url_names.add(url_name := resolve(urlsplit(self.page.url).path).url_name)
        return url_name

    def open_campaign_page(self, seat_client, name, *arguments, **query):
        return self.open_url(seat_client, self.campaign.build_url(name, *arguments, **query))

    def wait_until_loaded(self):
        self.page.wait_for_function(
            "() => !document.querySelector('.htmx-request, dialog progress')"
        )

    def open_new_dialogs(self):
        while name := self.page.evaluate(OPEN_NEXT_DIALOG_SCRIPT, list(self.opened_dialog_names)):
            self.opened_dialog_names.add(name)
            self.page.wait_for_selector("dialog h2:not([data-met])").evaluate(
                "(title) => title.toggleAttribute('data-met')"
            )
            self.wait_until_loaded()
            yield f"dialog {name}"
        self.page.evaluate("document.querySelector('dialog')?.close()")

    def visit_anonymous_pages(self):
        self.page.goto("/nowhere/")
        yield "404"
        self.owner = SeatClient("Olive")
        self.owner.user.is_owner = True
        self.owner.user.save()
        for name in ("home", "rules", "odds", "try_a_roll", "sign_in"):
            yield self.open_url(None, reverse(name))
        self.page.locator("[name=username]").fill("nobody")
        self.page.locator("[name=password]").fill("nothing")
        with self.page.expect_navigation():
            get_button(self.page, "Sign in").click()
        yield "a refused form"
        yield self.open_url(
            None, urlsplit(self.campaign.gm.run_command("invite.create").dialog.url).path
        )
        seat_name = Seat.objects.get(uid=self.campaign.english.seat_uid).name
        self.page.get_by_label("Your name").fill(seat_name)
        for label in ("Join the table", "Ask for my seat back", "Cancel"):
            with self.page.expect_navigation():
                get_button(self.page, label).click()
            yield f"an invitation, after {label}"
        self.page.context.clear_cookies()
        yield self.open_url(
            None,
            urlsplit(
                create_host_seat_url(Seat.objects.get(uid=self.campaign.french.seat_uid))
            ).path,
        )
        for name, purpose in (("sign_up_by_link", "sign_up"), ("reset_password", "reset")):
            _, token = AccountLink.create_with_token(
                timedelta(days=1), purpose=purpose, user=self.owner.user
            )
            yield self.open_url(None, reverse(name, args=[token]))

    def visit_gm_pages(self):
        gm = self.campaign.gm
        for name in ("desk", "people", "settings", "prisms", "random_tables"):
            yield self.open_campaign_page(gm, name)
        yield self.open_campaign_page(
            gm, "scene", get_first_uid(self.campaign, Scene, title="The toll house")
        )
        yield "a player's " + self.open_campaign_page(
            self.campaign.english, "scene", self.campaign.scene_uid
        )

    def visit_first_steps(self):
        gm = SeatClient("Nina").create_campaign("New")
        player = SeatClient("Noah").join_campaign(gm.campaign_uid, "player")
        table_url = reverse("table", args=[gm.campaign_uid])
        yield "a new " + self.open_url(gm, table_url)
        gm.run_command("pack.import", pack=STARTER_KEY)
        yield "a newcomer's " + self.open_url(player, table_url)

    def visit_sheet_pages(self):
        gm, edith = self.campaign.gm, self.campaign.english
        yield self.open_campaign_page(gm, "characters")
        yield self.open_campaign_page(gm, "sheet", self.ysolde)
        yield self.open_campaign_page(edith, "sheet_history", self.ysolde)
        version_uid = list_versions(edith.build_context(), self.ysolde)[3].uid
        yield self.open_campaign_page(edith, "sheet_at", self.ysolde, version_uid)
        yield self.open_campaign_page(
            edith, "sheet_comparison", self.ysolde, **{"from": version_uid}
        )
        self.open_campaign_page(gm, "sheet_import")
        self.page.get_by_label("Or paste its text").fill("# Kel\n## Tides\n- Reads the tides")
        expect(get_button(self.page, "Save this character")).to_be_visible()
        yield "sheet_import"

    def visit_archive_pages(self):
        gm, campaign = self.campaign.gm, self.campaign
        for name in ("journal", "journal_new", "chronicle", "statistics", "export"):
            yield self.open_campaign_page(gm, name)
        for name in ("journal_page", "journal_edit", "journal_history"):
            yield self.open_campaign_page(gm, name, get_first_uid(campaign, Page))
        page_uid = get_first_uid(campaign, Page)
        gm.run_command("page.describe", page=page_uid, folder="Roads", tags="north")
        yield self.open_campaign_page(gm, "journal", folder="Roads")
        pin = MapPin.objects.filter(campaign__uid=campaign.uid).earliest("pk")
        yield "a map on a " + self.open_campaign_page(gm, "journal_page", pin.page.uid)
        yield self.open_campaign_page(gm, "journal_map", pin.page.uid, pin.image.uid)
        yield self.open_campaign_page(gm, "timeline")
        yield from self.visit_edit_conflict()
        yield self.open_campaign_page(gm, "link", to="Salt")
        yield self.open_campaign_page(gm, "search", q="bridge")
        self.page.keyboard.press("Control+k")
        expect(self.page.locator("#palette [aria-selected=true]")).to_be_visible()
        yield "dialog palette"
        self.open_campaign_page(gm, "table")
        self.page.keyboard.press("Control+k")
        self.page.keyboard.type("The toll house\n")
        expect(self.page.locator("#link-preview")).to_be_visible()
        self.opened_dialog_names.add("preview")
        yield "dialog preview"
        session = get_first_uid(campaign, PlaySession)
        yield self.open_campaign_page(gm, "chronicle_session", session)
        yield self.open_campaign_page(
            gm, "chronicle_resolution", get_first_uid(campaign, Resolution)
        )
        gm.run_command("publishing.choose", kind="session", subject=session, chosen="on")
        gm.run_command("publishing.choose", kind="sheet", subject=self.ysolde, chosen="on")
        yield self.open_campaign_page(gm, "streaming")
        yield self.open_url(None, create_overlay_url(campaign, layout="room", story="on"))
        gm.run_command("publishing.open")
        yield self.open_campaign_page(gm, "publishing")
        yield self.open_campaign_page(gm, "publishing_preview", "sheet", self.ysolde)
        token = PublicLink.objects.get(campaign__uid=campaign.uid).token
        yield self.open_url(None, reverse("public", args=[token]))
        yield "a session made " + self.open_url(
            None, reverse("public", args=[token, "session", session])
        )

    def visit_edit_conflict(self):
        gm = self.campaign.gm
        page_uid = create_page(gm, "The ferry", "It sails at dawn.")
        self.open_campaign_page(gm, "journal_edit", page_uid)
        self.page.get_by_role("textbox", name="Text").fill("It sails at dusk.")
        gm.run_command("page.edit", **build_page_edit_fields(page_uid, text=LONG_NAME))
        get_button(self.page, "Save").click()
        expect(get_button(self.page, "Keep both")).to_be_visible()
        yield "dialog edit-conflict"

    def open_story_tab(self):
        # The button is hidden at desktop size, and the layout check leaves another tab open.
        self.page.locator("[data-tab=log]").dispatch_event("click")

    def visit_composer_states(self):
        self.open_campaign_page(self.campaign.gm, "table")
        self.page.locator(".post-whisper [data-reply]").first.dispatch_event("click")
        yield "a reply to a whisper"
        self.open_story_tab()
        self.page.locator("#composer-text").fill("/")
        expect(self.page.get_by_role("listbox")).to_be_visible()
        yield "command suggestions"
        self.open_story_tab()
        self.page.locator("#composer-text").fill("")
        self.page.locator("[data-cancel-reply]").click()
        self.page.locator("#composer-voice").select_option("narration")
        get_button(self.page, "Dice", exact=True).click()
        yield "the Dice button"

    def visit_table_states(self):
        campaign = self.campaign
        gm, edith, play = campaign.gm, campaign.english, campaign.resolution
        yield "betting at the " + self.open_campaign_page(gm, "table")
        yield "a player betting at the " + self.open_campaign_page(edith, "table")
        play.throw_dice(6, 3, 4, 2, 5, 5, 2, 1, 6, 5)
        for weight in play.balance.sides[0]:
            play.reveal_roll(weight.contribution.uid)
        yield "mid-reveal at the " + self.open_campaign_page(gm, "table")
        play.reveal_roll()
        play.run_command(gm, "resolution.narrate", text="Orrin finds the path in the dark.")
        play.run_command(
            gm, "consequence.write", place="sheet", character=self.ysolde, wording="Soaked"
        )
        yield "interpretation at the " + self.open_campaign_page(gm, "table")
        yield "a proposal at the " + self.open_campaign_page(edith, "table")
        play.run_command(gm, "resolution.settle")
        yield "an idle " + self.open_campaign_page(gm, "table")
        yield "an expanded result at the " + self.open_campaign_page(gm, "table", past=play.uid)
        follow_on_uid = play.run_command(gm, "resolution.follow_on").uid
        yield "earlier Bets at the " + self.open_campaign_page(gm, "table")
        gm.run_command("resolution.drop", resolution=follow_on_uid)

        play = ResolutionDriver(campaign, focus="Does the hermit let us in?")
        play.add_character(campaign.create_character("Sahn", edith, prism="mysticism"), 2)
        play.add_obstacle(1, name="The door")
        play.add_obstacle(1, name="The dog")
        play.throw_and_reveal(1, 2, 6, 6)
        self.open_campaign_page(edith, "table")
        expect(get_button(self.page, "Play as suggested")).to_be_visible()
        yield "a choice"
        gm.run_command("roll.finish", **play.build_roll_fields())
        self.open_campaign_page(gm, "table")
        expect(get_button(self.page, "Escalate")).to_be_visible()
        yield "a tie"
        play.run_command(gm, "resolution.settle")

        play = ResolutionDriver(campaign, focus="Does the rope hold?")
        key = play.add_character(self.ysolde, 2, source="typed")
        play.throw_dice().type_dice(edith, key, "4 3")
        yield "typed dice at the " + self.open_campaign_page(edith, "table")
        play.reveal_roll().run_command(gm, "resolution.settle")

    def visit_edge_cases(self):
        campaign = self.campaign
        gm, edith = campaign.gm, campaign.english
        gm.run_command("campaign.rename", name=LONG_NAME)
        play = ResolutionDriver(
            campaign, focus=f"{LONG_NAME}?", left_outcome=LONG_NAME, right_outcome=LONG_NAME
        )
        long_name_character = campaign.create_character(LONG_NAME, edith, prism="animism")
        campaign.add_truth(long_name_character, LONG_NAME)
        play.add_character(long_name_character, 39)
        play.add_bets(gm, LONG_NAME, side=1)
        for prism in ("theism", "logic", "draconic", "mirror"):
            play.add_obstacle(3, side=int(prism != "logic"), name=LONG_NAME, prism=prism)
        yield "long names at the " + self.open_campaign_page(gm, "table", sheet=long_name_character)
        gm.run_command("roll.throw", **play.build_throw_fields())
        play.reveal_roll()
        yield "forty dice at the " + self.open_campaign_page(edith, "table")
        yield "long names on a " + self.open_campaign_page(edith, "sheet", long_name_character)
        edith.run_command("safety.pause")
        expect(get_button(self.page, "Resume play")).to_be_visible()
        yield "a pause"
        gm.run_command("safety.resume")
        yield "a new " + self.open_url(
            campaign.outsider, reverse("table", args=[campaign.outsider.campaign_uid])
        )
        # A real disconnection takes seconds; `tests/browser/test_live_updates.py` covers it.
        self.page.get_by_text("Connection lost").evaluate("(notice) => (notice.hidden = false)")
        yield "a lost connection"

    def visit_account_pages(self):
        gm = self.campaign.gm
        yield "my " + self.open_url(self.campaign.english, "/")
        yield self.open_url(self.campaign.english, reverse("inbox"))
        for name in ("api_reference", "create_token"):
            yield self.open_url(gm, reverse(name))
        self.page.get_by_label("What it is for").fill("Dice bot")
        self.page.get_by_role("button", name="Create the token").click()
        expect(self.page.get_by_label("Token", exact=True)).to_be_visible()
        yield "a new token"
        for name in ("account", "change_password", "delete_account", "import", "sign_out"):
            yield self.open_url(gm, reverse(name))
        run = import_notes(self.campaign, {"Places/Ford.md": "[[Nobody]]", "song.mp3": ""})
        yield self.open_campaign_page(gm, "import_report", run.uid)
        yield self.open_campaign_page(gm, "campaign_import")
        archive = build_zip({"Places/Ford.md": "Shallow", "Mill.md": "Old", "song.mp3": ""})
        self.page.get_by_label("Choose files or a ZIP").set_input_files(
            {"name": "notes.zip", "mimeType": "application/zip", "buffer": archive}
        )
        self.page.get_by_role("heading", name="Preview of the import").wait_for(timeout=30_000)
        yield self.open_url(gm, urlsplit(self.page.url).path)
        yield self.open_campaign_page(gm, "delete_campaign")
        yield self.open_campaign_page(gm, "locked_whispers")
        yield from self.visit_email_pages()
        yield self.open_url(self.owner, reverse("owner"))
        yield self.open_url(self.owner, reverse("owner_campaigns"))
        submit_backup(is_daily=True).result()
        yield self.open_url(self.owner, reverse("owner_backups"))
        set_sign_up_policy(is_open=True)
        yield self.open_url(None, reverse("sign_up"))

    def visit_email_pages(self):
        user = self.campaign.gm.user
        row = EmailAddress.objects.create(user=user, address="greta@example.org", language="en")
        yield "an address in my " + self.open_url(self.campaign.gm, reverse("account"))
        for link in (CONFIRMATION_LINK, UNSUBSCRIBE_LINK):
            yield self.open_url(None, urlsplit(link.build_url(row)).path)
