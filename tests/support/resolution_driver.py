"""Drives one resolution through the real commands."""

from unittest.mock import patch

from resolution.loaders.balance import get_balance
from resolution.loaders.rolls import find_current_roll
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.rolls import compute_throw_token, find_visible_roll
from rulesets.engine import ScriptedDice


class ResolutionDriver:
    def __init__(self, campaign, **fields):
        self.campaign, self.gm = campaign, campaign.gm
        self.uid = self.gm.run_command(
            "resolution.start", **{"scene": campaign.scene_uid, **fields}
        ).uid

    def run_command(self, seat_client, name, /, **fields):
        return seat_client.run_command(name, resolution=self.uid, **fields)

    def add_bets(self, seat_client, *wordings, side=0, **fields):
        """Add one Bet per wording and return the uid of the last."""
        for wording in wordings:
            result = self.run_command(seat_client, "bet.add", wording=wording, side=side, **fields)
        return result.uid

    def add_obstacle(self, dice, side=1, name="The mountain", **options):
        contribution_key = self.run_command(self.gm, "contribution.add", side=side, name=name).uid
        self.configure_contribution(contribution_key, unnamed_dice=dice, **options)
        return contribution_key

    def add_character(self, character, dice, side=0, **options):
        contribution_key = self.run_command(
            self.gm, "contribution.bring", character=character, side=side
        ).uid
        self.configure_contribution(contribution_key, unnamed_dice=dice, **options)
        return contribution_key

    def configure_contribution(self, contribution_key, **fields):
        self.run_command(self.gm, "contribution.set_up", contribution=contribution_key, **fields)

    @property
    def data(self):
        return get_resolution(self.gm.build_context(), self.uid)

    @property
    def balance(self):
        return get_balance(self.gm.build_context().snapshot, self.uid)

    def get_bets_by_side(self):
        """Return each side as `{contribution name: [Bet wordings]}`."""
        return [
            {weight.viewpoint.name: [bet.wording for bet in weight.bets] for weight in side}
            for side in self.balance.sides
        ]

    @property
    def roll(self):
        return find_current_roll(self.gm.build_context().snapshot, self.data)

    def build_throw_fields(self):
        return {
            "resolution": self.uid,
            "seen": compute_throw_token(self.gm.build_context().snapshot, self.data),
        }

    def build_roll_fields(self, **fields):
        return {"resolution": self.uid, "roll": self.roll.uid, **fields}

    def build_answer_fields(self, seat_client, key, **fields):
        viewer = seat_client.build_context().viewer
        prompt = next(prompt for prompt in self.roll.get_view(viewer).prompts if prompt.key == key)
        return self.build_roll_fields(
            contribution=key, seen=self.roll.compute_prompt_token(prompt, viewer), **fields
        )

    def type_dice(self, seat_client, key, faces, **fields):
        answer_fields = self.build_answer_fields(seat_client, key, faces=faces, **fields)
        seat_client.run_command("roll.type", **answer_fields)
        return self

    def build_correction_fields(self, seat_client, key, faces, rerolls=""):
        roll = find_visible_roll(seat_client.build_context(), self.data)
        return self.build_roll_fields(
            contribution=key, seen=roll.compute_dice_token(key), faces=faces, rerolls=rerolls
        )

    def throw_dice(self, *faces):
        dice = ScriptedDice(faces)
        with patch("rulesets.dice.throw_die", dice):
            self.gm.run_command("roll.throw", **self.build_throw_fields())
        assert dice.used_count == len(faces)
        return self

    def reveal_roll(self, key=""):
        self.gm.run_command("roll.reveal", **self.build_roll_fields(contribution=key))
        return self

    def throw_and_reveal(self, *faces):
        return self.throw_dice(*faces).reveal_roll()
