"""The balance, its contributions and their Bets, as immutable values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from campaigns.access import require_found
from campaigns.commands import compute_version_token
from campaigns.value_types import Quote, StoredQuote
from campaigns.visibility.quotes import is_mask, parse_column_quote
from rulesets import engine
from rulesets.selectors.table_rules import TableRulesData

# The keys of a contribution's `override` that only a GM sets, and that an obstacle keeps.
READING_FIELDS = ("prism", "mode", "scale", "moon", "illuminated")


class ContributionData(NamedTuple):
    pk: int
    uid: str
    side: engine.Side
    obstacle: bool
    character: str
    name: str
    intention: str
    override: Mapping[str, Any]
    unnamed_dice: int
    fate_dice: int
    source: engine.DiceSource
    quotes: list[StoredQuote]

    @property
    def name_quote(self) -> Quote:
        return parse_column_quote(self.name, self.quotes)


class BetData(NamedTuple):
    uid: str
    contribution_id: int
    seat_id: int
    wording: str
    character: str
    truth: str
    sheet: str
    round: int
    determination: bool
    set_aside: bool
    embodied: bool
    mattered: bool
    wording_quote: Quote


@dataclass(frozen=True)
class Viewpoint:
    name: str
    # The requested reading; the rules engine derives the effective one.
    reading: engine.Reading
    name_quote: Quote
    # What the sheet gives, or the scene for an obstacle without one. None unless `reading` differs.
    usual_reading: engine.Reading | None = None


@dataclass(frozen=True)
class BalanceEntry:
    """One contribution in the balance."""

    contribution: ContributionData
    viewpoint: Viewpoint
    bets: tuple[BetData, ...]

    @cached_property
    def retained_bet_count(self) -> int:
        """Number of Bets not set aside, plus unnamed dice; 0 in the Still Center."""
        reading = self.viewpoint.reading
        if reading.still_center and engine.resolve_reading(reading).still_center:
            return 0
        return sum(not bet.set_aside for bet in self.bets) + self.contribution.unnamed_dice

    def get_source(self, table_rules: TableRulesData) -> engine.DiceSource:
        """Return the dice source, replacing "typed" with "server" if `real_dice` is disabled."""
        source = self.contribution.source
        return "server" if source == "typed" and not table_rules.real_dice else source


@dataclass(frozen=True)
class BalanceData:
    sides: tuple[tuple[BalanceEntry, ...], tuple[BalanceEntry, ...]]
    # By contribution uid: the number of dice to throw, and the effective reading.
    dice_counts: dict[str, int]
    readings: dict[str, engine.Reading]
    embodied: tuple[bool, bool]

    @property
    def entries(self) -> tuple[BalanceEntry, ...]:
        return self.sides[0] + self.sides[1]

    @property
    def character_uids(self) -> set[str]:
        """The `character` of each contribution, which is empty for an obstacle without a sheet."""
        return {entry.contribution.character for entry in self.entries}

    @cached_property
    def duplicate_bet_uids(self) -> set[str]:
        """Uids of the Bets whose truth or wording is bet more than once."""
        bets = (bet for entry in self.entries for bet in entry.bets)
        retained_bets = (bet for bet in bets if not bet.set_aside and not bet.determination)
        keys_by_bet_uid = {
            bet.uid: {bet.wording.casefold(), bet.truth} - {""}
            for bet in retained_bets
            if not is_mask(bet.wording)
        }
        key_counts = Counter(chain.from_iterable(keys_by_bet_uid.values()))
        return {
            uid for uid, keys in keys_by_bet_uid.items() if any(key_counts[key] > 1 for key in keys)
        }

    def get_entry(self, contribution_uid: str) -> BalanceEntry:
        """Raise `Http404` if `contribution_uid` is not in the balance."""
        matches = (entry for entry in self.entries if entry.contribution.uid == contribution_uid)
        return require_found(next(matches, None))

    def get_entry_and_bet(self, bet_uid: str) -> tuple[BalanceEntry, BetData]:
        """Raise `Http404` if `bet_uid` is not in the balance."""
        matches = (
            (entry, bet) for entry in self.entries for bet in entry.bets if bet.uid == bet_uid
        )
        return require_found(next(matches, None))

    def can_score(self, entry: BalanceEntry) -> bool:
        """Return whether `entry` throws dice, or has its Successes stated by hand."""
        contribution = entry.contribution
        return bool(self.dice_counts[contribution.uid]) or contribution.source == "stated"

    @property
    def standalone_side(self) -> engine.Side | None:
        return engine.find_standalone_side(
            [
                [self.readings[entry.contribution.uid] for entry in side if self.can_score(entry)]
                for side in self.sides
            ]
        )

    def count_dice(self, side: engine.Side) -> int:
        return sum(self.dice_counts[entry.contribution.uid] for entry in self.sides[side])

    def count_retained_bets(self, side: engine.Side) -> int:
        return sum(entry.retained_bet_count for entry in self.sides[side])

    def count_fate_dice(self, side: engine.Side) -> int:
        return sum(entry.contribution.fate_dice for entry in self.sides[side])

    def list_rolled_entries(self, side: engine.Side) -> list[BalanceEntry]:
        return filter_rolled_entries(self.sides[side], self.dice_counts)

    def build_engine_balance(self, table_rules: TableRulesData) -> engine.Balance:
        """Raise `RulesError` if the balance is empty or exceeds the engine's limits."""

        def build_contribution(entry: BalanceEntry) -> engine.Contribution:
            key = entry.contribution.uid
            # A mask is a lazy string, and the engine runs without Django.
            name = str(entry.viewpoint.name)
            source = entry.get_source(table_rules)
            return engine.Contribution(
                key, self.dice_counts[key], entry.viewpoint.reading, name, source
            )

        left, right = (
            tuple(map(build_contribution, self.list_rolled_entries(side))) for side in engine.SIDES
        )
        return engine.Balance(left, right, self.embodied, table_rules.dominance, table_rules.ties)

    def compute_token(self) -> str:
        """Return a version token of everything that the GM reviews before rolling."""
        bets = [
            [(bet.uid, bet.wording, bet.set_aside) for bet in entry.bets] for entry in self.entries
        ]
        sources = [(entry.contribution.side, entry.contribution.source) for entry in self.entries]
        return compute_version_token(bets, sources, self.dice_counts, self.readings, self.embodied)


def filter_rolled_entries(
    entries: Sequence[BalanceEntry], dice_counts: dict[str, int]
) -> list[BalanceEntry]:
    """Drop obstacles without dice, unless stated.

    Characters stay, since a Mirror copies their reading.
    """
    return [
        entry
        for entry in entries
        if dice_counts[entry.contribution.uid]
        or not entry.contribution.obstacle
        or entry.contribution.source == "stated"
    ]
