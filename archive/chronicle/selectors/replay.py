"""Step-by-step replay of a resolution from its stored steps. No dice are rerolled."""

from collections.abc import Iterator
from dataclasses import dataclass

from archive.chronicle.selectors.resolution_cards import ResolutionCard, RollSummary
from campaigns.access import ViewContext
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.models import Event
from campaigns.query_cache import ValuesQuerySet, select_rows
from campaigns.viewer_queries import compile_viewer_query
from resolution.data.rolls import Narration
from resolution.models import Contribution, Roll
from resolution.selectors.rolls import list_visible_narrations
from rulesets import engine
from rulesets.engine.roll_view import get_affected_keys
from rulesets.presentation.roll_descriptions import iter_step_descriptions
from sheets.character_data import CharacterData
from sheets.selectors.characters import list_visible_characters
from table.components.sides import format_running_total


@dataclass(frozen=True)
class ReplayStep:
    """One step, with the affected dice and both sides' totals immediately after it."""

    sentence: str
    side: engine.Side | None
    dice: tuple[engine.ContributionView, ...]
    totals: tuple[str, ...]


@dataclass(frozen=True)
class ReplayRound:
    roll: RollSummary
    steps: tuple[ReplayStep, ...]
    # The uid of the `roll.thrown` event, for the `sheet_at` URL; empty if it is not visible.
    event_uid: str
    characters: tuple[CharacterData, ...]
    # Empty unless the roll is voided: the others follow the last roll.
    narrations: tuple[Narration, ...]


def build_replay_rounds(context: ViewContext, card: ResolutionCard) -> list[ReplayRound]:
    revisions: dict[str, int] = dict(
        select_rows(_query_roll_revisions, context.snapshot.pk, card.uid)
    )
    event_uids_by_revision = {
        revision: uid
        for uid, kind, revision in _select_events(context, card.uid)
        if kind == "roll.thrown"
    }
    character_uids_by_contribution: dict[str, str] = dict(
        select_rows(_query_contribution_characters, context.snapshot.pk, card.uid)
    )
    visible_characters = {
        character.uid: character for character in list_visible_characters(context)
    }

    def list_roll_characters(roll: RollSummary) -> tuple[CharacterData, ...]:
        uids = dict.fromkeys(
            character_uids_by_contribution.get(contribution.key, "")
            for contribution in roll.public_view.contributions
        )
        return tuple(visible_characters[uid] for uid in uids if uid in visible_characters)

    def list_voided_narrations(roll_index: int) -> tuple[Narration, ...]:
        if not card.rolls[roll_index].public_view.voided:
            return ()
        narrations = list_visible_narrations(context, card.uid)
        return tuple(narration for narration in narrations if narration.roll_index == roll_index)

    return [
        ReplayRound(
            roll_summary,
            tuple(build_replay_steps(roll_summary, card.frame.outcomes)),
            event_uids_by_revision.get(revisions[roll_summary.uid], ""),
            list_roll_characters(roll_summary),
            list_voided_narrations(index),
        )
        for index, roll_summary in enumerate(card.rolls)
    ]


def find_final_entry_uid(context: ViewContext, resolution_uid: str) -> str | None:
    """Return the uid of the resolution's last verdict or, without one, of its last entry."""
    events = _select_events(context, resolution_uid)
    verdict_kinds = list_event_kinds(EventFlag.VERDICT)
    verdicts = [event for event in events if event[1] in verdict_kinds]
    return (verdicts or events)[-1][0] if events else None


@compile_viewer_query
def _select_events(context: ViewContext, resolution_uid: str) -> ValuesQuerySet:
    events = context.query_visible(Event).filter(resolution=resolution_uid)
    return events.order_by("pk").values_list("uid", "kind", "revision")


def _query_roll_revisions(campaign_id: int, resolution_uid: str) -> ValuesQuerySet:
    rolls = Roll.objects.filter(resolution__campaign=campaign_id, resolution__uid=resolution_uid)
    return rolls.values_list("uid", "revision")


def _query_contribution_characters(campaign_id: int, resolution_uid: str) -> ValuesQuerySet:
    contributions = Contribution.objects.filter(
        resolution__campaign=campaign_id, resolution__uid=resolution_uid
    )
    return contributions.values_list("uid", "character")


def list_final_narrations(context: ViewContext, card: ResolutionCard) -> list[Narration]:
    voided_indexes = {index for index, roll in enumerate(card.rolls) if roll.public_view.voided}
    narrations = list_visible_narrations(context, card.uid)
    return [narration for narration in narrations if narration.roll_index not in voided_indexes]


def build_replay_steps(roll: RollSummary, outcomes: tuple[str, str]) -> Iterator[ReplayStep]:
    for index, sentence in enumerate(iter_step_descriptions(roll.public_view, outcomes)):
        if sentence:
            partial_view = roll.public_view.rewind_steps(index + 1)
            keys = get_affected_keys(roll.public_view.steps[index])
            dice = tuple(partial_view.get_contribution(key) for key in keys)
            totals = tuple(format_running_total(side) for side in partial_view.sides)
            yield ReplayStep(sentence, dice[0].side if dice else None, dice, totals)
