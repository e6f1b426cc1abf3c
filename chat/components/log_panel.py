"""The story column of the table page: the entries and the post composer."""

from collections.abc import Iterable
from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component, Slot, build_slot
from campaigns.components.log import LogEntry
from campaigns.components.registry import register_dialog, register_panel
from campaigns.event_types import EventFlag
from campaigns.log.selectors import MAX_WINDOW_SIZE, get_log_window
from chat.components.composer import build_composer_slot
from chat.components.illustrated_entries import illustrate_entries
from chat.selectors.posts import get_own_post
from resolution.results.components.folding import fold_settled_resolutions
from resolution.selectors.scenes import find_displayed_scene, find_visible_scene


@dataclass(frozen=True)
class LogPanel(Component):
    template = "chat/panel.html#panel"
    is_gm: bool
    top: Slot
    entries: Slot
    composer: Slot


@dataclass(frozen=True)
class LoadOlderButton(Component):
    template = "chat/panel.html#older"
    # If true, older entries are only in the chronicle.
    is_window_full: bool


@dataclass(frozen=True)
class SceneDivider(Component):
    template = "chat/panel.html#divider"
    title: str


@dataclass(frozen=True)
class PostEditorDialog(Component):
    template = "chat/editor.html"
    post: str
    text: str


@register_panel("table-log", 10)
def build_log_panel(context: ViewContext) -> LogPanel:
    scene = find_displayed_scene(context)
    window = get_log_window(context.snapshot, context.viewer, context.get_param("before"))
    is_window_full = len(window.entries) >= MAX_WINDOW_SIZE
    older_button = LoadOlderButton("log-older", is_window_full) if window.has_older else None
    entries = illustrate_entries(context, window.entries)
    components = fold_settled_resolutions(
        context, window.entries, _insert_scene_dividers(context, entries)
    )
    return LogPanel(
        "log",
        is_gm=context.viewer.is_gm,
        top=build_slot("log-top", older_button),
        entries=build_slot("entries", components),
        composer=build_composer_slot(context.snapshot, context.viewer, scene),
    )


@register_dialog("post")
def build_post_editor_dialog(context: ViewContext) -> PostEditorDialog:
    post = get_own_post(context, context.get_param("post"))
    return PostEditorDialog("post-editor", post.uid, post.text)


def _insert_scene_dividers(context: ViewContext, entries: Iterable[LogEntry]) -> list[Component]:
    """Insert a `SceneDivider` wherever consecutive `entries` belong to different scenes."""
    components: list[Component] = []
    current_scene_uid = ""
    for entry in entries:
        if entry.scene and entry.scene != current_scene_uid:
            if current_scene_uid and not entry.has_flag(EventFlag.DIVIDER):
                scene = find_visible_scene(context, entry.scene)
                if scene:
                    components.append(SceneDivider(f"scene-at-{entry.uid}", scene.title))
            current_scene_uid = entry.scene
        components.append(entry)
    return components
