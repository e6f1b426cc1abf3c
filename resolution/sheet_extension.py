"""Implements `sheets.extension_points`, which gives sheets access to resolutions."""

from collections.abc import Sequence

from django.urls import reverse

from campaigns.access import ViewContext
from resolution.loaders.bets import list_contributions, load_truth_bets
from resolution.loaders.rolls import find_current_roll
from resolution.selectors.resolutions import list_visible_open_resolutions
from sheets import extension_points
from sheets.character_data import CharacterData


class ResolutionGameProvider:
    def list_truth_bets(
        self, context: ViewContext, character_uid: str, truth_id: str
    ) -> Sequence[extension_points.TruthBet]:
        truth_bets = load_truth_bets(context.snapshot, character_uid, truth_id)
        return [
            truth_bet
            for truth_bet in truth_bets
            if context.viewer.can_view(truth_bet.origin.audience)
        ]

    def list_join_commands(
        self, context: ViewContext, character: CharacterData
    ) -> Sequence[extension_points.JoinCommand]:
        commands = []
        for resolution in list_visible_open_resolutions(context):
            if find_current_roll(context.snapshot, resolution):
                continue
            contributions = list_contributions(context.snapshot, resolution.pk)
            if any(contribution.character == character.uid for contribution in contributions):
                continue
            fields = (("resolution", resolution.uid), ("character", character.uid))
            commands.append(
                extension_points.JoinCommand(resolution.frame.focus, "contribution.bring", fields)
            )
        return commands

    def get_resolution_url(self, campaign_uid: str, resolution_uid: str) -> str:
        return reverse("chronicle_resolution", args=[campaign_uid, resolution_uid])


extension_points.register_game_provider(ResolutionGameProvider())
