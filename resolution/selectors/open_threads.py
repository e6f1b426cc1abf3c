"""The open Forces, Pressures and Promises of the scenes that were played."""

import re
from dataclasses import dataclass

from campaigns.access import ViewContext, require_gm
from campaigns.cache import Snapshot, cache_by_revision
from resolution.choices import SceneState
from resolution.models import Scene
from resolution.pasted_lists import parse_list_items

THREAD_FIELDS = ("forces", "pressures", "promises")
RECENT_SCENE_COUNT = 20

# A ticked checkbox or a struck line, after any list marker.
_CLOSED_LINE_PATTERN = re.compile(r"[\s\d.)*+•-]*(?:\[[xX]\]|[☑☒]|~~.*~~\s*$)")


@dataclass(frozen=True)
class OpenThread:
    """One line of a scene's notes."""

    # One of `THREAD_FIELDS`.
    kind: str
    text: str
    scene_uid: str
    scene_title: str


def list_open_threads(context: ViewContext) -> tuple[OpenThread, ...]:
    require_gm(context)
    return _load_open_threads(context.snapshot)


@cache_by_revision
def _load_open_threads(snapshot: Snapshot) -> tuple[OpenThread, ...]:
    """Read the latest unarchived scenes. A line that several repeat is listed once."""
    scenes = Scene.objects.filter(campaign=snapshot.pk, archived=False)
    scenes = scenes.exclude(state=SceneState.PREPARED).order_by("-opened_at", "-pk")
    threads: dict[tuple[str, str], OpenThread] = {}
    for scene in scenes.values("uid", "title", *THREAD_FIELDS)[:RECENT_SCENE_COUNT]:
        for kind in THREAD_FIELDS:
            lines = scene[kind].splitlines()
            open_lines = [line for line in lines if not _CLOSED_LINE_PATTERN.match(line)]
            for text in parse_list_items("\n".join(open_lines)):
                thread = OpenThread(kind, text, scene["uid"], scene["title"])
                threads.setdefault((kind, text), thread)
    return tuple(threads.values())
