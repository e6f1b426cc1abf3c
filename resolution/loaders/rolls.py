"""Unfiltered reads of rolls. `RollData.state` contains unrevealed dice."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from campaigns.cache import Snapshot, cache_by_revision
from campaigns.query_cache import select_parsed_rows
from campaigns.value_types import Quote
from campaigns.visibility import Viewer
from campaigns.visibility.quotes import build_quote, parse_quotes
from resolution.data.resolutions import ResolutionData
from resolution.data.rolls import RolledBet, VisibleRoll
from resolution.models import Roll
from rulesets import engine


@dataclass(frozen=True)
class RollData:
    uid: str
    round: int
    state: engine.Roll
    bets: Mapping[str, tuple[RolledBet, ...]]
    typists: Mapping[str, str]
    fate_dice: tuple[int, int]
    gauge_change: int
    # The quoted names and wordings, by the uid of their contribution or Bet.
    quotes: Mapping[str, tuple[Quote, ...]]

    def list_bets(self) -> list[RolledBet]:
        return [bet for bets in self.bets.values() for bet in bets]

    def get_name_quote(self, contribution: engine.ContributionView) -> Quote:
        quotes = self.quotes.get(contribution.key)
        return quotes[0] if quotes else build_quote(contribution.name, "")

    @cached_property
    def public_view(self) -> engine.RollView:
        return engine.build_roll_view(self.state)

    def get_view(self, viewer: Viewer) -> engine.RollView:
        """Include the dice that `viewer` entered, so that the seat can be prompted for rerolls."""
        typed_keys = [key for key, seat_uid in self.typists.items() if seat_uid == viewer.seat_uid]
        if typed_keys and not viewer.impersonator_seat_uid:
            return engine.build_roll_view(self.state, typed_keys)
        return self.public_view

    def compute_prompt_token(self, prompt: engine.Prompt, viewer: Viewer) -> str:
        return VisibleRoll(self.uid, self.get_view(viewer)).compute_prompt_token(prompt)


@cache_by_revision
def list_rolls(snapshot: Snapshot, resolution_pk: int) -> tuple[RollData, ...]:
    return select_parsed_rows(
        lambda pk: Roll.objects.filter(resolution=pk).order_by("pk"), build_roll_data, resolution_pk
    )


def build_roll_data(row: Roll) -> RollData:
    return RollData(
        uid=row.uid,
        round=row.round,
        state=engine.deserialize_roll(row.state),
        bets={key: tuple(RolledBet(**bet) for bet in bets) for key, bets in row.bets.items()},
        typists=row.typists,
        fate_dice=(row.left_fate, row.right_fate),
        gauge_change=row.gauge_change,
        quotes=_index_quotes(row),
    )


def _index_quotes(row: Roll) -> dict[str, tuple[Quote, ...]]:
    quotes_by_uid: dict[str, tuple[Quote, ...]] = {}
    for quote in parse_quotes(vars(row)):
        *_prefix, group, index, field_name = quote.path.split(".")
        if field_name == "name":
            uid = row.state["balance"][group][int(index)]["key"]
        else:
            uid = row.bets[group][int(index)]["uid"]
        quotes_by_uid[uid] = (*quotes_by_uid.get(uid, ()), quote)
    return quotes_by_uid


def list_unvoided_rolls(snapshot: Snapshot, resolution: ResolutionData) -> list[RollData]:
    return [roll for roll in list_rolls(snapshot, resolution.pk) if not roll.public_view.voided]


def find_current_roll(snapshot: Snapshot, resolution: ResolutionData) -> RollData | None:
    """Return the roll of the current round, or None during the betting phase."""
    unvoided_rolls = list_unvoided_rolls(snapshot, resolution)
    if unvoided_rolls and unvoided_rolls[-1].round == resolution.round:
        return unvoided_rolls[-1]
    return None
