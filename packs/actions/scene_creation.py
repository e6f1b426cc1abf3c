"""Creates the prepared scenes of a pack. Nothing is logged, since only the GMs can view them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE
from campaigns.visibility.quotes import serialize_quotes
from resolution.bets.actions.sources import quote_truth
from resolution.choices import ResolutionState
from resolution.data.scenes import SceneTruthData
from resolution.models import Bet, CastMember, Contribution, Handout, Resolution, Scene, SceneTruth
from resolution.models.scenes import NOTE_FIELDS
from resolution.scenes.actions.scenes import compute_next_scene_position
from resolution.selectors.scene_truths import list_scene_and_world_truths
from rulesets import engine
from rulesets.packs.scenes import (
    RESOLUTION_FLAG_FIELDS,
    RESOLUTION_TEXT_FIELDS,
    PackObstacle,
    PackResolution,
    PackScene,
    PackTruth,
)


def build_truth_columns(truth: PackTruth) -> dict[str, object]:
    audience = GMS if truth.secret else TABLE
    return {"wording": str(truth.text), "frame_factor": truth.frame_factor, "audience": audience}


def _get_texts(source: object, *names: str) -> dict[str, str]:
    return {name: str(getattr(source, name) or "") for name in names}


def _index_truths(truths: Iterable[SceneTruth | SceneTruthData]) -> dict[str, str]:
    """Return the uid of each truth that can be bet, by wording."""
    return {truth.wording: truth.uid for truth in truths if not truth.frame_factor}


@dataclass
class SceneFactory:
    context: CommandContext
    # Both map a pack's keys to the campaign's identifiers.
    prism_codes: Mapping[str, str]
    cast_uids: Mapping[str, str]

    @cached_property
    def _world_truth_uids(self) -> dict[str, str]:
        """Loaded once: each new scene truth would make the loader read them all again."""
        return _index_truths(list_scene_and_world_truths(self.context, ""))

    def create_scene(self, source: PackScene) -> str:
        create_row = self.context.create_row
        scene = create_row(
            Scene,
            position=compute_next_scene_position(self.context),
            audience=GMS,
            intended_audience=TABLE,
            place_prism=self.prism_codes[source.prism] if source.prism else "",
            **_get_texts(source, "title", "description", "moon", *NOTE_FIELDS),
        )
        truths = [
            create_row(SceneTruth, scene_id=scene.pk, **build_truth_columns(truth))
            for truth in source.truths
        ]
        truth_uids = _index_truths(truths) | self._world_truth_uids
        for character_uid in dict.fromkeys(self.cast_uids[key] for key in source.cast):
            create_row(CastMember, scene_id=scene.pk, character=character_uid, audience=GMS)
        for handout in source.handouts:
            texts = _get_texts(handout, "title", "text")
            create_row(Handout, scene_id=scene.pk, audience=GMS, **texts)
        for resolution in source.resolutions:
            self._create_resolution(scene, resolution, truth_uids)
        return scene.uid

    def _create_resolution(
        self, scene: Scene, source: PackResolution, truth_uids: Mapping[str, str]
    ) -> None:
        resolution = self.context.create_row(
            Resolution,
            scene_id=scene.pk,
            state=ResolutionState.PREPARED,
            audience=GMS,
            **_get_texts(source, *RESOLUTION_TEXT_FIELDS),
            **{name: getattr(source, name) for name in RESOLUTION_FLAG_FIELDS},
        )
        for obstacle in source.obstacles:
            self._create_obstacle(resolution, obstacle, truth_uids)

    def _create_obstacle(
        self, resolution: Resolution, source: PackObstacle, truth_uids: Mapping[str, str]
    ) -> None:
        contribution = self.context.create_row(
            Contribution,
            resolution_id=resolution.pk,
            side=engine.LEFT if source.side == "left" else engine.RIGHT,
            obstacle=True,
            name=str(source.name or ""),
            override={"prism": self.prism_codes[source.prism]} if source.prism else {},
        )
        for wording in map(str, source.bets):
            truth_uid = truth_uids.get(wording, "")
            quote = quote_truth("", truth_uid, wording)
            self.context.create_row(
                Bet,
                resolution_id=resolution.pk,
                contribution_id=contribution.pk,
                seat_id=self.context.seat_id,
                truth=truth_uid,
                **serialize_quotes(self.context.snapshot, wording=quote),
            )
