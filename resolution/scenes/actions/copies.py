"""Copies a scene without its play history, and with revealed content hidden again."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.commands import GM, CommandResult, register_command
from campaigns.models import CampaignScopedModel, Event, generate_uid
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS
from resolution.choices import ResolutionState, SceneState
from resolution.models import Resolution, Scene
from resolution.scenes.actions.scenes import compute_next_scene_position
from resolution.scenes.forms import MAX_TITLE_LENGTH, SceneForm


@register_command("scene.copy", SceneForm, by=GM)
def copy_scene(context: CommandContext, scene: str) -> CommandResult:
    original = context.require_row(Scene, scene)
    clone = _clone_row(
        original,
        title=_format_copy_title(original.title),
        former_titles=[],
        state=SceneState.PREPARED,
        audience=GMS,
        position=compute_next_scene_position(context),
        created_at=timezone.now(),
        opened_at=None,
        session=None,
        archived=False,
    )
    _copy_scene_contents(original, clone, _get_revealed_truth_uids(context, scene))
    notice = _("“%(scene)s” is among the prepared scenes.") % {"scene": clone.title}
    return CommandResult(uid=clone.uid, notice=notice, undo=("scene.archive", {"scene": clone.uid}))


def _format_copy_title(title: str) -> str:
    pattern = _("%(title)s (copy)")
    max_length = MAX_TITLE_LENGTH - len(pattern % {"title": ""})
    return pattern % {"title": title[:max_length]}


def _get_revealed_truth_uids(context: CommandContext, scene_uid: str) -> set[str]:
    reveal_events = context.get_queryset(Event).filter(scene=scene_uid, kind="scene_truth.revealed")
    return {params["subject"] for params in reveal_events.values_list("params", flat=True)}


def _copy_scene_contents(original: Scene, clone: Scene, revealed_truth_uids: set[str]) -> None:
    truth_uid_map = {}
    for truth in original.truths.order_by("pk"):
        audience = GMS if truth.uid in revealed_truth_uids else truth.audience
        # Opening a resolution reads them to detect a prepared Bet with an outdated wording.
        former_wordings = [[wording, GMS] for wording, _audience in truth.former_wordings]
        truth_clone = _clone_row(
            truth, scene=clone, resolution="", audience=audience, former_wordings=former_wordings
        )
        truth_uid_map[truth.uid] = truth_clone.uid
    for handout in original.handouts.order_by("pk"):
        _clone_row(handout, scene=clone, audience=GMS)
    for member in original.cast.order_by("pk"):
        _clone_row(member, scene=clone, audience=GMS, showed_sheet=False)
    for resolution in original.resolutions.filter(state=ResolutionState.PREPARED).order_by("pk"):
        _copy_resolution(resolution, clone, truth_uid_map)


def _copy_resolution(original: Resolution, scene: Scene, truth_uid_map: Mapping[str, str]) -> None:
    clone = _clone_row(original, scene=scene, session=None, created_at=timezone.now())
    contribution_clones = {
        contribution.pk: _clone_row(contribution, resolution=clone)
        for contribution in original.contributions.order_by("pk")
    }
    for bet in original.bets.order_by("pk"):
        truth_uid = truth_uid_map.get(bet.truth, bet.truth)
        contribution = contribution_clones[bet.contribution_id]
        _clone_row(bet, resolution=clone, contribution=contribution, truth=truth_uid)


def _clone_row[R: CampaignScopedModel](row: R, **changes: Any) -> R:
    clone = copy(row)
    for name, value in {"pk": None, "uid": generate_uid(), **changes}.items():
        setattr(clone, name, value)
    clone.save(force_insert=True)
    return clone
