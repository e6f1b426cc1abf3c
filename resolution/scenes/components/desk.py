"""The GM's desk: the campaign's scenes and its sessions."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.registry import register_page
from resolution.data.scenes import SceneSummary
from resolution.limits import SCENE_PAGE_SIZE
from resolution.scenes.components.sections import build_truth_list, get_audience_names
from resolution.scenes.components.sessions import build_session_toggle
from resolution.selectors.desk import (
    SessionSummary,
    get_scene_list_page,
    list_scenes_in_category,
    list_session_summaries,
)
from resolution.selectors.resolutions import (
    list_visible_open_resolutions,
)
from resolution.selectors.scene_truths import WORLD_SCOPE

DEFAULT_SESSION_COUNT = 8
MAX_PAGE_INDEX = 100_000


@dataclass(frozen=True)
class SceneRow(Component):
    template = "resolution/scenes/desk.html#row"
    scene: SceneSummary
    limited_to: tuple[str, ...] | None
    has_open_resolution: bool
    # The `before` field of `scene.move`: "" moves to the end, and None disables the button.
    move_up_target: str | None = None
    move_down_target: str | None = None


@dataclass(frozen=True)
class PastSceneList(Component):
    template = "resolution/scenes/desk.html#past_scenes"
    archived: bool
    search_query: str
    page: int
    has_next_page: bool
    rows: Slot


@dataclass(frozen=True)
class SessionList(Component):
    template = "resolution/scenes/desk.html#sessions"
    sessions: tuple[SessionSummary, ...]


@dataclass(frozen=True)
class DeskPage(Component):
    template = "resolution/scenes/desk.html#page"
    live: Slot
    prepared: Slot
    past: Slot
    sessions: Slot
    world_truths: Slot


@register_page("desk")
def build_desk_page(context: ViewContext) -> DeskPage:
    require_gm(context)
    sessions = list_session_summaries(
        context.snapshot, None if context.get_param("sessions") else DEFAULT_SESSION_COUNT
    )
    live_scenes = list_scenes_in_category(context, "live")
    return DeskPage(
        id="desk",
        live=build_slot("live-scenes", (_build_scene_row(context, scene) for scene in live_scenes)),
        prepared=build_slot("prepared-scenes", _build_prepared_scene_rows(context)),
        past=build_slot("past-scenes", _build_past_scene_list(context)),
        sessions=build_slot(
            "desk-sessions", [build_session_toggle(context), SessionList("sessions", sessions)]
        ),
        world_truths=build_slot("desk-world", build_truth_list(context, WORLD_SCOPE)),
    )


def _build_prepared_scene_rows(context: ViewContext) -> list[SceneRow]:
    prepared_scenes = list_scenes_in_category(context, "prepared")
    neighbor_uids = [None, *(scene.uid for scene in prepared_scenes), "", None]
    return [
        _build_scene_row(context, scene, neighbor_uids[index], neighbor_uids[index + 3])
        for index, scene in enumerate(prepared_scenes)
    ]


def _build_past_scene_list(context: ViewContext) -> PastSceneList:
    archived = context.get_param("shelf") == "archived"
    search_query = context.get_param("q")
    page_index = _parse_page_index(context)
    past_scenes = get_scene_list_page(
        context, "archived" if archived else "closed", page_index, search_query.strip()
    )
    rows = build_slot(
        "shelved-scenes",
        (_build_scene_row(context, scene) for scene in past_scenes[:SCENE_PAGE_SIZE]),
    )
    has_next_page = len(past_scenes) > SCENE_PAGE_SIZE
    return PastSceneList("shelf", archived, search_query, page_index, has_next_page, rows)


def _parse_page_index(context: ViewContext) -> int:
    try:
        return min(max(int(context.get_param("page")), 0), MAX_PAGE_INDEX)
    except ValueError:
        return 0


def _build_scene_row(
    context: ViewContext,
    scene: SceneSummary,
    move_up_target: str | None = None,
    move_down_target: str | None = None,
) -> SceneRow:
    open_resolutions = list_visible_open_resolutions(context)
    has_open_resolution = any(resolution.scene_uid == scene.uid for resolution in open_resolutions)
    audience_names = get_audience_names(context, scene.intended_audience)
    return SceneRow(
        f"scene-{scene.uid}",
        scene,
        audience_names,
        has_open_resolution,
        move_up_target,
        move_down_target,
    )
