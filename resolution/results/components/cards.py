"""The card of a settled resolution in the story. The page parameter `past` expands one."""

from collections.abc import Mapping
from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_panel
from campaigns.selectors import get_campaign
from campaigns.visibility import TABLE, Viewer
from resolution.choices import ConsequenceState, ResultForm
from resolution.data.consequences import ConsequenceData
from resolution.selectors.consequences import (
    SuggestedConsequence,
    list_suggested_consequences,
    list_visible_consequences,
)
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.results import ResultSummary, SideDice, list_visible_results
from rulesets import engine
from sheets.selectors.characters import can_control, list_own_characters

DETAILS_REGION = "result-details"
# The forms that the verdict implies, which the card does not name.
PLAIN_FORMS = ("", ResultForm.YES, ResultForm.NO, ResultForm.AS_IS)


@dataclass(frozen=True)
class OutcomeResult:
    side: engine.Side
    outcome: str
    # Empty for one of `PLAIN_FORMS`.
    form: str


@dataclass(frozen=True)
class ResultCard(Component):
    template = "resolution/results/card.html#card"
    resolution: str
    # The Focus or, without one, the first Intention.
    focus: str
    winning_outcome: OutcomeResult | None
    # The other outcomes whose form is not plain.
    qualified_outcomes: tuple[OutcomeResult, ...]
    totals: tuple[int, int]
    # The Successes of a standalone result, otherwise None.
    answer: int | None
    prompts: tuple[engine.InterpretationPrompt, ...]
    dice: tuple[SideDice, ...]
    bet_count: int
    consequences: tuple[ConsequenceData, ...]
    is_secret: bool
    is_follow_on: bool
    can_follow_on: bool
    details: Slot
    is_expanded: bool = False


@dataclass(frozen=True)
class ResultControls(Component):
    template = "resolution/results/card.html#controls"
    resolution: str
    proposals: tuple[ConsequenceData, ...]
    suggestions: tuple[SuggestedConsequence, ...]
    sheets: tuple[tuple[str, str], ...]
    is_gm: bool
    has_scene: bool


@cache_by_revision
def get_result_cards(
    snapshot: Snapshot, viewer: Viewer, uids: frozenset[str]
) -> Mapping[str, ResultCard]:
    """Return a collapsed card for each settled resolution of `uids` that `viewer` can view."""
    results = list_visible_results(ViewContext(snapshot, viewer), uids)
    can_follow_on = viewer.is_gm and not get_campaign(snapshot).read_only
    return {result.resolution.uid: _build_card(result, can_follow_on) for result in results}


def _build_card(result: ResultSummary, can_follow_on: bool) -> ResultCard:
    resolution = result.resolution
    winner = result.verdict.winner
    outcomes = [
        OutcomeResult(side, resolution.frame.outcomes[side], "" if form in PLAIN_FORMS else form)
        for side, form in zip(engine.SIDES, resolution.forms, strict=True)
    ]
    return ResultCard(
        f"result-{resolution.uid}",
        resolution=resolution.uid,
        focus=resolution.frame.focus or resolution.frame.intentions.partition("\n")[0],
        winning_outcome=None if winner is None else outcomes[winner],
        qualified_outcomes=tuple(each for each in outcomes if each.form and each.side != winner),
        totals=result.verdict.totals,
        answer=result.verdict.answer if result.verdict.standalone else None,
        prompts=result.prompts,
        dice=result.dice,
        bet_count=result.bet_count,
        consequences=result.consequences,
        is_secret=resolution.audience != TABLE,
        is_follow_on=result.has_visible_previous,
        can_follow_on=can_follow_on,
        details=build_slot(f"details-{resolution.uid}", None),
    )


@register_panel(DETAILS_REGION, 20)
def build_result_controls(context: ViewContext) -> ResultControls | None:
    if not context.viewer.can_play or get_campaign(context.snapshot).read_only:
        return None
    resolution = get_resolution(context, context.get_param("past"))
    return ResultControls(
        "result-controls",
        resolution=resolution.uid,
        proposals=tuple(
            consequence
            for consequence in list_visible_consequences(context, resolution)
            if consequence.state == ConsequenceState.PROPOSED
            and can_control(context, consequence.character)
        ),
        suggestions=list_suggested_consequences(context, resolution),
        sheets=tuple((each.uid, each.name) for each in list_own_characters(context)),
        is_gm=context.viewer.is_gm,
        has_scene=bool(resolution.scene),
    )
