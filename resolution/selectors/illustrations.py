"""The title, text and image that the story displays for an opened scene or a revealed handout."""

from collections.abc import Sequence

from campaigns.access import ViewContext
from campaigns.components.log import LogEntry
from resolution.data.scenes import Illustration
from resolution.loaders.illustrations import get_handout_versions, get_scene_versions


def get_illustrations(context: ViewContext, entries: Sequence[LogEntry]) -> dict[str, Illustration]:
    """Key the result by entry uid. An entry of an ended session gets the version it played."""
    scenes = [(entry, entry.scene) for entry in entries if entry.kind == "scene.opened"]
    handouts = [
        (entry, entry.params["subject"]) for entry in entries if entry.kind == "handout.revealed"
    ]
    illustrations = {}
    for subjects, get_versions in ((scenes, get_scene_versions), (handouts, get_handout_versions)):
        if not subjects:
            continue
        versions_by_uid = get_versions(context.snapshot, frozenset(uid for _entry, uid in subjects))
        for entry, subject_uid in subjects:
            for version in context.viewer.filter_visible(versions_by_uid.get(subject_uid, ())):
                if not version.session_ended_at or entry.at <= version.session_ended_at:
                    illustrations[entry.uid] = version.content
                    break
    return illustrations
