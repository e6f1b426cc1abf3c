"""Fixture data: one ended session with every kind of entry and every kind of secret."""

from archive.models import PublicLink
from campaigns.models import Event, Image
from campaigns.transactions import lock_campaign
from tests.commands.chronicle import create_correction
from tests.commands.journal import create_page
from tests.commands.sheets import build_image_upload
from tests.support.resolution_driver import ResolutionDriver

# Every secret contains this marker, so tests detect a leak by searching for it.
SECRET_MARKER = "XYZZY"
SEAT_NAMES = ("Greta", "Edith", "François", "Sam<", "Sam ")


class SessionFixture:
    def __init__(self, campaign):
        self.campaign, gm = campaign, campaign.gm
        self.session = gm.run_command("session.start").uid
        self.truth = campaign.add_truth(campaign.ysolde_uid, "Knows every pass")
        campaign.add_truth(campaign.ysolde_uid, "XYZZY gm note", secrecy=2)
        self.portrait = upload_portrait(campaign, campaign.ysolde_uid)
        self.villain = campaign.create_character("XYZZY villain")
        self.secret_image = upload_portrait(campaign, self.villain)
        self.page = create_page(
            gm, "The old mill", f"[[Ysolde]] was here. ![her](image:{self.portrait})"
        )
        self.secret_page = create_page(gm, "XYZZY page", "XYZZY text", readers="gm")
        campaign.scene_uid = gm.run_command(
            "scene.create", title="The high pass", description="Dusk.", live="on"
        ).uid
        self.narration = gm.run_command("post.write", text="A horn sounds by [[The old mill]].").uid
        # Its author cannot view the image, so the post does not grant it.
        campaign.french.run_command("post.write", text=f"![a face](image:{self.secret_image})")
        self.speech = campaign.english.run_command(
            "post.write", text="Worse nights.", character=campaign.ysolde_uid
        ).uid
        self.aside = campaign.english.run_command("post.write", text="off: pizza is here").uid
        self.whisper = gm.run_command(
            "post.write", text="XYZZY", voice="whisper", to=[campaign.english.seat_uid]
        ).uid
        create_correction(campaign, self.narration, "It was a bell.")
        create_correction(campaign, self.whisper, "XYZZY correction")
        self.play = self.play_resolution()
        self.create_limited_scene()
        with lock_campaign(campaign.uid) as context:
            context.update_campaign(lines="XYZZY line", veils="XYZZY veil")
        end_fields = {
            "title": "The crossing",
            "recap": "We crossed.",
            "backstage": "XYZZY backstage",
        }
        gm.run_command("session.end", session=self.session, **end_fields)

    def play_resolution(self):
        """Play a voided roll, a tie, then a win after a theist's reroll."""
        campaign = self.campaign
        play = ResolutionDriver(
            campaign, focus="Do we cross?", left_outcome="Across", right_outcome="Caught"
        )
        play.run_command(
            campaign.english, "bet.add", side=0, sheet=campaign.ysolde_uid, truth=self.truth
        )
        play.add_bets(campaign.gm, "Driving rain", side=1)
        play.throw_dice(1, 5)
        campaign.gm.run_command("roll.void", **play.build_roll_fields())
        play.throw_and_reveal(2, 4)
        campaign.gm.run_command(
            "roll.escalate", **play.build_roll_fields(left="on", left_wording="For my brother")
        )
        play.throw_and_reveal(6, 3, 4, 1)
        play.run_command(campaign.gm, "resolution.narrate", text="The last cairn falls behind.")
        consequence_fields = {
            "place": "sheet",
            "character": campaign.ysolde_uid,
            "wording": "Injured leg",
        }
        play.run_command(campaign.english, "consequence.write", **consequence_fields)
        play.run_command(campaign.gm, "resolution.settle")
        return play

    def create_limited_scene(self):
        campaign = self.campaign
        scene_fields = {"title": "XYZZY scene", "seats": [campaign.english.seat_uid], "live": "on"}
        self.limited_scene_uid = campaign.gm.run_command("scene.create", **scene_fields).uid
        campaign.gm.run_command("post.write", text="XYZZY narration", scene=self.limited_scene_uid)
        self.limited_play = ResolutionDriver(
            campaign, scene=self.limited_scene_uid, focus="XYZZY focus"
        )
        self.limited_play.add_obstacle(1)
        self.limited_play.throw_and_reveal(5).run_command(campaign.gm, "resolution.settle")

    def get_url(self, **query):
        return self.campaign.build_url("chronicle_session", self.session, **query)

    def get_first_entry_uid(self, kind):
        return Event.objects.filter(campaign__uid=self.campaign.uid, kind=kind).earliest("pk").uid

    def publish_all(self):
        """Publish every publishable item, and return the public link's path."""
        for kind in ("session", "sheet", "page"):
            self.campaign.gm.run_command("publishing.choose_all", kind=kind, chosen="on")
        self.campaign.gm.run_command("publishing.open")
        return f"/read/{PublicLink.objects.get(campaign__uid=self.campaign.uid).token}/"


def upload_portrait(campaign, character):
    campaign.gm.run_command("character.portrait", character=character, picture=build_image_upload())
    return Image.objects.latest("pk").uid


def assert_in_order(text, *phrases):
    """Assert that `phrases` occur in `text` in the given order."""
    offset = 0
    for phrase in phrases:
        assert phrase in text[offset:], phrase
        offset = text.index(phrase, offset) + len(phrase)
    return True
