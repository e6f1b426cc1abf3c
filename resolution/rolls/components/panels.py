"""The components of a roll: revealed dice, each contribution's prompts, and the GM's controls."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.http import urlencode

from campaigns.components.base import Component
from resolution.bets.components.resolution_context import ResolutionContext
from resolution.data.rolls import EarlierRoll
from resolution.selectors.rolls import (
    list_earlier_rolls,
    list_unrevealed_contributions,
)
from rulesets import engine
from rulesets.presentation.dice_layout import DieAction


@dataclass(frozen=True)
class DicePanel(Component):
    template = "resolution/rolls/rolling.html#dice"
    contribution: engine.ContributionView
    die_actions: tuple[DieAction, ...]
    # The command that reveals the dice; empty unless the viewer is a GM and they are unrevealed.
    reveal_command: str
    # The resolution's uid if the viewer is a player who can correct the dice, otherwise empty.
    correctable_resolution: str


@dataclass(frozen=True)
class PromptPanel(Component):
    template = "resolution/rolls/rolling.html#prompt"
    prompt: engine.Prompt
    name: str
    side: int
    # True beside the board's actions, where the prompt must name its contribution.
    is_own: bool
    # URL-encoded fields sent with every answer; empty if the viewer cannot answer.
    answer_query: str
    # The dice that a player who enters physical dice can select as the rerolled one.
    reroll_choices: tuple[engine.DieView, ...]
    # Differs for each reroll, so that a morph replaces the select and drops its selection.
    reroll_select_id: str
    must_pick_die: bool
    illuminates: bool


@dataclass(frozen=True)
class RevealControls(Component):
    template = "resolution/rolls/rolling.html#reveal_controls"
    resolution: str
    scene: str
    roll: str
    is_gm: bool
    next_contribution: engine.ContributionView | None
    has_multiple_unrevealed: bool
    has_pending_choices: bool
    can_correct: bool


@dataclass(frozen=True)
class EarlierRollList(Component):
    template = "resolution/rolls/rolling.html#earlier_rolls"
    rolls: tuple[EarlierRoll, ...]
    outcomes: tuple[str, str]


def build_roll_actions(context: ResolutionContext) -> list[Component | None]:
    unrevealed_contributions = list_unrevealed_contributions(context.required_roll_view)
    controls = RevealControls(
        "reveals",
        resolution=context.resolution.uid,
        scene=context.resolution.scene_uid,
        roll=context.required_roll.uid,
        is_gm=context.viewer.is_gm,
        next_contribution=unrevealed_contributions[0] if unrevealed_contributions else None,
        has_multiple_unrevealed=len(unrevealed_contributions) > 1,
        has_pending_choices=any(
            prompt.kind in ("effect", "pattern") for prompt in context.required_roll_view.prompts
        ),
        can_correct=context.has_correctable_dice,
    )
    return [controls]


def build_dice_components(
    context: ResolutionContext, contribution: engine.ContributionView
) -> Iterator[Component]:
    die_ids = {die.id for die in contribution.dice}
    die_actions = tuple(
        die_action for die_action in _build_die_actions(context) if die_action.die in die_ids
    )
    reveal_command = ""
    if context.viewer.is_gm and not contribution.revealed:
        reveal_params = _build_contribution_params(context, contribution.key)
        reveal_command = f"roll.reveal?{urlencode(reveal_params)}"
    correctable_resolution = ""
    # A GM opens the dialog from the roll's menu.
    if not context.viewer.is_gm and context.can_correct_dice(contribution):
        correctable_resolution = context.resolution.uid
    yield DicePanel(
        f"thrown-{contribution.key}",
        contribution,
        die_actions,
        reveal_command,
        correctable_resolution,
    )
    yield from (panel for panel in _build_prompt_panels(context, contribution) if not panel.is_own)


def build_own_prompts(context: ResolutionContext) -> list[PromptPanel]:
    """Build the prompts that wait for the viewer. The others are shown under their dice."""
    contributions = context.roll_view.contributions if context.roll_view else ()
    return [
        panel
        for contribution in contributions
        for panel in _build_prompt_panels(context, contribution)
        if panel.is_own
    ]


def build_earlier_roll_list(context: ResolutionContext) -> EarlierRollList | None:
    earlier_rolls = list_earlier_rolls(context, context.resolution)
    if not earlier_rolls:
        return None
    return EarlierRollList("earlier-rolls", earlier_rolls, context.resolution.frame.outcomes)


def _build_prompt_panels(
    context: ResolutionContext, contribution: engine.ContributionView
) -> Iterator[PromptPanel]:
    prompts = (
        prompt for prompt in context.required_roll_view.prompts if prompt.key == contribution.key
    )
    for index, prompt in enumerate(prompts):
        yield _build_prompt_panel(context, contribution, prompt, f"ask-{contribution.key}-{index}")


def _is_own_prompt(context: ResolutionContext, prompt: engine.Prompt) -> bool:
    """A GM can answer a player's prompt too, but only in that player's stead."""
    if prompt.kind == "successes":
        return context.viewer.is_gm
    contribution = context.balance_data.get_entry(prompt.key).contribution
    if not context.viewer.is_gm:
        return context.can_control_contribution(prompt.key)
    own_uids = {character.uid for character in context.controlled_characters}
    return contribution.obstacle or contribution.character in own_uids


def _build_prompt_panel(
    context: ResolutionContext,
    contribution: engine.ContributionView,
    prompt: engine.Prompt,
    component_id: str,
) -> PromptPanel:
    if prompt.kind == "successes":
        can_answer = context.viewer.is_gm
    else:
        can_answer = context.can_control_contribution(prompt.key)
    candidate_die_ids = prompt.dice if isinstance(prompt, engine.DicePrompt) else ()
    dice_by_face = {die.face: die for die in contribution.dice if die.id in candidate_die_ids}
    return PromptPanel(
        component_id,
        prompt=prompt,
        name=contribution.name,
        side=contribution.side,
        is_own=_is_own_prompt(context, prompt),
        answer_query=urlencode(_build_answer_params(context, prompt)) if can_answer else "",
        reroll_choices=tuple(dice_by_face.values()) if len(dice_by_face) > 1 else (),
        reroll_select_id=f"{component_id}-{context.required_roll.compute_prompt_token(prompt)}"
        if dice_by_face
        else "",
        must_pick_die=prompt.kind == "effect" and prompt != _find_active_effect_prompt(context),
        illuminates=contribution.reading.may_illuminate,
    )


def _list_controlled_effect_prompts(context: ResolutionContext) -> list[engine.EffectPrompt]:
    prompts = context.required_roll_view.prompts
    return [
        prompt
        for prompt in prompts
        if isinstance(prompt, engine.EffectPrompt) and context.can_control_contribution(prompt.key)
    ]


def _find_active_effect_prompt(context: ResolutionContext) -> engine.EffectPrompt | None:
    """Find the prompt whose targets are highlighted: that of the selected die, or the only one."""
    prompts = _list_controlled_effect_prompts(context)
    for prompt in prompts:
        if context.get_param("die") in prompt.dice:
            return prompt
    return prompts[0] if len(prompts) == 1 else None


def _build_die_actions(context: ResolutionContext) -> list[DieAction]:
    selected_die_id = context.get_param("die")
    die_actions = {}
    for prompt in _list_controlled_effect_prompts(context):
        for die_id in prompt.dice:
            is_selected = die_id == selected_die_id
            toggle_query = urlencode({"die": "" if is_selected else die_id})
            attributes = (("data-view", toggle_query), ("aria-pressed", str(is_selected).lower()))
            die_actions[die_id] = DieAction(die_id, attributes)
    active_prompt = _find_active_effect_prompt(context)
    if not active_prompt:
        return list(die_actions.values())
    answer_params = _build_answer_params(context, active_prompt)
    played_die_id = selected_die_id if selected_die_id in active_prompt.dice else ""
    for target in active_prompt.targets:
        query = urlencode(answer_params | {"target": target, "die": played_die_id})
        die_actions[target] = DieAction(target, (("data-do", f"roll.play?{query}"),))
    return list(die_actions.values())


def _build_contribution_params(context: ResolutionContext, contribution_uid: str) -> dict[str, str]:
    return {
        "resolution": context.resolution.uid,
        "roll": context.required_roll.uid,
        "contribution": contribution_uid,
    }


def _build_answer_params(context: ResolutionContext, prompt: engine.Prompt) -> dict[str, str]:
    version_token = context.required_roll.compute_prompt_token(prompt)
    return _build_contribution_params(context, prompt.key) | {"seen": version_token}
