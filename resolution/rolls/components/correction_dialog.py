"""The dialog that corrects dice thrown at home."""

from dataclasses import dataclass

from django.http import Http404

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from resolution.bets.components.dialogs import build_resolution_context
from resolution.data.rolls import VisibleRoll
from rulesets import engine


@dataclass(frozen=True)
class TypedDiceFields:
    contribution: engine.ContributionView
    # Both are empty if the viewer cannot view the dice.
    faces: str
    rerolls: str
    version_token: str


@dataclass(frozen=True)
class DiceCorrectionDialog(Component):
    template = "resolution/rolls/correction.html"
    resolution: str
    roll: str
    forms: tuple[TypedDiceFields, ...]


@register_dialog("dice-correction")
def build_dice_correction_dialog(context: ViewContext) -> DiceCorrectionDialog:
    resolution_context = build_resolution_context(context)
    roll = resolution_context.required_roll
    forms = tuple(
        _build_typed_dice_fields(roll, contribution)
        for contribution in roll.view.contributions
        if resolution_context.can_correct_dice(contribution)
    )
    if not forms:
        raise Http404
    return DiceCorrectionDialog(
        "dice-correction", resolution_context.resolution.uid, roll.uid, forms
    )


def _build_typed_dice_fields(
    roll: VisibleRoll, contribution: engine.ContributionView
) -> TypedDiceFields:
    faces = rerolls = ""
    if throws := engine.list_typed_throws(roll.view.steps, contribution.key):
        faces = " ".join(map(str, throws[-1].faces))
        rerolls = " ".join(str(reroll.face) for reroll in throws[-1].rerolls)
    return TypedDiceFields(contribution, faces, rerolls, roll.compute_dice_token(contribution.key))
