"""Scene components shared by the table page and the scene page."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.selectors import get_seats
from campaigns.visibility import TABLE
from resolution.choices import Moon
from resolution.data.scenes import HandoutData, ImageData, SceneData, SceneNotes, SceneTruthData
from resolution.selectors.scene_contents import (
    find_scene_notes,
    get_scene_details,
    list_visible_handouts,
)
from resolution.selectors.scene_truths import list_visible_scene_truths
from rulesets.selectors.prisms import list_prism_choices
from rulesets.selectors.table_rules import get_table_rules


@dataclass(frozen=True)
class SceneSettingPanel(Component):
    template = "resolution/scenes/sections.html#setting"
    title: str
    description: str
    image: ImageData | None
    # If true, the story displays the description and the image, so they are collapsed here.
    collapsed: bool


@dataclass(frozen=True)
class SceneConditionsPanel(Component):
    """The Moon phase and the Prism of a place of power.

    Empty `moons` or `prisms` means not in play.
    """

    template = "resolution/scenes/sections.html#conditions"
    scene: str
    moon: str
    moons: tuple[tuple[str, str], ...]
    place_prism: str
    prisms: tuple[tuple[str, str], ...]
    editable: bool


@dataclass(frozen=True)
class TruthList(Component):
    template = "resolution/scenes/sections.html#truths"
    scene: str
    truths: tuple[SceneTruthData, ...]
    frame_factors: tuple[SceneTruthData, ...]
    is_gm: bool
    can_play: bool


@dataclass(frozen=True)
class HandoutList(Component):
    template = "resolution/scenes/sections.html#handouts"
    handouts: tuple[HandoutData, ...]
    is_gm: bool


@dataclass(frozen=True)
class PrivateNotesPanel(Component):
    template = "resolution/scenes/sections.html#notes"
    scene: str
    notes: SceneNotes
    expanded: bool


def build_scene_content(
    context: ViewContext, scene: SceneData, *, collapsed: bool = False
) -> list[Component | None]:
    """Build the components that players see when `scene` opens."""
    return [
        build_scene_setting_panel(context, scene, collapsed=collapsed),
        build_scene_conditions_panel(context, scene),
        build_truth_list(context, scene.uid),
    ]


def build_scene_setting_panel(
    context: ViewContext, scene: SceneData, *, collapsed: bool = False
) -> SceneSettingPanel:
    details = get_scene_details(context, scene)
    return SceneSettingPanel(
        f"setting-{scene.uid}", scene.title, details.description, details.image, collapsed
    )


def build_scene_conditions_panel(
    context: ViewContext, scene: SceneData, *, editable: bool = False
) -> SceneConditionsPanel | None:
    phases = Moon.choices if get_table_rules(context.snapshot).influences else ()
    moons = tuple((code, str(name)) for code, name in phases)
    prisms = tuple(
        choice for choice in list_prism_choices(context.snapshot) if choice[0] != "standard"
    )
    has_choices = moons or prisms
    has_values = (moons and scene.moon) or scene.place_prism
    if not (has_choices if editable else has_values):
        return None
    return SceneConditionsPanel(
        f"conditions-{scene.uid}", scene.uid, scene.moon, moons, scene.place_prism, prisms, editable
    )


def build_truth_list(context: ViewContext, scene_uid: str) -> TruthList | None:
    visible_truths = list_visible_scene_truths(context, scene_uid)
    if not visible_truths:
        return None
    return TruthList(
        id=f"truths-{scene_uid or 'world'}",
        scene=scene_uid,
        truths=tuple(truth for truth in visible_truths if not truth.frame_factor),
        frame_factors=tuple(truth for truth in visible_truths if truth.frame_factor),
        is_gm=context.viewer.is_gm,
        can_play=context.viewer.can_play,
    )


def build_handout_list(context: ViewContext, scene: SceneData) -> HandoutList | None:
    visible_handouts = list_visible_handouts(context, scene)
    if not visible_handouts:
        return None
    return HandoutList(f"handouts-{scene.uid}", visible_handouts, context.viewer.is_gm)


def build_private_notes_panel(
    context: ViewContext, scene: SceneData, *, expanded: bool = False
) -> PrivateNotesPanel | None:
    scene_notes = find_scene_notes(context, scene)
    if scene_notes is None:
        return None
    return PrivateNotesPanel(f"notes-{scene.uid}", scene.uid, scene_notes, expanded)


def get_audience_names(context: ViewContext, audience: str) -> tuple[str, ...] | None:
    """Return the names of the seats in `audience`, or None if it is `TABLE`."""
    if audience == TABLE:
        return None
    return tuple(seat.name for seat in get_seats(context.snapshot).values() if seat.uid in audience)
