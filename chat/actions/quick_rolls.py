"""Quick roll from two dice counts, stored as a full resolution so that it can be replayed."""

from dataclasses import asdict

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaigns.access import require_found
from campaigns.commands import PLAYERS, CommandResult, register_command
from campaigns.fields import UidField
from campaigns.selectors import find_running_session
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from chat.events import ROLL_QUICK
from resolution.bets.actions.event_logging import create_resolution_event
from resolution.choices import ResolutionState
from resolution.models import Contribution, Resolution
from resolution.rolls.actions.progression import apply_roll_decision, serialize_dice
from resolution.rolls.actions.throwing import create_roll
from resolution.selectors.resolutions import get_resolution
from resolution.selectors.result_forms import get_result_forms
from resolution.selectors.scenes import get_scene
from rulesets import engine


class QuickRollForm(forms.Form):
    scene = UidField(required=False)
    left = forms.IntegerField(min_value=0, max_value=engine.MAX_DICE_COUNT, label=_("Dice for"))
    right = forms.IntegerField(
        min_value=0, max_value=engine.MAX_DICE_COUNT, label=_("Dice against")
    )


@register_command("roll.quick", QuickRollForm, by=PLAYERS, rate="post")
def create_quick_roll(context: CommandContext, scene: str, left: int, right: int) -> CommandResult:
    scene_data = get_scene(context, scene) if scene else None
    session = find_running_session(context.snapshot)
    row = context.create_row(
        Resolution,
        scene_id=scene_data.pk if scene_data else None,
        session_id=session.pk if session else None,
        state=ResolutionState.SETTLED,
        audience=scene_data.audience if scene_data else TABLE,
        settled_at=timezone.now(),
    )
    for side, dice_count in zip(engine.SIDES, (left, right), strict=True):
        context.create_row(
            Contribution,
            resolution=row,
            side=side,
            obstacle=True,
            unnamed_dice=dice_count,
            override={"prism": "standard"},
        )
    resolution = get_resolution(context, row.uid)
    roll = create_roll(context, resolution)
    roll_view = apply_roll_decision(context, resolution, roll, engine.RevealDecision())
    verdict = require_found(roll_view.verdict)
    left_form, right_form = get_result_forms(resolution, verdict)
    context.update_row(Resolution, row.uid, left_form=left_form, right_form=right_form)
    serialized_dice = [
        serialize_dice(contribution, roll.get_name_quote(contribution))
        for contribution in roll_view.contributions
    ]
    create_resolution_event(
        context, resolution, ROLL_QUICK(dice=serialized_dice, **asdict(verdict))
    )
    return CommandResult(uid=row.uid)
