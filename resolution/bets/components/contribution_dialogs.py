"""The dialogs that add a contribution and configure it."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404
from django.utils.translation import gettext_lazy as _

from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from resolution.bets.components.dialogs import build_resolution_context
from resolution.selectors.readings import list_recent_obstacle_names
from rulesets import engine
from rulesets.presentation.display_names import MODE_NAMES
from rulesets.selectors.prisms import list_prism_choices
from rulesets.selectors.table_rules import TableRulesData
from sheets.selectors.characters import list_visible_characters


@dataclass(frozen=True)
class ReadingDialog(Component):
    """A dialog that includes `reading_fields.html`."""

    resolution: str
    side: int
    prisms: tuple[tuple[str, str], ...]
    table_rules: TableRulesData

    modes = tuple(MODE_NAMES.items())
    scales = tuple((scale, scale) for scale in range(1, engine.get_max_scale("mirror") + 1))
    moons = (("none", _("No effect")), ("full", _("Full Moon")), ("dark", _("Black Moon")))
    yes_no_choices = (("yes", _("Yes")), ("no", _("No")))


@dataclass(frozen=True)
class ContributionDialog(ReadingDialog):
    template = "resolution/bets/contribution.html"
    uid: str
    name: str
    obstacle: bool
    intention: str
    source: str
    unnamed_dice: int
    fate_dice: int
    override: tuple[tuple[str, Any], ...]
    reading: engine.Reading
    is_gm: bool

    @property
    def override_values(self) -> dict[str, Any]:
        return dict(self.override)


@dataclass(frozen=True)
class ObstacleDialog(ReadingDialog):
    template = "resolution/bets/obstacle.html"
    # (uid, name, hidden) of each character that has not joined the resolution.
    absent_characters: tuple[tuple[str, str, bool], ...]
    recent_names: tuple[str, ...]


@register_dialog("contribution")
def build_contribution_dialog(context: ViewContext) -> ContributionDialog:
    resolution_context = build_resolution_context(context)
    contribution_uid = context.get_param("contribution")
    entry = resolution_context.balance_data.get_entry(contribution_uid)
    if not resolution_context.can_control_contribution(contribution_uid):
        raise Http404
    contribution = entry.contribution
    return ContributionDialog(
        "contribution",
        resolution=resolution_context.resolution.uid,
        uid=contribution_uid,
        name=entry.viewpoint.name,
        obstacle=contribution.obstacle,
        side=contribution.side,
        intention=contribution.intention,
        source=contribution.source,
        unnamed_dice=contribution.unnamed_dice,
        fate_dice=contribution.fate_dice,
        override=tuple(contribution.override.items()),
        reading=resolution_context.balance_data.readings[contribution_uid],
        prisms=tuple(list_prism_choices(context.snapshot, include_mirror=contribution.obstacle)),
        table_rules=resolution_context.rules,
        is_gm=context.viewer.is_gm,
    )


@register_dialog("obstacle")
def build_obstacle_dialog(context: ViewContext) -> ObstacleDialog:
    require_gm(context)
    resolution_context = build_resolution_context(context)
    participant_uids = resolution_context.balance_data.character_uids
    absent_characters = tuple(
        (character.uid, character.name, character.hidden)
        for character in list_visible_characters(context)
        if not character.retired and character.uid not in participant_uids
    )
    participant_names = {
        entry.viewpoint.name.casefold() for entry in resolution_context.balance_data.entries
    }
    recent_names = list_recent_obstacle_names(context, resolution_context.resolution)
    return ObstacleDialog(
        "obstacle",
        resolution=resolution_context.resolution.uid,
        side=int(context.get_param("side") == "1"),
        prisms=tuple(list_prism_choices(context.snapshot, include_mirror=True)),
        table_rules=resolution_context.rules,
        absent_characters=absent_characters,
        recent_names=tuple(
            name for name in recent_names if name.casefold() not in participant_names
        ),
    )
