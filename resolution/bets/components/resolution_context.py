from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from campaigns.access import ViewContext, require_found
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.visibility import Viewer
from resolution.choices import ResolutionState
from resolution.data.balance import BalanceData, BalanceEntry
from resolution.data.resolutions import ResolutionData
from resolution.data.rolls import VisibleRoll
from resolution.selectors.balance import get_visible_balance, list_visible_participants
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.rolls import Phase, find_visible_roll, get_phase
from rulesets import engine
from rulesets.selectors.table_rules import TableRulesData, get_table_rules
from sheets.character_data import CharacterData
from sheets.selectors.characters import can_control, list_own_characters


@dataclass
class ResolutionContext(ViewContext):
    """A `ViewContext` for one resolution, from which the board's components are built."""

    resolution: ResolutionData = field(kw_only=True)

    @cached_property
    def rules(self) -> TableRulesData:
        return get_table_rules(self.snapshot)

    @cached_property
    def balance_data(self) -> BalanceData:
        return get_visible_balance(self, self.resolution)

    @cached_property
    def participants(self) -> list[BalanceEntry]:
        """The entries without their Bets. Unlike `balance_data`, a Bet does not invalidate them."""
        return list_visible_participants(self, self.resolution)

    @cached_property
    def roll(self) -> VisibleRoll | None:
        return None if self.phase == Phase.BETS else find_visible_roll(self, self.resolution)

    @cached_property
    def roll_view(self) -> engine.RollView | None:
        return self.roll.view if self.roll else None

    @property
    def required_roll(self) -> VisibleRoll:
        """`roll`, for components built after the throw. Raises `Http404` before the throw."""
        return require_found(self.roll)

    @property
    def required_roll_view(self) -> engine.RollView:
        return require_found(self.roll_view)

    @cached_property
    def phase(self) -> Phase:
        return get_phase(self.snapshot, self.resolution)

    @property
    def is_settled(self) -> bool:
        return self.resolution.state == ResolutionState.SETTLED

    @cached_property
    def controlled_characters(self) -> tuple[CharacterData, ...]:
        return _list_controlled_characters(self.snapshot, self.viewer)

    def can_control_contribution(self, contribution_uid: str) -> bool:
        return contribution_uid in self._controlled_contribution_uids

    @cached_property
    def _controlled_contribution_uids(self) -> frozenset[str]:
        return self.get_cached(_get_controlled_contribution_uids)

    def get_cached[T](self, builder: Callable[[ResolutionContext], T]) -> T:
        """Return `builder`'s result, cached for this viewer. It receives no page parameters."""
        result: T = _call_builder(self.snapshot, self.viewer, self.resolution.uid, builder)
        return result

    def can_correct_dice(self, contribution: engine.ContributionView) -> bool:
        """A player can correct their typed dice until the reveal, and a GM until settlement."""
        if not contribution.typed or contribution.stated or self.is_settled:
            return False
        if contribution.revealed:
            return self.viewer.is_gm
        return self.can_control_contribution(contribution.key)

    @property
    def has_correctable_dice(self) -> bool:
        return any(map(self.can_correct_dice, self.required_roll_view.contributions))


@cache_by_revision
def _list_controlled_characters(snapshot: Snapshot, viewer: Viewer) -> tuple[CharacterData, ...]:
    return tuple(list_own_characters(ViewContext(snapshot, viewer)))


@cache_by_revision
def _call_builder(
    snapshot: Snapshot,
    viewer: Viewer,
    resolution_uid: str,
    builder: Callable[[ResolutionContext], Any],
) -> Any:
    resolution = get_resolution(ViewContext(snapshot, viewer), resolution_uid)
    return builder(ResolutionContext(snapshot, viewer, resolution=resolution))


def _get_controlled_contribution_uids(context: ResolutionContext) -> frozenset[str]:
    return frozenset(
        entry.contribution.uid
        for entry in context.participants
        if context.viewer.is_gm or can_control(context, entry.contribution.character)
    )
