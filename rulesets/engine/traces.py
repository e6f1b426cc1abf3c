"""Traces: the lasting effects of a resolution on a sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rulesets.engine.roll_view import ContributionView, RollView
from rulesets.engine.steps import PatternPlayed, Struck, list_effective_steps
from rulesets.engine.verdict import Verdict

TraceKind = Literal["illumination", "attachment", "bound_spirit", "departing_spirit", "breach"]


@dataclass(frozen=True, slots=True)
class Trace:
    key: str
    kind: TraceKind


def compute_traces(
    rounds: Sequence[RollView], exploit: bool = False, fiasco: bool = False
) -> tuple[Trace, ...]:
    """Return at most one trace of each kind per contribution, over all `rounds` of a resolution.

    `exploit` and `fiasco` indicate which of the two the players chose for a dominated result.
    """
    judged_rounds = [(roll, roll.verdict) for roll in rounds if roll.verdict]
    traces = [trace for roll, _ in judged_rounds for trace in _iter_play_traces(roll)]
    for roll, _ in judged_rounds[:-1]:
        for contribution in roll.contributions:
            if contribution.reading.chaos == "invoked":
                traces.append(Trace(contribution.key, "breach"))
    if judged_rounds:
        final_roll, verdict = judged_rounds[-1]
        for contribution in final_roll.contributions:
            amplified_result = _get_amplified_result(contribution, verdict, exploit, fiasco)
            traces.extend(_iter_result_traces(contribution, verdict, amplified_result))
    return tuple(dict.fromkeys(traces))


def _iter_play_traces(roll: RollView) -> Iterator[Trace]:
    for step in list_effective_steps(roll.steps):
        if isinstance(step, Struck) and roll.get_contribution(step.key).reading.may_illuminate:
            yield Trace(step.key, "illumination")
        if isinstance(step, PatternPlayed) and step.attaches:
            yield Trace(step.key, "attachment")


def _iter_result_traces(
    contribution: ContributionView, verdict: Verdict, amplified_result: str
) -> Iterator[Trace]:
    reading = contribution.reading
    if amplified_result and reading.prism == "animism" and not reading.mirrored:
        is_exploit = amplified_result == "exploit"
        yield Trace(contribution.key, "bound_spirit" if is_exploit else "departing_spirit")
    if _is_breach_opened(contribution, verdict, amplified_result):
        yield Trace(contribution.key, "breach")


def _get_amplified_result(
    contribution: ContributionView, verdict: Verdict, exploit: bool, fiasco: bool
) -> str:
    if not verdict.dominated:
        return ""
    if verdict.winner == contribution.side:
        return "exploit" if exploit else ""
    return "fiasco" if fiasco else ""


def _is_breach_opened(
    contribution: ContributionView, verdict: Verdict, amplified_result: str
) -> bool:
    if verdict.winner is None:
        return False
    if contribution.reading.chaos == "invoked":
        return amplified_result != "exploit"
    return contribution.reading.chaos == "announced" and verdict.winner != contribution.side
