"""Filters and redacts rows for one seat's export, by the models' labels."""

from functools import cached_property
from itertools import pairwise
from typing import Any

from django.db.models import Model

from campaigns import images
from campaigns.access import ViewContext
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.models import Campaign, CampaignScopedModel, Event, Image
from campaigns.visibility import GMS
from campaigns.visibility.policy import redact_gm_fields
from campaigns.visibility.quotes import parse_quote_references, resolve_quotes
from journal.maps.selectors import get_visible_pin_uids
from journal.models import MapPin, Page
from resolution.choices import ConsequenceState
from resolution.models import (
    Consequence,
    Resolution,
    Roll,
    Scene,
    SceneTruth,
)
from rulesets import engine
from rulesets.models import TableRules
from sheets.actions.versioning import EMPTY_SHEET
from sheets.document.diff import diff_sheets
from sheets.document.sheet import Sheet, dump_sheet
from sheets.models import SheetVersion
from sheets.selectors.characters import list_visible_characters
from sheets.selectors.history import build_version_data, list_versions


class VisibilityFilter:
    def __init__(self, context: ViewContext) -> None:
        self.context = context
        self.viewer = context.viewer
        self.is_gm = context.viewer.can_view(GMS)
        self._omittable_kinds = list_event_kinds(EventFlag.OMIT_IF_MASKED)
        self._visible_pks: dict[type[Model], set[int]] = {}

    def can_view(self, row: Model) -> bool:
        """Apply the label of `row`, and omit what no page lists although its label allows it."""
        match row:
            case Campaign() | TableRules():
                return True
            case Image():
                # The seat's own upload may be in a whisper of its earlier holder.
                return images.has_visible_reference(self.context, row.uid)
            case Event() if row.kind in self._omittable_kinds and self._has_masked_quote(row):
                return False
            case Consequence() if self._has_masked_quote(row):
                return False
            case SheetVersion() if not self.is_gm and row.uid not in self._visible_changes:
                return False
            case MapPin():
                return row.uid in self._visible_pin_uids
            case Page() if row.deleted_at:
                return False
        assert isinstance(row, CampaignScopedModel)
        return row.pk in self._get_visible_pks(type(row))

    def redact_row(self, row: Model) -> None:
        """Reset, in memory only, the fields of `row` that the viewer cannot view."""
        if isinstance(row, CampaignScopedModel):
            redact_gm_fields(self.viewer, row)
        if isinstance(row, Roll):
            _redact_unrevealed_dice(row)
        elif not self.is_gm:
            self._redact_for_player(row)

    def _has_masked_quote(self, row: Event | Consequence) -> bool:
        quotes = parse_quote_references(row.quotes)
        return bool(resolve_quotes(self.context.snapshot, self.viewer, quotes))

    def _get_visible_pks(self, model: type[CampaignScopedModel]) -> set[int]:
        if model not in self._visible_pks:
            rows = self.context.query_visible(model)
            self._visible_pks[model] = set(rows.values_list("pk", flat=True))
        return self._visible_pks[model]

    def _redact_for_player(self, row: Model) -> None:
        match row:
            case Campaign():
                _reset_fields(row, "starting_chapters")
            case Consequence() if row.state != ConsequenceState.PROPOSED:
                # Only a proposal needs the title, and its chapter may be secret by now.
                _reset_fields(row, "chapter")
            case Scene():
                row.created_at = row.opened_at or row.created_at
                row.former_titles = self._filter_visible_texts(row.former_titles)
            case SceneTruth():
                row.former_wordings = self._filter_visible_texts(row.former_wordings)
            case SheetVersion():
                self._redact_version(row)

    def _redact_version(self, row: SheetVersion) -> None:
        character_uid, row.touched = self._visible_changes[row.uid]
        version = build_version_data(self.context, character_uid, row)
        row.document = dump_sheet(version.sheet)
        if not (version.origin and row.resolution in self._visible_resolution_uids):
            _reset_fields(
                row, "resolution", "focus", "scene_title", "resolution_audience", "quotes"
            )

    def _filter_visible_texts(self, former_texts: list[list[str]]) -> list[list[str]]:
        return [
            [text, audience] for text, audience in former_texts if self.viewer.can_view(audience)
        ]

    @cached_property
    def _visible_changes(self) -> dict[str, tuple[str, dict[str, int]]]:
        """Map the uid of each visibly changed version to its character uid and changed parts."""
        changes = {}
        for character in list_visible_characters(self.context):
            versions = list_versions(self.context, character.uid)
            states = pairwise([EMPTY_SHEET, *(version.sheet for version in versions)])
            for version, (before, after) in zip(versions, states, strict=True):
                changes[version.uid] = character.uid, _compute_changed_parts(before, after)
        return changes

    @cached_property
    def _visible_pin_uids(self) -> set[str]:
        return get_visible_pin_uids(self.context)

    @cached_property
    def _visible_resolution_uids(self) -> set[str]:
        return set(self.context.query_visible(Resolution).values_list("uid", flat=True))


def _compute_changed_parts(before: Sheet, after: Sheet) -> dict[str, int]:
    return {change.id: change.part.secrecy for change in diff_sheets(before, after).changes}


def _redact_unrevealed_dice(row: Roll) -> None:
    roll = engine.remove_unrevealed_steps(engine.deserialize_roll(row.state))
    row.state = engine.serialize_roll(roll)
    if row.typists:
        contributions = engine.build_roll_view(roll).contributions
        revealed_keys = {
            contribution.key for contribution in contributions if contribution.revealed
        }
        row.typists = {key: uid for key, uid in row.typists.items() if key in revealed_keys}


def _reset_fields(row: Any, *field_names: str) -> None:
    for field_name in field_names:
        setattr(row, field_name, row._meta.get_field(field_name).get_default())
