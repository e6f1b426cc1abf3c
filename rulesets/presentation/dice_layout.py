"""Lays out one contribution's dice for `templates/rulesets/presentation/dice.html`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.forms.utils import flatatt
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rulesets.engine import ContributionView, DieView, Group
from rulesets.presentation import phrases
from rulesets.presentation.explanations import list_broken_groups


@dataclass(frozen=True)
class DieAction:
    """Renders the die whose id is `die` as a highlighted button with the HTML `attributes`."""

    die: str
    attributes: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class FaceElement:
    """One rendered face. A rerolled die is rendered as its previous faces, then its current one."""

    classes: str
    numeral: int | str = ""
    label: str = ""
    # The button's HTML attributes, or None if the face is not a button.
    button_attributes: str | None = None


@dataclass(frozen=True)
class GroupElement:
    classes: str
    caption: str
    children: tuple[GroupElement | tuple[FaceElement, ...], ...]


LayoutItem = GroupElement | tuple[FaceElement, ...]


def build_dice_layout(
    contribution: ContributionView, die_actions: Iterable[DieAction] = ()
) -> list[LayoutItem]:
    """Return the ungrouped dice in throw order, then the groups."""
    if not contribution.dice:
        face_down_count = 0 if contribution.stated else contribution.dice_count
        return [(FaceElement("die down"),)] * face_down_count
    count = None if contribution.stated else contribution.count
    scoring = dict(count.scoring if count else ())
    is_summed = bool(count and count.divisor)
    actions_by_die_id = {die_action.die: die_action for die_action in die_actions}
    items: dict[tuple[int, ...], LayoutItem] = {
        (index,): _build_die_faces(
            contribution.size, die, index in scoring, is_summed, actions_by_die_id
        )
        for index, die in enumerate(contribution.dice)
    }
    if count:
        for group in count.groups:
            _wrap_group(items, group, contribution.size, *_get_group_style(group))
        for group in list_broken_groups(contribution):
            if all((die,) in items for die in group.dice):
                _wrap_group(items, group, contribution.size, "ring broken", _("broken"))
    return list(items.values())


def _wrap_group(
    items: dict[tuple[int, ...], LayoutItem], group: Group, size: int, classes: str, caption: str
) -> None:
    # An Ouroboros may share a die with a Stasis, and then contains that whole group.
    overlapping_keys = [dice for dice in items if set(dice) & set(group.dice)]
    children = [items.pop(dice) for dice in overlapping_keys]
    if group.borrowed or (group.kind == "ally_pair" and group.worth):
        children.append((_build_face(size, group.face, "lent"),))
    items[sum(overlapping_keys, ())] = GroupElement(classes, caption, tuple(children))


def _get_group_style(group: Group) -> tuple[str, str]:
    if group.kind == "ally_pair":
        return ("ring", _("Pair")) if group.worth else ("ring renounced", _("Lent"))
    if not group.worth:
        return "ring renounced", _("Utuma")
    names = {"pact": _("Pact"), "set": _("Set"), "stasis": _("Stasis"), "ouroboros": _("Ouroboros")}
    return "ring", names[group.kind] + (f" ×{group.worth}" if group.worth > 1 else "")


def _build_die_faces(
    size: int, die: DieView, is_scoring: bool, is_summed: bool, die_actions: Mapping[str, DieAction]
) -> tuple[FaceElement, ...]:
    if die.vanished:
        state = "gone"
    elif is_scoring:
        state = "on"
    else:
        state = "sum" if is_summed else ""
    current_face = _build_face(size, die.face, state)
    if die_action := die_actions.get(die.id):
        current_face = FaceElement(
            current_face.classes,
            current_face.numeral,
            _format_die_label(die),
            flatatt(dict(die_action.attributes)),
        )
    elements = [FaceElement("sign", "+")] if die.added else []
    for face in die.previous_faces:
        elements += [_build_face(size, face, "old"), FaceElement("sign", "→")]
    return (*elements, current_face)


def _build_face(size: int, face: int, state: str) -> FaceElement:
    # An absorbing D6 may show a 7 or an 8, which has no pip image.
    if size == 6 and face <= 6:
        return FaceElement(f"die p{face} {state}".strip())
    return FaceElement(f"die d{size} {state}".strip(), face)


def format_dice_label(contribution: ContributionView) -> str:
    """Return the dice as text for a screen reader. The adjacent explanation covers the groups."""
    if contribution.dice:
        return phrases.format_list([_format_die_label(die) for die in contribution.dice])
    message = ngettext(
        "%(count)s die, face down", "%(count)s dice, face down", contribution.dice_count
    )
    return message % {"count": contribution.dice_count}


def _format_die_label(die: DieView) -> str:
    first_face, *later_faces = (*die.previous_faces, die.face)
    label = str(first_face)
    if die.added:
        label = _("an added %(face)s") % {"face": label}
    for face in later_faces:
        label = _("%(die)s turned to %(face)s") % {"die": label, "face": face}
    return _("%(die)s (vanished)") % {"die": label} if die.vanished else label
