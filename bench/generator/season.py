"""Simulates sessions with a GM and five players, each with a sheet."""

from typing import Any
from unittest.mock import patch

from bench.generator.text import TextGenerator
from campaigns.access import build_viewer
from campaigns.transactions import lock_campaign
from campaigns.visibility import GMS, TABLE, build_audience
from chat.events import POST_NARRATION, POST_WHISPER
from regard_site.demo.driver import DemoCampaign, DemoSeatClient
from rulesets.engine.dice import build_random_dice
from sheets.selectors.characters import get_sheet

PRISMS = ("standard", "theism", "animism", "logic", "mysticism")
TRUTH_COUNT = 15
BET_COUNT = 12
# Per session. Each resolution writes one Consequence, and therefore one sheet version.
SCENE_COUNT, RESOLUTION_COUNT, POST_COUNT, PAGE_COUNT, EDIT_COUNT = 2, 6, 100, 4, 18


class SeasonGenerator(DemoCampaign):
    def __init__(self, text_generator: TextGenerator) -> None:
        super().__init__(text_generator.generate_line(3), None)
        self.text_generator = text_generator
        self.random = text_generator.random
        self.players = [
            self.first_player,
            self.second_player,
            *(self._create_player_seat(text_generator.generate_line(1)) for _ in range(3)),
        ]
        self.hero_uids: list[str] = []
        self.rival_uid = ""

    def play_sessions(self, session_count: int) -> None:
        self.create_sheets()
        with patch("rulesets.dice.throw_die", build_random_dice(self.random)):
            for _ in range(session_count):
                self._play_session()
        for character_uid in (*self.hero_uids, self.rival_uid):
            self.gm.run_command("character.retire", character=character_uid)

    def create_sheets(self) -> None:
        self.hero_uids = list(map(self._create_sheet, self.players, PRISMS, strict=False))
        self.rival_uid = self._create_sheet(self.gm, "standard")

    def create_scene(self) -> str:
        truths = "\n".join(self.text_generator.generate_line() for _ in range(4))
        fields = {
            "title": self.text_generator.generate_name(),
            "description": self.text_generator.generate_post(),
            "truths": truths,
        }
        scene_uid = self.gm.run_command("scene.create", live=1, **fields)
        wording = self.text_generator.generate_line()
        self.gm.run_command("scene_truth.add", scene=scene_uid, wording=wording, hidden=1)
        self.gm.run_command("cast.add", scene=scene_uid, characters=self.rival_uid)
        return scene_uid

    def create_posts(self, scene_uid: str, post_count: int) -> None:
        """Create posts, one in ten a whisper, in a single command transaction for speed."""
        with lock_campaign(self.uid, self.gm.seat.uid) as context:
            for index in range(post_count):
                speaker = self.random.choice([self.gm, *self.players])
                context.viewer = build_viewer(context.snapshot, speaker.seat.uid)
                fields: dict[str, Any] = {
                    "scene": scene_uid,
                    "text": self.text_generator.generate_post(),
                }
                if index % 10:
                    context.create_event(POST_NARRATION(), audience=TABLE, **fields)
                else:
                    audience = build_audience(GMS, speaker.seat.uid)
                    context.create_event(POST_WHISPER(to=["GM"]), audience=audience, **fields)

    def start_resolution_with_bets(self, scene_uid: str, bet_count: int) -> str:
        """Start a resolution. Three heroes bet their truths; the GM adds a third of the Bets."""
        fields = {
            name: self.text_generator.generate_line()
            for name in ("focus", "left_outcome", "right_outcome")
        }
        resolution_uid = self.gm.run_command("resolution.start", scene=scene_uid, **fields)
        for index in range(bet_count - bet_count // 3):
            player, hero_uid = self.players[index % 3], self.hero_uids[index % 3]
            truth_id = get_sheet(player.build_view_context(), hero_uid).truths[index].id
            player.run_command(
                "bet.add", resolution=resolution_uid, side=0, sheet=hero_uid, truth=truth_id
            )
        for _ in range(bet_count // 3):
            wording = self.text_generator.generate_line()
            self.gm.run_command("bet.add", resolution=resolution_uid, side=1, wording=wording)
        return resolution_uid

    def _create_sheet(self, player: DemoSeatClient, prism: str) -> str:
        character_uid = player.run_command(
            "character.create", name=self.text_generator.generate_name(), prism=prism
        )
        truths = "\n".join(self.text_generator.generate_line() for _ in range(TRUTH_COUNT))
        player.run_command("truth.add", character=character_uid, wording=truths)
        return character_uid

    def _play_session(self) -> None:
        session_uid = self.gm.run_command("session.start")
        for _ in range(SCENE_COUNT):
            scene_uid = self.create_scene()
            for _ in range(RESOLUTION_COUNT // SCENE_COUNT):
                self.create_posts(scene_uid, POST_COUNT // RESOLUTION_COUNT)
                self._play_resolution(scene_uid)
        self.create_posts(scene_uid, POST_COUNT % RESOLUTION_COUNT)
        self.gm.run_command("scene.close", scene=scene_uid)
        self._edit_sheets_and_journal()
        self.gm.run_command(
            "session.end",
            session=session_uid,
            title=self.text_generator.generate_line(3),
            recap=self.text_generator.generate_post(),
        )

    def _play_resolution(self, scene_uid: str) -> None:
        resolution_uid = self.start_resolution_with_bets(scene_uid, bet_count=6)
        self.roll_until_decided(resolution_uid)
        player, hero_uid = self.random.choice(list(zip(self.players, self.hero_uids, strict=True)))
        fields = {
            "place": "sheet",
            "character": hero_uid,
            "wording": self.text_generator.generate_line(),
        }
        player.run_command("consequence.write", resolution=resolution_uid, **fields)
        self.gm.run_command("resolution.settle", resolution=resolution_uid)

    def _edit_sheets_and_journal(self) -> None:
        owners = list(zip([*self.players, self.gm], [*self.hero_uids, self.rival_uid], strict=True))
        for index in range(EDIT_COUNT):
            owner, character_uid = owners[index % len(owners)]
            owner.run_command(
                "truth.add", character=character_uid, wording=self.text_generator.generate_line()
            )
        for index in range(PAGE_COUNT):
            page = {
                "text": self.text_generator.generate_page(),
                "title": self.text_generator.generate_name(),
            }
            self.gm.run_command("page.create", readers="table" if index else "gm", **page)
