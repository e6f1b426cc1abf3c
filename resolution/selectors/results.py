"""Summaries of settled resolutions, as one viewer can read them."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_found
from campaigns.visibility.quotes import resolve_quotes
from resolution.data.consequences import ConsequenceData
from resolution.data.resolutions import ResolutionData
from resolution.loaders.results import list_results
from rulesets import engine


@dataclass(frozen=True)
class SideDice:
    side: engine.Side
    # Each face, and whether it scores.
    faces: tuple[tuple[int, bool], ...]


@dataclass(frozen=True)
class ResultSummary:
    resolution: ResolutionData
    has_visible_previous: bool
    verdict: engine.Verdict
    dice: tuple[SideDice, ...]
    bet_count: int
    consequences: tuple[ConsequenceData, ...]
    prompts: tuple[engine.InterpretationPrompt, ...]


def list_visible_results(context: ViewContext, uids: frozenset[str]) -> list[ResultSummary]:
    """Omit a consequence with a quote that the viewer cannot read."""
    viewer = context.viewer
    results = [
        result
        for result in list_results(context.snapshot, uids)
        if viewer.can_view(result.resolution.audience)
    ]
    quotes = (quote for result in results for each in result.consequences for quote in each.quotes)
    masks = resolve_quotes(context.snapshot, viewer, quotes)
    return [
        ResultSummary(
            result.resolution,
            viewer.can_view(result.previous_audience),
            require_found(result.roll_view.verdict),
            tuple(_build_side_dice(result.roll_view, side) for side in engine.SIDES),
            result.bet_count,
            tuple(
                consequence
                for consequence in viewer.filter_visible(result.consequences)
                if masks.keys().isdisjoint(consequence.quotes)
            ),
            engine.list_interpretation_prompts(result.roll_view),
        )
        for result in results
    ]


def _build_side_dice(roll_view: engine.RollView, side: engine.Side) -> SideDice:
    faces = []
    for contribution in roll_view.sides[side].contributions:
        scoring = dict(contribution.count.scoring if contribution.count else ())
        faces += [(die.face, index in scoring) for index, die in enumerate(contribution.dice)]
    return SideDice(side, tuple(faces))
