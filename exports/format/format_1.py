"""Converts the lines of a format 1 file to the current format."""

import json
from typing import Any

from pydantic import BaseModel, ConfigDict

from campaigns.label_upgrade import LabelUpgrade
from rulesets.packs.shipped import get_preset_vocabulary


class _Line(BaseModel):
    """Declares only the fields that `LabelUpgrade` reads. The record class validates the rest."""

    model_config = ConfigDict(extra="allow", strict=True)

    uid: str


class _CampaignLine(BaseModel):
    model_config = ConfigDict(extra="allow", strict=True)

    game: str


class _CharacterLine(_Line):
    hidden: bool
    players: list[str]


class _SceneLine(_Line):
    state: str
    audience: str


class _SceneContentLine(_Line):
    scene: str | None
    hidden: bool


class _ResolutionLine(_Line):
    scene: str | None
    state: str


class EventLine(_Line):
    kind: str
    audience: str
    scene: str | None
    resolution: str | None
    character: str | None
    params: dict[str, Any]


_CONTENT_KIND_BY_TABLE = {"cast": "cast", "handouts": "handout", "scene_truths": "scene_truth"}
# Their quotes, and those of events, are derived after the import: see `backfill_quotes`.
_QUOTING_TABLES = ("sessions", "sheet_versions", "contributions", "bets", "rolls", "consequences")


def upgrade_line(upgrade: LabelUpgrade, table: str, line: bytes) -> bytes:
    if table == "campaign":
        record = dict(_CampaignLine.model_validate_json(line))
        record["vocabulary"] = get_preset_vocabulary(record["game"]).serialize_terms()
    elif table == "characters":
        record = dict(_CharacterLine.model_validate_json(line))
        record |= upgrade.derive_character(record)
        del record["hidden"]
    elif table in _CONTENT_KIND_BY_TABLE:
        record = dict(_SceneContentLine.model_validate_json(line))
        record |= upgrade.derive_scene_content(_CONTENT_KIND_BY_TABLE[table], record)
        del record["hidden"]
    elif table == "scenes":
        record = dict(_SceneLine.model_validate_json(line))
        record |= upgrade.derive_scene(record)
    elif table == "resolutions":
        record = dict(_ResolutionLine.model_validate_json(line))
        record |= upgrade.derive_resolution(record) | {"previous": None}
    elif table == "events":
        record = dict(EventLine.model_validate_json(line))
        record |= upgrade.derive_event(record) | {"shown_to": "", "quotes": []}
    elif table in _QUOTING_TABLES:
        record = dict(_Line.model_validate_json(line)) | {"quotes": []}
    else:
        return line
    return json.dumps(record).encode()
