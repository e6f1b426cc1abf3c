"""Derives labels from the data of release 0.1.0, for its migrations and for format 1 imports.

Records are plain dicts with the keys of format 1. What is unclear gets the narrower audience.
Released migrations call this module, so its results must not change.
"""

from collections.abc import Mapping
from typing import Any

from campaigns.labels import GMS, TABLE, build_audience, intersect_audiences

type PlainRecord = Mapping[str, Any]

CLOSING_EVENT_KINDS = ("resolution.settled", "resolution.dropped", "roll.quick")
SOURCE_KIND_BY_EVENT_KIND = {
    "cast.revealed": "cast",
    "character.arrived": "character",
    "handout.revealed": "handout",
    "scene.opened": "scene",
    "scene_truth.ended": "scene_truth",
    "scene_truth.revealed": "scene_truth",
    "scene_truth.transformed": "scene_truth",
    "scene_truth.written": "scene_truth",
}


class LabelUpgrade:
    """Derives the new fields of one campaign's records. Pass a parent before its children."""

    def __init__(self) -> None:
        self._source_audiences: dict[str, str] = {}
        self._closing_audiences: dict[str, str] = {}

    def add_source(self, source_kind: str, uid: str, audience: str) -> None:
        self._source_audiences[f"{source_kind}:{uid}"] = audience

    def add_closing_event(self, event: PlainRecord) -> None:
        """Call it in log order, before `derive_resolution`. It ignores other kinds of event."""
        if event["kind"] in CLOSING_EVENT_KINDS:
            self._closing_audiences[event["resolution"]] = event["audience"]

    def derive_character(self, character: PlainRecord) -> dict[str, str]:
        audience = build_audience(GMS, *character["players"]) if character["hidden"] else TABLE
        self.add_source("character", character["uid"], audience)
        return {"audience": audience}

    def derive_scene(self, scene: PlainRecord) -> dict[str, str]:
        audience = GMS if scene["state"] == "prepared" else scene["audience"]
        self.add_source("scene", scene["uid"], audience)
        return {"audience": audience, "intended_audience": scene["audience"]}

    def derive_scene_content(self, source_kind: str, content: PlainRecord) -> dict[str, str]:
        audience = GMS if content["hidden"] else TABLE
        scene_audience = self._source_audiences.get(f"scene:{content['scene']}", TABLE)
        self.add_source(source_kind, content["uid"], intersect_audiences(audience, scene_audience))
        return {"audience": audience}

    def derive_resolution(self, resolution: PlainRecord) -> dict[str, str]:
        if resolution["state"] in ("prepared", "discarded"):
            return {"audience": GMS}
        if resolution["state"] == "open" or not resolution["scene"]:
            return {"audience": TABLE}
        return {"audience": self._closing_audiences.get(resolution["uid"], GMS)}

    def derive_event(self, event: PlainRecord) -> dict[str, str]:
        parent = self._find_parent(event)
        if not parent:
            return {"audience": event["audience"], "parent": "", "logged_audience": ""}
        audience = intersect_audiences(event["audience"], self._source_audiences[parent])
        return {"audience": audience, "parent": parent, "logged_audience": event["audience"]}

    def _find_parent(self, event: PlainRecord) -> str:
        """Return what `event` announces or, if that was deleted, its scene."""
        source_kind = SOURCE_KIND_BY_EVENT_KIND.get(event["kind"])
        if not source_kind:
            return ""
        uid = event["character"] if source_kind == "character" else event["params"].get("subject")
        candidates = (f"{source_kind}:{uid}", f"scene:{event['scene']}")
        return next((ref for ref in candidates if ref in self._source_audiences), "")
