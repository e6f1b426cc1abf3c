"""The balance footer in the verdict phase: result forms, narration and consequences."""

from dataclasses import dataclass

from campaigns.access import require_found
from campaigns.components.base import Component
from campaigns.vocabulary import Vocabulary
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.choices import ResultForm
from resolution.data.consequences import ConsequenceData
from resolution.data.rolls import Narration
from resolution.selectors.consequences import (
    SuggestedConsequence,
    list_suggested_consequences,
    list_visible_consequences,
)
from resolution.selectors.result_forms import get_result_forms, list_allowed_result_forms
from resolution.selectors.rolls import list_unvoided_narrations
from rulesets import engine
from sheets.selectors.characters import can_control, list_visible_characters


@dataclass(frozen=True)
class VerdictPanel(Component):
    template = "resolution/consequences/verdict.html#verdict"
    verdict: engine.Verdict
    outcome: str
    vocabulary: Vocabulary


@dataclass(frozen=True)
class PromptPanel(Component):
    template = "resolution/consequences/verdict.html#prompts"
    prompts: tuple[engine.InterpretationPrompt, ...]


@dataclass(frozen=True)
class EscalationPanel(Component):
    template = "resolution/consequences/verdict.html#escalation"
    resolution: str
    roll: str
    outcomes: tuple[str, str]


@dataclass(frozen=True)
class ResultFormChoice:
    field: str
    outcome: str
    selected: ResultForm
    allowed: tuple[ResultForm, ...]


@dataclass(frozen=True)
class ResultFormPanel(Component):
    template = "resolution/consequences/verdict.html#result_forms"
    resolution: str
    sides: tuple[ResultFormChoice, ...]
    editable: bool
    vocabulary: Vocabulary


@dataclass(frozen=True)
class NarrationPanel(Component):
    template = "resolution/consequences/verdict.html#narration"
    resolution: str
    can_play: bool
    narrations: tuple[Narration, ...]


@dataclass(frozen=True)
class ConsequencePanel(Component):
    template = "resolution/consequences/verdict.html#consequences"
    consequences: tuple[ConsequenceData, ...]
    is_gm: bool


@dataclass(frozen=True)
class ConsequenceControls(Component):
    template = "resolution/consequences/verdict.html#consequence_controls"
    resolution: str
    suggestions: tuple[SuggestedConsequence, ...]
    sheets: tuple[tuple[str, str], ...]
    is_gm: bool
    has_scene: bool


@dataclass(frozen=True)
class SettlementControls(Component):
    template = "resolution/consequences/verdict.html#settlement"
    resolution: str
    scene: str
    roll: str
    is_gm: bool
    tie: bool
    may_escalate: bool
    can_correct: bool


def build_verdict_panel(context: ResolutionContext) -> VerdictPanel:
    verdict = require_found(context.required_roll_view.verdict)
    outcomes = context.resolution.frame.outcomes
    winning_outcome = "" if verdict.winner is None else outcomes[verdict.winner]
    return VerdictPanel(
        f"verdict-{context.required_roll.uid}", verdict, winning_outcome, context.rules.vocabulary
    )


def build_verdict_footer(context: ResolutionContext) -> list[Component | None]:
    resolution = context.resolution
    verdict = require_found(context.required_roll_view.verdict)
    roll_uid = context.required_roll.uid
    outcomes = resolution.frame.outcomes
    can_settle = context.viewer.is_gm
    escalation = EscalationPanel("escalation", resolution.uid, roll_uid, outcomes)
    narrations = list_unvoided_narrations(context, resolution)
    consequences = list_visible_consequences(context, resolution)
    prompts = engine.list_interpretation_prompts(context.required_roll_view)
    result_forms = ResultFormPanel(
        f"forms-{roll_uid}",
        resolution.uid,
        _build_result_form_choices(context, verdict),
        can_settle,
        context.rules.vocabulary,
    )
    return [
        build_verdict_panel(context),
        PromptPanel(f"prism-prompts-{roll_uid}", prompts) if prompts else None,
        escalation if can_settle and verdict.may_escalate else None,
        None if verdict.standalone else result_forms,
        NarrationPanel("telling", resolution.uid, context.viewer.can_play, narrations),
        ConsequencePanel("written", consequences, context.viewer.is_gm) if consequences else None,
    ]


def build_verdict_actions(context: ResolutionContext) -> list[Component | None]:
    verdict = require_found(context.required_roll_view.verdict)
    settlement_controls = SettlementControls(
        "settling",
        resolution=context.resolution.uid,
        scene=context.resolution.scene_uid,
        roll=context.required_roll.uid,
        is_gm=context.viewer.is_gm,
        tie=verdict.winner is None,
        may_escalate=verdict.may_escalate,
        can_correct=context.has_correctable_dice,
    )
    return [_build_consequence_controls(context), settlement_controls]


def _build_result_form_choices(
    context: ResolutionContext, verdict: engine.Verdict
) -> tuple[ResultFormChoice, ...]:
    selected_forms = get_result_forms(context.resolution, verdict)
    return tuple(
        ResultFormChoice(
            field,
            context.resolution.frame.outcomes[side],
            ResultForm(selected_forms[side]),
            list_allowed_result_forms(verdict, side),
        )
        for side, field in zip(engine.SIDES, ("left_form", "right_form"), strict=True)
    )


def _build_consequence_controls(context: ResolutionContext) -> ConsequenceControls:
    resolution = context.resolution
    participant_uids = [entry.contribution.character for entry in context.balance_data.entries]
    characters_by_uid = {character.uid: character for character in list_visible_characters(context)}
    controlled_participants = [
        characters_by_uid[uid]
        for uid in participant_uids
        if uid in characters_by_uid and can_control(context, uid)
    ]
    writable_characters = (*controlled_participants, *context.controlled_characters)
    names_by_uid = {character.uid: character.name for character in writable_characters}
    return ConsequenceControls(
        "writing",
        resolution=resolution.uid,
        suggestions=list_suggested_consequences(context, resolution),
        sheets=tuple(names_by_uid.items()),
        is_gm=context.viewer.is_gm,
        has_scene=bool(resolution.scene),
    )
