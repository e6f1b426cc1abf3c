"""Builds the pack of a campaign's set-up, from what one viewer can view."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from itertools import count
from typing import Any

from django.db.models import F

from campaigns.access import ViewContext
from campaigns.language import get_base_language
from campaigns.normalization import compute_name_key
from campaigns.selectors import get_campaign
from campaigns.visibility import GMS, TABLE
from campaigns.visibility.policy import redact_gm_fields
from packs.selectors.existing_items import TEMPLATE_KIND_BY_SECTION, get_settings
from packs.selectors.templates import find_prompts_template, list_templates
from packs.sheet_conversion import serialize_sheet
from resolution.choices import ResolutionState
from resolution.loaders.readings import get_viewpoints
from resolution.models import Bet, CastMember, Contribution, Handout, Resolution, Scene, SceneTruth
from resolution.models.scenes import NOTE_FIELDS
from rulesets import engine
from rulesets.models import RandomTable
from rulesets.packs.pack import FORMAT_VERSION, PackRules
from rulesets.packs.scenes import RESOLUTION_FLAG_FIELDS, RESOLUTION_TEXT_FIELDS
from rulesets.selectors.prisms import get_custom_prisms
from sheets.selectors.characters import get_sheet, list_visible_characters

type Table = dict[str, Any]

MAX_KEY_STEM_LENGTH = 32


def generate_keys(names: Iterable[str], reserved_keys: Iterable[str] = ()) -> list[str]:
    """Return a distinct pack key for each of `names`."""
    keys: list[str] = []
    for name in names:
        words = re.findall(r"[a-z][a-z0-9]*", compute_name_key(name))
        stem = "_".join(words)[:MAX_KEY_STEM_LENGTH] or "item"
        candidates = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        keys.append(next(key for key in candidates if key not in (*keys, *reserved_keys)))
    return keys


def _index_by_key(tables: list[Table], name_field: str = "name") -> dict[str, Table]:
    keys = generate_keys(table[name_field] for table in tables)
    return dict(zip(keys, tables, strict=True))


class PackDocumentBuilder:
    """The document has empty strings, which `rulesets.packs.writer` removes."""

    def __init__(self, context: ViewContext) -> None:
        self.context = context
        self.prisms = get_custom_prisms(context.snapshot)
        names = (prism.name for prism in self.prisms.values())
        custom_keys = generate_keys(names, reserved_keys=(*engine.PRISMS, "own"))
        self.prism_keys = {key: key for key in engine.PRISMS}
        self.prism_keys.update(zip(self.prisms, custom_keys, strict=True))

    def build_document(self, *, include_scenes: bool) -> Table:
        context, settings = self.context, get_settings(self.context)
        document = {
            "format": FORMAT_VERSION,
            "languages": [get_base_language()],
            "name": get_campaign(context.snapshot).name,
            "rules": {name: settings[name] for name in PackRules.model_fields},
            "vocabulary": settings["vocabulary"],
            "prisms": {self.prism_keys[code]: asdict(each) for code, each in self.prisms.items()},
            "chapters": self._build_chapters(settings["starting_chapters"]),
            "tables": self._build_tables(),
            "world": self._build_truths(scene=None),
        }
        for section, kind in TEMPLATE_KIND_BY_SECTION.items():
            document[section] = _index_by_key(
                [
                    serialize_sheet(template.sheet, self.prism_keys) | {"summary": template.summary}
                    for template in list_templates(context, kind)
                ]
            )
        return document | (self._build_cast_and_scenes() if include_scenes else {})

    def _build_chapters(self, titles: list[str]) -> dict[str, Table]:
        template = find_prompts_template(self.context)
        chapters = template.sheet.chapters if template else ()
        prompts = {each.title: entry.wording for each in chapters for entry in each.entries}
        tables = [{"title": title, "prompt": prompts.get(title, "")} for title in titles]
        return _index_by_key(tables, "title")

    def _build_tables(self) -> dict[str, Table]:
        rows = self.context.query_visible(RandomTable).filter(removed=False).order_by("pk")
        return _index_by_key(
            [{"name": row.name, "entries": row.text, "secret": row.audience == GMS} for row in rows]
        )

    def _build_truths(self, scene: Scene | None) -> list[Table]:
        rows = self.context.query_visible(SceneTruth).filter(scene=scene).order_by("pk")
        return [
            {"text": row.wording, "secret": row.audience != TABLE, "frame_factor": row.frame_factor}
            for row in rows
        ]

    def _build_cast_and_scenes(self) -> Table:
        context = self.context
        uids = [
            character.uid
            for character in list_visible_characters(context)
            if not (character.is_player_character or character.retired)
        ]
        sheets = [serialize_sheet(get_sheet(context, uid), self.prism_keys) for uid in uids]
        cast = _index_by_key(sheets)
        cast_keys = dict(zip(uids, cast, strict=True))
        scenes = context.query_visible(Scene).filter(archived=False)
        scenes = scenes.order_by(F("opened_at").asc(nulls_last=True), "position", "pk")
        return {"cast": cast, "scenes": [self._build_scene(scene, cast_keys) for scene in scenes]}

    def _build_scene(self, scene: Scene, cast_keys: dict[str, str]) -> Table:
        query_visible = self.context.query_visible
        redact_gm_fields(self.context.viewer, scene)
        members = query_visible(CastMember).filter(scene=scene, character__in=cast_keys)
        handouts = query_visible(Handout).filter(scene=scene)
        resolutions = query_visible(Resolution).filter(scene=scene, state=ResolutionState.PREPARED)
        return {
            **{
                name: getattr(scene, name)
                for name in ("title", "description", "moon", *NOTE_FIELDS)
            },
            "prism": self.prism_keys.get(scene.place_prism, ""),
            "truths": self._build_truths(scene),
            "cast": [cast_keys[member.character] for member in members.order_by("pk")],
            "handouts": list(handouts.order_by("pk").values("title", "text")),
            "resolutions": [self._build_resolution(row) for row in resolutions.order_by("pk")],
        }

    def _build_resolution(self, resolution: Resolution) -> Table:
        query_visible = self.context.query_visible
        wordings = defaultdict(list)
        # Only GMs can view a prepared resolution, and every quote in it.
        bets = query_visible(Bet).filter(resolution=resolution, set_aside=False).order_by("pk")
        for bet in bets:
            wordings[bet.contribution_id].append(bet.wording)
        viewpoints = get_viewpoints(self.context.snapshot, resolution.uid)
        obstacles = query_visible(Contribution).filter(resolution=resolution, obstacle=True)
        field_names = (*RESOLUTION_TEXT_FIELDS, *RESOLUTION_FLAG_FIELDS)
        return {name: getattr(resolution, name) for name in field_names} | {
            "obstacles": [
                {
                    "name": viewpoints[obstacle.uid].name,
                    "side": "left" if obstacle.side == engine.LEFT else "right",
                    "prism": self._get_prism_key(viewpoints[obstacle.uid].reading),
                    "bets": wordings[obstacle.pk],
                }
                for obstacle in obstacles.order_by("pk")
            ]
        }

    def _get_prism_key(self, reading: engine.Reading) -> str:
        codes = (code for code, prism in self.prisms.items() if prism == reading.own)
        return self.prism_keys[next(codes, reading.prism)]
