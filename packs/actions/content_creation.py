"""Writes the content of a localized pack to a campaign."""

from collections.abc import Mapping
from dataclasses import asdict

from django.utils.translation import gettext as _

from campaigns.commands import CommandRejectedError
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS, TABLE
from packs.actions.scene_creation import SceneFactory, build_truth_columns
from packs.change_log import ChangeLog, RowChange
from packs.choices import TemplateKind
from packs.models import CharacterTemplate
from packs.section_labels import SECTION_LABELS
from packs.selectors.existing_items import (
    TEMPLATE_KIND_BY_SECTION,
    index_existing_items,
    list_item_names,
)
from packs.selectors.templates import find_prompts_template
from packs.sheet_conversion import build_prompts_sheet, build_sheet
from resolution.models import Scene, SceneTruth
from resolution.scenes.forms import MAX_TRUTH_COUNT
from rulesets import engine, limits
from rulesets.models import CustomPrism, RandomTable
from rulesets.oracles.table_parser import parse_table
from rulesets.oracles.table_references import validate_table_references
from rulesets.packs.fields import MAX_TEMPLATE_COUNT
from rulesets.packs.pack import Pack
from rulesets.presentation.error_messages import format_rules_error
from rulesets.selectors.prisms import CUSTOM_PRISM_PREFIX
from sheets.actions import versioning
from sheets.document.sheet import dump_sheet
from sheets.models import Character

MAX_ITEM_COUNT_BY_SECTION = {
    "prisms": limits.MAX_CUSTOM_PRISM_COUNT,
    "characters": MAX_TEMPLATE_COUNT,
    "archetypes": MAX_TEMPLATE_COUNT,
    "tables": limits.MAX_RANDOM_TABLE_COUNT,
    "world": MAX_TRUTH_COUNT,
}


class ContentWriter:
    def __init__(self, context: CommandContext, pack: Pack) -> None:
        self.context = context
        self.pack = pack
        self.existing = index_existing_items(context)
        self.log = ChangeLog(context)

    def write_content(self) -> list[RowChange]:
        """Return the changes, each after those that it refers to."""
        self._validate_counts()
        prism_codes = self._save_prisms()
        self._save_templates(prism_codes)
        self._save_prompts()
        self._save_tables()
        for truth in self.pack.world:
            if not self.existing.find_uid("world", truth.text):
                self.log.save_row(SceneTruth, None, **build_truth_columns(truth))
        factory = SceneFactory(self.context, prism_codes, self._create_cast(prism_codes))
        for scene in self.pack.scenes:
            if not self.existing.find_uid("scenes", scene.title):
                self.log.record_row(Scene, factory.create_scene(scene))
        return self.log.list_changes()

    def _validate_counts(self) -> None:
        names_by_section = list_item_names(self.pack)
        for section, limit in MAX_ITEM_COUNT_BY_SECTION.items():
            names = names_by_section[section]
            added_count = sum(not self.existing.find_uid(section, name) for name in names)
            if added_count and self.existing.count_items(section) + added_count > limit:
                message = _("%(section)s: with this pack, the campaign would have over %(limit)d.")
                raise CommandRejectedError(
                    message % {"section": SECTION_LABELS[section], "limit": limit}
                )

    def _save_prisms(self) -> dict[str, str]:
        """Return the campaign's code for each Prism key, the built-in ones included."""
        codes = {key: key for key in engine.PRISMS}
        for key, definition in self.pack.build_prism_definitions().items():
            parts = asdict(definition)
            name = parts.pop("name")
            existing_uid = self.existing.find_uid("prisms", name)
            uid = self.log.save_row(CustomPrism, existing_uid, name=name, parts=parts)
            codes[key] = CUSTOM_PRISM_PREFIX + uid
        return codes

    def _save_templates(self, prism_codes: Mapping[str, str]) -> None:
        for section, kind in TEMPLATE_KIND_BY_SECTION.items():
            for template in getattr(self.pack, section).values():
                self.log.save_row(
                    CharacterTemplate,
                    self.existing.find_uid(section, template.name),
                    kind=kind,
                    summary=str(template.summary or ""),
                    document=dump_sheet(build_sheet(self.pack, template, prism_codes)),
                )

    def _save_prompts(self) -> None:
        """A pack's chapters replace the campaign's, and so do their prompts."""
        sheet = build_prompts_sheet(self.pack)
        current_template = find_prompts_template(self.context)
        if sheet.chapters or (self.pack.chapters and current_template):
            self.log.save_row(
                CharacterTemplate,
                current_template.uid if current_template else None,
                kind=TemplateKind.PROMPTS,
                document=dump_sheet(sheet),
            )

    def _save_tables(self) -> None:
        for table in self.pack.tables.values():
            self.log.save_row(
                RandomTable,
                self.existing.find_uid("tables", table.name),
                name=str(table.name),
                text=str(table.entries),
                audience=GMS if table.secret else TABLE,
            )
        # The pack's tables may form a cycle with the campaign's.
        rows = self.context.get_queryset(RandomTable).filter(removed=False)
        try:
            validate_table_references({row.name: parse_table(row.text) for row in rows})
        except engine.RulesError as error:
            raise CommandRejectedError(format_rules_error(error)) from error

    def _create_cast(self, prism_codes: Mapping[str, str]) -> dict[str, str]:
        """Return the character uid for each key of the pack's cast."""
        uids = {}
        for key, member in self.pack.cast.items():
            uid = self.existing.find_uid("cast", member.name)
            if not uid:
                sheet = build_sheet(self.pack, member, prism_codes)
                uid = versioning.create_character(
                    self.context, sheet, versioning.Cause.IMPORT, audience=GMS
                )
                self.log.record_row(Character, uid)
            uids[key] = uid
        return uids
