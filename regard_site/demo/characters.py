"""The demo campaign's rules and characters."""

from dataclasses import dataclass, field

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.translation import gettext as _

from regard_site.demo import images
from regard_site.demo.driver import DemoCampaign, DemoSeatClient
from rulesets.choices import list_optional_worldviews
from rulesets.packs.writer import format_pack
from sheets.document.sheet import Secrecy
from sheets.selectors.characters import get_sheet


@dataclass
class DemoCharacter:
    player: DemoSeatClient
    uid: str
    # The ids of the truths that later steps reference, by key.
    truth_ids: dict[str, str] = field(default_factory=dict)

    def add_chapter(self, title: str, **truths: str) -> None:
        """Add a chapter with `truths`.

        The first call retitles the sheet's initial untitled chapter.
        """
        first_chapter = get_sheet(self.player.build_view_context(), self.uid).chapters[0]
        if first_chapter.title:
            chapter_id = self.player.run_command("chapter.add", character=self.uid, title=title)
        else:
            chapter_id = first_chapter.id
            self.player.run_command(
                "chapter.retitle", character=self.uid, chapter=chapter_id, title=title
            )
        for key, wording in truths.items():
            target_fields = {"character": self.uid, "chapter": chapter_id}
            self.truth_ids[key] = self.player.run_command(
                "truth.add", wording=wording, **target_fields
            )

    def add_bet(self, resolution_uid: str, truth_key: str, side: int = 0) -> str:
        source_fields = {"sheet": self.uid, "truth": self.truth_ids[truth_key]}
        return self.player.run_command(
            "bet.add", resolution=resolution_uid, side=side, **source_fields
        )

    def write_post(self, text: str) -> None:
        self.player.run_command("post.write", character=self.uid, text=text)


@dataclass(frozen=True)
class DemoCast:
    ysolde: DemoCharacter
    orrin: DemoCharacter
    captain: DemoCharacter


def create_rules_and_characters(demo: DemoCampaign) -> DemoCast:
    _set_rules(demo)
    caravan = _create_character(demo.gm, _("The caravan"), "standard", shared=1)
    # If the GM wrote it, both players would start with a notice of the GM's edits.
    caravan.player = demo.first_player
    caravan.add_chapter(
        _("What we carry"), salt=_("Forty sacks of salt"), letter=_("A sealed letter")
    )
    return DemoCast(_create_ysolde(demo), _create_orrin(demo), _create_captain(demo))


def _set_rules(demo: DemoCampaign) -> None:
    enabled_options = ("influences", "dominance", "fate_gauge", "embodied_bets", "real_dice")
    _import_archetype(demo)
    demo.gm.run_command(
        "rules.set",
        ties="escalate",
        worldviews=list_optional_worldviews(),
        **dict.fromkeys(enabled_options, 1),
    )
    demo.gm.run_command(
        "prism.save", name=_("Omens"), size=8, score_6=1, score_7=1, score_8=2, add_faces=8
    )
    demo.first_player.run_command("safety.add", limit="lines", topic=_("Harm to children"))
    demo.second_player.run_command("safety.add", limit="veils", topic=_("Torture"))
    demo.gm.run_command("scene_truth.add", wording=_("Salt is worth more than silver"))
    demo.gm.run_command(
        "scene_truth.add", wording=_("Nobody crosses water at night"), frame_factor=1
    )


def _import_archetype(demo: DemoCampaign) -> None:
    truths = [_("Never loses a trail"), _("Sleeps with one eye open"), _("Owes the guild a mule")]
    archetype = {"name": _("Caravan guard"), "chapters": [{"truths": truths}]}
    document = {"format": 1, "name": _("Caravans"), "archetypes": {"guard": archetype}}
    file = SimpleUploadedFile("pack.toml", format_pack(document).encode())
    demo.gm.run_command("pack.import", upload=demo.gm.run_command("pack.upload", file=file))


def _create_character(
    player: DemoSeatClient, name: str, prism: str, **fields: int
) -> DemoCharacter:
    character_uid = player.run_command("character.create", name=name, prism=prism, **fields)
    return DemoCharacter(player, character_uid)


def _create_ysolde(demo: DemoCampaign) -> DemoCharacter:
    ysolde = _create_character(demo.first_player, "Ysolde", "theism")
    demo.first_player.run_command(
        "character.edit", character=ysolde.uid, voice=_("I have crossed this in worse.")
    )
    demo.first_player.run_command(
        "character.portrait", character=ysolde.uid, picture=images.generate_portrait_image()
    )
    ysolde.add_chapter(
        _("Warden of the road"),
        passes=_("Knows every pass"),
        oath=_("Oath to the ferrymen"),
        boots=_("Good boots"),
    )
    ysolde.add_chapter(_("Bonds"), orrin=_("Wary of Orrin"))
    owner_only_fields = {"character": ysolde.uid, "secrecy": Secrecy.OWNER.value}
    demo.first_player.run_command(
        "truth.add", wording=_("Has read the letter"), **owner_only_fields
    )
    gm_only_fields = {"character": ysolde.uid, "secrecy": Secrecy.GM.value}
    demo.gm.run_command("truth.add", wording=_("The captain is her brother"), **gm_only_fields)
    return ysolde


def _create_orrin(demo: DemoCampaign) -> DemoCharacter:
    orrin = _create_character(demo.second_player, "Orrin", "animism")
    demo.second_player.run_command(
        "character.edit", character=orrin.uid, voice=_("Ask the goat. She knows.")
    )
    orrin.add_chapter(_("Herder"), feet=_("Sure-footed"), eyes=_("Night eyes"))
    orrin.add_chapter(_("Spirits"), wind=_("The wind owes him"), goat=_("Goat spirit"))
    story = _("He has walked [[The road]] since he was six, always behind the same goat.")
    demo.second_player.run_command("truth.add", character=orrin.uid, wording=story, prose=1)
    return orrin


def _create_captain(demo: DemoCampaign) -> DemoCharacter:
    captain = _create_character(demo.gm, _("The riders"), "logic")
    captain.add_chapter(
        _("The Margrave’s own"), horses=_("Fresh horses"), map=_("A surveyor’s map")
    )
    return captain
