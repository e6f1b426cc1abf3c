"""Prompts for the next scene: one open Force, Pressure and Promise, each with a question."""

from dataclasses import dataclass
from random import Random

from django.utils.translation import gettext_lazy as _

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from resolution.selectors.open_threads import THREAD_FIELDS, OpenThread, list_open_threads

_LABELS = {"forces": _("A Force"), "pressures": _("A Pressure"), "promises": _("A Promise")}
_QUESTIONS = {
    "forces": (
        _("It makes its move. Who is in its way?"),
        _("It offers a bargain. What does it ask in return?"),
        _("It has learned something. What does it do with that?"),
    ),
    "pressures": (
        _("It gets worse. Who pays first?"),
        _("Time runs out. What must be decided now?"),
        _("It reaches a place that seemed safe. Where?"),
    ),
    "promises": (
        _("It comes due. Who arrives to collect?"),
        _("It is kept, but not as expected. What is different?"),
        _("A sign of it appears. Who notices?"),
    ),
}
_MAX_DRAW_DIGIT_COUNT = 6


@dataclass(frozen=True)
class ScenePrompt:
    thread: OpenThread
    question_index: int

    @property
    def label(self) -> str:
        return str(_LABELS[self.thread.kind])

    @property
    def question(self) -> str:
        return str(_QUESTIONS[self.thread.kind][self.question_index])


@dataclass(frozen=True)
class ScenePromptDialog(Component):
    template = "resolution/scenes/prompts.html"
    prompts: tuple[ScenePrompt, ...]
    next_draw: int


@register_dialog("scene_prompts")
def build_scene_prompt_dialog(context: ViewContext) -> ScenePromptDialog:
    """The parameter `draw` selects the prompts, because an open dialog is rebuilt."""
    threads = list_open_threads(context)
    draw_param = context.get_param("draw")[:_MAX_DRAW_DIGIT_COUNT]
    draw = int(draw_param) if draw_param.isdecimal() else 0
    prompts = []
    for kind in THREAD_FIELDS:
        if candidates := [thread for thread in threads if thread.kind == kind]:
            generator = Random(f"{kind} {threads[0].scene_uid}")
            generator.shuffle(candidates)
            # Each pass over the candidates gives each of them another question.
            pass_count, index = divmod(draw, len(candidates))
            question_count = len(_QUESTIONS[kind])
            question_index = (
                generator.randrange(question_count) + pass_count + index
            ) % question_count
            prompts.append(ScenePrompt(candidates[index], question_index))
    return ScenePromptDialog("scene-prompts", tuple(prompts), draw + 1)
