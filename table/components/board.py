"""The central panel of the table page: the displayed resolution, if any."""

from dataclasses import dataclass

from campaigns.access import ContextKey, ViewContext, build_context_from_key
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_panel
from campaigns.vocabulary import Vocabulary
from resolution.bets.components import betting
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.choices import ResolutionState, Zoom
from resolution.consequences.components import verdict
from resolution.data.resolutions import ResolutionData, ResolutionFrame
from resolution.results.components.earlier_bets import build_earlier_bet_list
from resolution.rolls.components.panels import (
    build_earlier_roll_list,
    build_own_prompts,
    build_roll_actions,
)
from resolution.selectors.resolutions import (
    find_displayed_resolution,
)
from resolution.selectors.rolls import Phase
from rulesets import engine
from table.components.sides import SidePanel, build_side_panels, format_running_total


@dataclass(frozen=True)
class BoardPanel(Component):
    template = "table/board.html#board"
    prepared: bool
    header: Slot
    sides: Slot
    footer: Slot
    # These two stay on screen while `sides` and `footer` scroll.
    prompts: Slot
    actions: Slot


@dataclass(frozen=True)
class BoardHeader(Component):
    template = "table/board.html#header"
    resolution: str
    frame: ResolutionFrame
    round: int
    # Number of completed stages, out of four.
    stage: int
    vocabulary: Vocabulary
    editable: bool
    influences: bool

    zooms = Zoom.choices


@dataclass(frozen=True)
class OutcomeEditor(Component):
    template = "table/frame_editor.html#outcomes"
    resolution: str
    outcomes: tuple[str, str]


@dataclass(frozen=True)
class BalanceIndicator(Component):
    template = "table/board.html#balance_indicator"
    left: str
    right: str
    # From -3 (side 0 leads) to 3 (side 1 leads).
    tilt: int
    shows_dice_counts: bool


@register_panel("table-balance", 20)
def build_balance_panel(context: ViewContext) -> BoardPanel | None:
    resolution = _find_board_resolution(context.snapshot, context.cache_key)
    if not resolution:
        return None
    return _build_board_panel(
        ResolutionContext(context.snapshot, context.viewer, context.params, resolution=resolution)
    )


@cache_by_revision
def _find_board_resolution(snapshot: Snapshot, key: ContextKey) -> ResolutionData | None:
    return find_displayed_resolution(build_context_from_key(snapshot, key))


def _build_board_panel(context: ResolutionContext) -> BoardPanel:
    resolution = context.resolution
    header, outcome_editor = context.get_cached(_build_header_and_editor)
    sides, indicator = build_sides_and_indicator(context)
    return BoardPanel(
        f"r-{resolution.uid}",
        prepared=resolution.state == ResolutionState.PREPARED,
        header=build_slot("board-top", [header, indicator, outcome_editor]),
        sides=build_slot("sides", sides),
        footer=context.get_cached(_build_footer_slot),
        prompts=_get_prompts_slot(context),
        actions=context.get_cached(_build_actions_slot),
    )


def _build_header_and_editor(
    context: ResolutionContext,
) -> tuple[BoardHeader, OutcomeEditor | None]:
    header = _build_board_header(context)
    if not header.editable:
        return header, None
    return header, OutcomeEditor("outcome-editor", header.resolution, header.frame.outcomes)


def _get_prompts_slot(context: ResolutionContext) -> Slot:
    if context.phase == Phase.BETS:
        return build_slot("board-prompts", context.get_cached(build_earlier_bet_list))
    return build_slot("board-prompts", build_own_prompts(context))


def _build_footer_slot(context: ResolutionContext) -> Slot:
    footer = verdict.build_verdict_footer(context) if context.phase == Phase.VERDICT else []
    return build_slot("board-foot", [*footer, build_earlier_roll_list(context)])


def _build_actions_slot(context: ResolutionContext) -> Slot:
    action_builders = {
        Phase.BETS: betting.build_betting_actions,
        Phase.READING: build_roll_actions,
        Phase.VERDICT: verdict.build_verdict_actions,
    }
    composer = context.get_cached(betting.build_bet_composer)
    return build_slot("board-actions", [composer, *action_builders[context.phase](context)])


def build_sides_and_indicator(
    context: ResolutionContext,
) -> tuple[list[SidePanel], BalanceIndicator | None]:
    """A standalone result has one side, and no indicator."""
    sides = list(build_side_panels(context))
    if context.roll_view and (side := context.roll_view.balance.standalone_side) is not None:
        return [sides[side]], None
    return sides, _build_balance_indicator(context)


def _build_board_header(context: ResolutionContext) -> BoardHeader:
    frame = context.resolution.frame
    started = bool(frame.focus or any(frame.outcomes) or context.participants)
    return BoardHeader(
        "head",
        resolution=context.resolution.uid,
        frame=frame,
        round=context.resolution.round,
        stage={Phase.BETS: int(started), Phase.READING: 2, Phase.VERDICT: 3}[context.phase],
        vocabulary=context.rules.vocabulary,
        editable=context.viewer.is_gm and context.phase == Phase.BETS,
        influences=context.rules.influences,
    )


def _build_balance_indicator(context: ResolutionContext) -> BalanceIndicator:
    if not context.roll_view:
        left, right = map(context.balance_data.count_dice, engine.SIDES)
        return BalanceIndicator(
            "beam", str(left), str(right), _compute_tilt(left, right), shows_dice_counts=True
        )
    left, right = (side.total for side in context.roll_view.sides)
    totals = [format_running_total(side) for side in context.roll_view.sides]
    return BalanceIndicator(
        "beam", totals[0], totals[1], _compute_tilt(left, right), shows_dice_counts=False
    )


def _compute_tilt(left: int, right: int) -> int:
    return max(-3, min(3, right - left))
