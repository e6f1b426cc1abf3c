"""Describes a roll's steps, for replays and text exports, and its open prompts."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rulesets.engine import (
    LEFT,
    ContributionView,
    DicePrompt,
    Prompt,
    RollView,
    Step,
    Verdict,
    steps,
)
from rulesets.presentation import phrases
from rulesets.presentation.display_names import format_pattern_name
from rulesets.presentation.explanations import describe_score, describe_throw, format_manual_note
from rulesets.presentation.outcomes import (
    UNNAMED_OUTCOMES,
    format_outcome_object,
    format_outcome_subject,
)


def describe_roll(roll: RollView, outcomes: Sequence[str] = UNNAMED_OUTCOMES) -> list[str]:
    return [sentence for sentence in iter_step_descriptions(roll, outcomes) if sentence]


def iter_step_descriptions(roll: RollView, outcomes: Sequence[str]) -> Iterator[str]:
    """Yield one string per step. A superseded step is described with the dice of its time."""
    start_index = 0
    for end_index, step in enumerate(roll.steps):
        if isinstance(step, steps.Corrected):
            earlier_roll = roll.rewind_steps(end_index)
            for earlier_step in roll.steps[start_index:end_index]:
                yield describe_step(earlier_step, earlier_roll, outcomes)
            start_index = end_index
    for step in roll.steps[start_index:]:
        yield describe_step(step, roll, outcomes)


def format_roll_label(round_number: int, attempt_number: int) -> str:
    params = {"round": round_number, "attempt": attempt_number}
    if attempt_number > 1:
        return _("Round %(round)s, roll %(attempt)s") % params
    return _("Round %(round)s") % params


def describe_embodied_bets(embodied: Sequence[bool], outcomes: Sequence[str]) -> str:
    """`embodied` has one flag per side. Return "" if neither is set."""
    if not any(embodied):
        return ""
    if all(embodied):
        return _("An Embodied Bet adds one Success to each side.")
    side = embodied.index(True)
    outcome = format_outcome_object(outcomes[side], side)
    return _("An Embodied Bet adds one Success to %(outcome)s.") % {"outcome": outcome}


def describe_step(step: Step, roll: RollView, outcomes: Sequence[str]) -> str:
    """Return a sentence for `step`, or "" if the following step makes it redundant."""
    if isinstance(step, steps.Judged):
        embodied = () if step.verdict.stated else roll.balance.embodied
        bonus = describe_embodied_bets(embodied, outcomes)
        return f"{bonus} {describe_verdict(step.verdict, outcomes)}".lstrip()
    if isinstance(step, steps.Voided):
        return _("The roll is voided.")
    contribution = roll.get_contribution(step.key)
    if not contribution.dice and not isinstance(step, steps.Stated):
        return ""
    sentence = _describe_contribution_step(step, contribution, roll)
    if not sentence:
        return ""
    name = get_contribution_name(contribution)
    return _("%(name)s: %(sentence)s") % {"name": name, "sentence": sentence}


def get_contribution_name(contribution: ContributionView) -> str:
    if contribution.name:
        return contribution.name
    return _("Circumstances") if contribution.side == LEFT else _("The obstacle")


def _describe_contribution_step(
    step: steps.ContributionStep, contribution: ContributionView, roll: RollView
) -> str:
    match step:
        case steps.Thrown():
            faces = " · ".join(map(str, step.faces))
            if step.typed:
                return _("Threw %(faces)s at home, and typed it in.") % {"faces": faces}
            return _("Threw %(faces)s.") % {"faces": faces}
        case steps.Rerolled() | steps.Added():
            return describe_throw(step, contribution)
        case steps.OnesKept():
            return _("Kept the 1s that the Full Moon could reroll.")
        case steps.Delegated():
            return _("Let the site throw the rest.")
        case steps.Corrected():
            return _("The typed dice are corrected.")
        case steps.Read():
            return _describe_read_step(step, contribution)
        case steps.Struck():
            return _describe_struck_step(step, roll.get_contribution(step.on))
        case steps.Declined():
            return _("Left the Illumination unplayed.")
        case steps.PatternPlayed():
            return _describe_pattern_step(step)
        case steps.Stated():
            params = {"successes": phrases.format_successes(step.successes)}
            return f"{_('%(successes)s.') % params} {format_manual_note(step.note)}"
        case steps.Revealed():
            return ""


def _describe_read_step(step: steps.Read, contribution: ContributionView) -> str:
    message = _("%(successes)s.") if step.first else _("Read again, %(successes)s.")
    headline = message % {"successes": phrases.format_successes(step.count.successes)}
    return " ".join([headline, *describe_score(contribution, step.count)])


def _describe_struck_step(step: steps.Struck, target: ContributionView) -> str:
    params = {"used": step.used_faces[0], "face": step.face, "name": get_contribution_name(target)}
    if step.absorbed:
        message = _("A %(used)s took the value of an opposing %(face)s (%(name)s), which vanished.")
        return message % params
    if len(step.used) > 1:
        return _("Two %(used)ss vanished with an opposing %(face)s (%(name)s).") % params
    return _("The %(used)s vanished with an opposing %(face)s (%(name)s).") % params


def _describe_pattern_step(step: steps.PatternPlayed) -> str:
    params = {"pattern": format_pattern_name(step.pattern)}
    if not step.wyrm:
        return _("%(pattern)s, renounced as Utuma.") % params
    if step.attaches:
        return _("%(pattern)s, played as Wyrm: a Success, and an attachment.") % params
    return _("%(pattern)s, played for a Success with no attachment.") % params


def describe_result(outcome: str, side: int, *, dominated: bool) -> str:
    """Return a phrase, without a full stop, for a victory of `side`."""
    message = _("%(outcome)s dominates") if dominated else _("%(outcome)s wins")
    return message % {"outcome": format_outcome_subject(outcome, side)}


def describe_answer(successes: int) -> str:
    """Describe a standalone result."""
    return _("The answer is %(successes)s.") % {"successes": phrases.format_successes(successes)}


def describe_verdict(verdict: Verdict, outcomes: Sequence[str] = UNNAMED_OUTCOMES) -> str:
    winner = verdict.winner
    if verdict.standalone:
        return describe_answer(verdict.answer)
    if winner is None:
        return _add_verdict_basis(verdict, _("Status quo."))
    result = describe_result(outcomes[winner], winner, dominated=verdict.dominated)
    return _add_verdict_basis(verdict, f"{result}.")


def describe_verdict_basis(verdict: Verdict) -> str:
    """Return the score or the manual note, for display beside the name of the winning outcome."""
    return _add_verdict_basis(verdict)


def _add_verdict_basis(verdict: Verdict, *result_sentences: str) -> str:
    if verdict.stated:
        return " ".join([*result_sentences, format_manual_note(verdict.note)])
    left, right = verdict.totals
    score = _("%(left)s against %(right)s.") % {"left": left, "right": right}
    sentences = [score, *result_sentences]
    if left == right and verdict.winner is not None:
        sentences.append(_("At this table, ties go that way."))
    return " ".join(sentences)


def describe_prompt(prompt: Prompt) -> str:
    """Return the instruction for the player who must answer `prompt`."""
    if prompt.kind == "dice":
        return _describe_dice_prompt(prompt)
    if prompt.kind == "pattern":
        message = _("%(pattern)s: play this pattern, or renounce it?")
        return message % {"pattern": format_pattern_name(prompt.pattern)}
    if prompt.kind == "successes":
        return _("State the number of Successes.")
    if prompt.optional:
        return _("A 1 may vanish along with an opposing 6. Pick the 6, or keep both.")
    if prompt.absorbs:
        return _("Pick the opposing die that vanishes and gives its value to the 1.")
    return _("Pick the opposing die that vanishes.")


def _describe_dice_prompt(prompt: DicePrompt) -> str:
    params = {"count": prompt.count, "size": prompt.size, "face": prompt.face, "by": prompt.by_face}
    messages = {
        "first": ngettext(
            "Throw %(count)s D%(size)s and type its face.",
            "Throw %(count)s D%(size)s and type their faces.",
            prompt.count,
        ),
        "again": _("Throw the %(face)s again and type its new face."),
        "reroll": _("The %(by)s gives a reroll. Throw the %(face)s again and type its new face."),
        "add": _("The %(by)s adds a die. Throw one more D%(size)s and type its face."),
    }
    return messages[prompt.reason] % params
