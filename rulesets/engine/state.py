"""The state of a roll, rebuilt by replaying its steps without validating them again."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rulesets.engine import effects
from rulesets.engine import steps as roll_steps
from rulesets.engine.balance import Balance, Contribution
from rulesets.engine.errors import RulesError
from rulesets.engine.hand import Hand, PendingThrow
from rulesets.engine.reading import build_prism
from rulesets.engine.scoring import Count
from rulesets.engine.verdict import LEFT, RIGHT, SIDES, Side, Verdict


@dataclass(eq=False)
class ContributionState:
    """The mutable state of one contribution in a roll."""

    contribution: Contribution
    side: Side
    hand: Hand
    is_thrown: bool = False
    is_revealed: bool = False
    has_declined: bool = False
    first_count: Count | None = None
    count: Count | None = None
    manual_step: roll_steps.Stated | None = None
    # Whether each pattern was played as Wyrm.
    patterns: dict[str, bool] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return self.contribution.key

    @property
    def successes(self) -> int | None:
        result = self.manual_step or self.count
        return result.successes if result else None

    def format_die_id(self, die_index: int) -> str:
        return f"{self.key}-{die_index}"


class RollState:
    def __init__(self, balance: Balance, steps: Iterable[roll_steps.Step] = ()) -> None:
        self.balance = balance
        self.steps = list(steps)
        self._replay_effective_steps()

    def _replay_effective_steps(self) -> None:
        self.contribution_states = {
            contribution.key: ContributionState(
                contribution, side, Hand(build_prism(contribution.reading))
            )
            for side in SIDES
            for contribution in self.balance.sides[side]
        }
        self.verdict: Verdict | None = None
        self.is_voided = False
        for step in roll_steps.list_effective_steps(self.steps):
            self._apply_step(step)

    def require_contribution(self, key: str) -> ContributionState:
        if key not in self.contribution_states:
            raise RulesError("unknown_contribution")
        return self.contribution_states[key]

    def get_hand_owner(self, hand: Hand) -> ContributionState:
        return next(state for state in self.contribution_states.values() if state.hand is hand)

    def list_active_contributions(self) -> list[ContributionState]:
        return [state for state in self.contribution_states.values() if not state.manual_step]

    def get_hands(self, side: int) -> effects.Hands:
        """Return the active hands of `side`, then the opposing hands."""
        own = [state.hand for state in self.list_active_contributions() if state.side == side]
        return own, [state.hand for state in self.list_active_contributions() if state.side != side]

    @property
    def is_finished(self) -> bool:
        return self.is_voided or self.verdict is not None

    @property
    def is_fully_read(self) -> bool:
        return all(state.successes is not None for state in self.contribution_states.values())

    def sum_successes(self, side: Side) -> int:
        return sum(
            state.successes or 0
            for state in self.contribution_states.values()
            if state.side == side
        )

    def compute_verdict(self) -> Verdict:
        return self.balance.compute_verdict(self.sum_successes(LEFT), self.sum_successes(RIGHT))

    def append_step(self, step: roll_steps.Step) -> None:
        """A `Corrected` step replaces every `ContributionState` with a new instance."""
        self.steps.append(step)
        self._apply_step(step)

    def _apply_step(self, step: roll_steps.Step) -> None:
        match step:
            case roll_steps.Corrected():
                self._replay_effective_steps()
            case roll_steps.Judged():
                self.verdict = step.verdict
            case roll_steps.Voided():
                self.verdict = None
                self.is_voided = True
            case _:
                self._apply_contribution_step(self.contribution_states[step.key], step)

    def _apply_contribution_step(
        self, state: ContributionState, step: roll_steps.ContributionStep
    ) -> None:
        match step:
            case roll_steps.Thrown():
                state.hand = Hand(state.hand.prism, step.faces)
                state.is_thrown = True
            case roll_steps.Rerolled():
                state.hand.apply_throw(PendingThrow(step.die, step.by), step.face)
            case roll_steps.Added():
                state.hand.apply_throw(PendingThrow(None, step.by), step.face)
            case roll_steps.OnesKept():
                state.hand.pending_rethrows.clear()
            case roll_steps.Revealed():
                state.is_revealed = True
            case roll_steps.Read():
                state.first_count = state.first_count or step.count
                state.count = step.count
            case roll_steps.Struck():
                target = effects.Target(self.contribution_states[step.on].hand, step.die)
                effects.apply_strike(state.hand, step.used, target, step.absorbed)
            case roll_steps.Declined():
                state.has_declined = True
            case roll_steps.PatternPlayed():
                state.patterns[step.pattern] = step.wyrm
                state.hand.renounce_patterns([] if step.wyrm else [step.pattern])
            case roll_steps.Stated():
                state.manual_step = step
