"""Resolution summaries for the chronicle. Dice are read only from the public `RollView`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns.access import ViewContext
from campaigns.array_params import IntegerArray, TextArray, encode_array
from campaigns.query_cache import ValuesQuerySet, compile_query, select_parsed_rows
from campaigns.visibility import PUBLIC
from campaigns.vocabulary import Vocabulary
from resolution.choices import ResolutionState
from resolution.data.resolutions import ResolutionData, ResolutionFrame
from resolution.data.rolls import RolledBet
from resolution.loaders.bets import list_bets
from resolution.loaders.resolutions import build_resolution_data
from resolution.loaders.rolls import RollData, build_roll_data, list_rolls
from resolution.models import Bet, Resolution, Roll
from resolution.selectors.result_forms import get_result_forms
from resolution.selectors.rolls import compute_attempt_number, resolve_rolls
from resolution.templatetags.terms import format_result_form
from rulesets import engine
from rulesets.presentation.display_names import format_reading_label
from rulesets.presentation.outcomes import get_outcome_name
from rulesets.presentation.roll_descriptions import get_contribution_name
from rulesets.selectors.table_rules import get_table_rules
from table.components.sides import format_running_total


@dataclass(frozen=True)
class BetSummary:
    wording: str
    set_aside: bool
    mattered: bool


@dataclass(frozen=True)
class ContributionSummary:
    """One contribution to a roll. `reading` is empty for the default reading."""

    name: str
    reading: str
    bets: tuple[BetSummary, ...]
    public_view: engine.ContributionView


@dataclass(frozen=True)
class SideSummary:
    number: engine.Side
    outcome: str
    total: str
    embodied: bool
    contributions: tuple[ContributionSummary, ...]


@dataclass(frozen=True)
class RollSummary:
    """One roll of a round, possibly voided."""

    uid: str
    round: int
    attempt_number: int
    sides: tuple[SideSummary, ...]
    public_view: engine.RollView


@dataclass(frozen=True)
class ChainLink:
    """A resolution that directly precedes or follows another."""

    uid: str
    focus: str
    is_previous: bool

    @property
    def label(self) -> str:
        return _("Follows on from") if self.is_previous else _("Leads to")

    @property
    def question(self) -> str:
        return self.focus or _("Which outcome will prevail?")


@dataclass(frozen=True)
class ResolutionCard:
    uid: str
    frame: ResolutionFrame
    state: str
    rolls: tuple[RollSummary, ...]
    # The current round's roll, or None if it is voided or not yet thrown.
    current_roll: RollSummary | None
    # The display name of each side's result form; empty until there is a verdict.
    result_forms: tuple[str, ...]
    chain_links: tuple[ChainLink, ...]

    @property
    def is_quick_roll(self) -> bool:
        """Whether the resolution has dice but no Focus, outcomes, Bets or contribution names."""
        contributions = [
            contribution
            for roll in self.rolls
            for side in roll.sides
            for contribution in side.contributions
        ]
        if not contributions or self.frame.focus or any(self.frame.outcomes):
            return False
        return not any(
            contribution.bets or contribution.public_view.name for contribution in contributions
        )

    @property
    def question(self) -> str:
        if self.is_quick_roll:
            return _("A quick roll")
        return self.frame.focus or _("Which outcome will prevail?")

    @property
    def verdict(self) -> engine.Verdict | None:
        return self.current_roll.public_view.verdict if self.current_roll else None

    @property
    def side_results(self) -> list[tuple[SideSummary, str]]:
        sides = self.current_roll.sides if self.current_roll else ()
        if self.current_roll and self.verdict and self.verdict.standalone:
            standalone_side = self.current_roll.public_view.balance.standalone_side
            return [(side, "") for side in sides if side.number == standalone_side]
        return [
            (side, self.result_forms[side.number] if self.result_forms else "") for side in sides
        ]


def build_resolution_cards(
    context: ViewContext, uids: Collection[str]
) -> dict[str, ResolutionCard]:
    """Return the cards that the viewer can view among `uids`, keyed by uid."""
    rows = _query_chained_resolutions(context.snapshot.pk, encode_array(uids))
    chained_resolutions = context.viewer.filter_visible(map(build_resolution_data, rows))
    visible_resolutions = {each.pk: each for each in chained_resolutions if each.uid in uids}
    if context.viewer == PUBLIC:
        # A resolution outside `uids` may be in a session that is not published.
        chained_resolutions = tuple(visible_resolutions.values())
    rolls_by_resolution = defaultdict(list)
    roll_rows = select_parsed_rows(_query_rolls, _parse_roll, encode_array(visible_resolutions))
    rolls = resolve_rolls(context, [roll for _resolution_id, roll in roll_rows])
    for (resolution_id, _stored_roll), roll in zip(roll_rows, rolls, strict=True):
        rolls_by_resolution[resolution_id].append(roll)
    mattered_uids = {uid for (uid,) in _query_mattered_bets(encode_array(visible_resolutions))}
    vocabulary = get_table_rules(context.snapshot).vocabulary
    return {
        resolution.uid: _build_resolution_card(
            resolution,
            rolls_by_resolution[pk],
            mattered_uids,
            vocabulary,
            _list_chain_links(resolution, chained_resolutions),
        )
        for pk, resolution in visible_resolutions.items()
    }


def build_table_card(context: ViewContext, resolution: ResolutionData) -> ResolutionCard:
    """Build one card, without chain links, from cached loaders only."""
    rolls = resolve_rolls(context, list_rolls(context.snapshot, resolution.pk))
    mattered_uids = {bet.uid for bet in list_bets(context.snapshot, resolution.pk) if bet.mattered}
    vocabulary = get_table_rules(context.snapshot).vocabulary
    return _build_resolution_card(resolution, rolls, mattered_uids, vocabulary, chain_links=())


def _list_chain_links(
    resolution: ResolutionData, candidates: Sequence[ResolutionData]
) -> tuple[ChainLink, ...]:
    return tuple(
        ChainLink(other.uid, other.frame.focus, is_previous=other.uid == resolution.previous_uid)
        for other in candidates
        if other.uid == resolution.previous_uid or other.previous_uid == resolution.uid
        if other.state != ResolutionState.DROPPED
    )


@compile_query
def _query_chained_resolutions(campaign_id: int, uids: str) -> QuerySet[Resolution]:
    """Select `uids`, and the resolutions that directly precede or follow them."""
    resolutions = Resolution.objects.filter(campaign=campaign_id)
    requested = resolutions.filter(uid__in=TextArray(uids))
    preceding = resolutions.filter(uid__in=requested.values("previous"))
    following = resolutions.filter(previous__in=TextArray(uids))
    # A union lets each condition use its index.
    pks = requested.values("pk").union(preceding.values("pk"), following.values("pk"))
    return Resolution.objects.filter(pk__in=pks).select_related("scene").order_by("pk")


def _parse_roll(row: Roll) -> tuple[int, RollData]:
    return row.resolution_id, build_roll_data(row)


def _query_rolls(resolution_ids: str) -> QuerySet[Roll]:
    return Roll.objects.filter(resolution__in=IntegerArray(resolution_ids)).order_by("pk")


@compile_query
def _query_mattered_bets(resolution_ids: str) -> ValuesQuerySet:
    bet_rows = Bet.objects.filter(resolution__in=IntegerArray(resolution_ids))
    return bet_rows.filter(mattered=True).values_list("uid")


def _build_resolution_card(
    resolution: ResolutionData,
    stored_rolls: Sequence[RollData],
    mattered_uids: Collection[str],
    vocabulary: Vocabulary,
    chain_links: tuple[ChainLink, ...],
) -> ResolutionCard:
    roll_summaries = tuple(
        _build_roll_summary(
            resolution.frame,
            roll,
            compute_attempt_number(stored_rolls, index),
            mattered_uids,
            vocabulary,
        )
        for index, roll in enumerate(stored_rolls)
    )
    unvoided_rolls = (roll for roll in roll_summaries if not roll.public_view.voided)
    current_roll = next((roll for roll in unvoided_rolls if roll.round == resolution.round), None)
    verdict = current_roll.public_view.verdict if current_roll else None
    form_codes = get_result_forms(resolution, verdict) if verdict else ()
    result_forms = tuple(format_result_form(code, vocabulary) for code in form_codes)
    return ResolutionCard(
        resolution.uid,
        resolution.frame,
        resolution.state,
        roll_summaries,
        current_roll,
        result_forms,
        chain_links,
    )


def _build_roll_summary(
    frame: ResolutionFrame,
    roll: RollData,
    attempt_number: int,
    mattered_uids: Collection[str],
    vocabulary: Vocabulary,
) -> RollSummary:
    if roll.public_view.voided:
        mattered_uids = {bet.uid for bet in roll.list_bets() if bet.mattered}
    bets_by_contribution = {
        key: tuple(_build_bet_summary(bet, bet.uid in mattered_uids) for bet in bets)
        for key, bets in roll.bets.items()
    }
    sides = tuple(
        SideSummary(
            number=number,
            outcome=get_outcome_name(frame.outcomes[number], number),
            total=format_running_total(side),
            embodied=side.embodied,
            contributions=tuple(
                _build_contribution_summaries(side, bets_by_contribution, vocabulary)
            ),
        )
        for number, side in zip(engine.SIDES, roll.public_view.sides, strict=True)
    )
    return RollSummary(roll.uid, roll.round, attempt_number, sides, roll.public_view)


def _build_bet_summary(bet: RolledBet, mattered: bool) -> BetSummary:
    return BetSummary(bet.wording or _("Determination"), bet.set_aside, mattered)


def _build_contribution_summaries(
    side: engine.SideView,
    bets_by_contribution: Mapping[str, tuple[BetSummary, ...]],
    vocabulary: Vocabulary,
) -> Iterator[ContributionSummary]:
    for contribution_view in side.contributions:
        bets = bets_by_contribution.get(contribution_view.key, ())
        if not (bets or contribution_view.dice or contribution_view.stated):
            continue
        reading = ""
        if contribution_view.reading != engine.Reading():
            reading = format_reading_label(contribution_view.reading, vocabulary)
        yield ContributionSummary(
            get_contribution_name(contribution_view),
            reading,
            bets,
            contribution_view,
        )
