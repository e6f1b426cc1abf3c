"""The root of the pack format, its rules and its random tables."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from campaigns.localized_text import (
    LANGUAGE_CODE_PATTERN,
    MAX_LANGUAGE_COUNT,
    LocalizedText,
    TextConstraints,
)
from campaigns.normalization import compute_name_key
from campaigns.value_types import restrict_to_values
from campaigns.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from rulesets import engine, limits
from rulesets.choices import list_optional_worldviews
from rulesets.oracles.table_parser import MAX_TABLE_TEXT_LENGTH, parse_table
from rulesets.oracles.table_references import validate_table_references
from rulesets.packs import fields
from rulesets.packs.characters import PackCastMember, PackChapter, PackTemplate
from rulesets.packs.fields import Key, Line, Section, Title, build_error
from rulesets.packs.prisms import PackPrism
from rulesets.packs.scenes import PackScene, Truths
from rulesets.presentation.error_messages import format_rules_error

FORMAT_VERSION = 1

LanguageCode = Annotated[str, Field(pattern=LANGUAGE_CODE_PATTERN)]
Templates = Annotated[dict[Key, PackTemplate], Field(max_length=fields.MAX_TEMPLATE_COUNT)]


class PackRules(Section):
    """The table rules. An omitted rule keeps the campaign's current value."""

    worldviews: list[Annotated[str, restrict_to_values(list_optional_worldviews())]] | None = None
    influences: bool | None = None
    ties: engine.TieRule | None = None
    dominance: bool | None = None
    fate_gauge: bool | None = None
    embodied_bets: bool | None = None
    reveal_at_once: bool | None = None
    real_dice: bool | None = None
    players_see_odds: bool | None = None
    gm_writes_directly: bool | None = None

    @field_validator("worldviews")
    @classmethod
    def deduplicate_worldviews(cls, worldviews: list[str]) -> list[str]:
        return list(dict.fromkeys(worldviews))

    def get_stated_values(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class PackTable(Section):
    """A random table."""

    name: Annotated[LocalizedText, TextConstraints(limits.MAX_RANDOM_TABLE_NAME_LENGTH)]
    entries: Annotated[LocalizedText, TextConstraints(MAX_TABLE_TEXT_LENGTH, multiline=True)]
    """One entry a line, as it would be pasted: with optional ranges, weights and references."""
    secret: bool = False
    """If true, only the GM reads and rolls it."""

    @field_validator("name")
    @classmethod
    def validate_name(cls, name: LocalizedText) -> LocalizedText:
        for language, text in name.translations:
            if "{" in text or "}" in text:
                raise build_error("Expected no braces, which delimit a reference", language)
        return name

    @field_validator("entries")
    @classmethod
    def validate_entries(cls, entries: LocalizedText) -> LocalizedText:
        for language, text in entries.translations:
            try:
                parse_table(text)
            except engine.RulesError as error:
                raise build_error(format_rules_error(error), language) from error
        return entries


def compute_item_key(section: str, name: str) -> str:
    """Return a key that is equal for two names that a campaign's `section` cannot both hold."""
    return name.casefold() if section == "prisms" else compute_name_key(name)


def _validate_prism_key(key: str) -> str:
    if key in (*engine.PRISMS, "own"):
        raise build_error(f"“{key}” is the key of a built-in Prism")
    return key


class Pack(Section):
    """A text is a string, or a table by language: `name.en = "…"`."""

    format: Literal[1]
    languages: Annotated[list[LanguageCode], Field(min_length=1, max_length=MAX_LANGUAGE_COUNT)] = [
        "en"
    ]
    """The languages that a GM can choose from. A text that lacks one uses its first language."""
    name: Title
    summary: Line | None = None
    author: Title | None = None
    license: Title | None = None
    rules: PackRules = PackRules()
    vocabulary: Vocabulary = DEFAULT_VOCABULARY
    prisms: Annotated[
        dict[Annotated[Key, AfterValidator(_validate_prism_key)], PackPrism],
        Field(max_length=limits.MAX_CUSTOM_PRISM_COUNT),
    ] = {}
    chapters: Annotated[dict[Key, PackChapter], Field(max_length=fields.MAX_CHAPTER_COUNT)] = {}
    archetypes: Templates = {}
    """A player ticks and rewords an archetype's truths, and names the character."""
    characters: Templates = {}
    """Ready-made characters. One player takes each."""
    cast: Annotated[dict[Key, PackCastMember], Field(max_length=fields.MAX_SHEET_COUNT)] = {}
    tables: Annotated[dict[Key, PackTable], Field(max_length=limits.MAX_RANDOM_TABLE_COUNT)] = {}
    world: Truths = []
    """The truths of the world."""
    scenes: Annotated[list[PackScene], Field(max_length=fields.MAX_SCENE_COUNT)] = []

    @field_validator("prisms", "archetypes", "characters", "tables")
    @classmethod
    def validate_unique_names(cls, items: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """A campaign identifies these by name."""
        for language in info.data.get("languages", ()):
            keys_by_name: dict[str, str] = {}
            for key, item in items.items():
                name = item.name.get_text(language)
                if (
                    first_key := keys_by_name.setdefault(
                        compute_item_key(info.field_name or "", name), key
                    )
                ) != key:
                    raise build_error(f"“{name}” is also the name of {first_key}", f"{key}.name")
        return items

    @field_validator("tables")
    @classmethod
    def validate_references(
        cls, tables: dict[str, PackTable], info: ValidationInfo
    ) -> dict[str, PackTable]:
        for language in info.data.get("languages", ()):
            parsed_tables = {
                table.name.get_text(language): parse_table(table.entries.get_text(language))
                for table in tables.values()
            }
            try:
                validate_table_references(parsed_tables)
            except engine.RulesError as error:
                raise build_error(format_rules_error(error)) from error
        return tables

    @field_validator("scenes")
    @classmethod
    def validate_scene_item_count(cls, scenes: list[PackScene]) -> list[PackScene]:
        if sum(scene.count_items() for scene in scenes) > fields.MAX_SCENE_ITEM_COUNT:
            raise build_error(
                f"Expected {fields.MAX_SCENE_ITEM_COUNT} truths, cast members, handouts, "
                "resolutions, obstacles and Bets at most, in all scenes"
            )
        return scenes

    @property
    def is_preset(self) -> bool:
        """Whether the pack holds only rules and vocabulary, so that applying it creates nothing."""
        sheets = (self.chapters, self.archetypes, self.characters, self.cast)
        return not any((self.prisms, self.tables, self.world, self.scenes, *sheets))

    def select_language(self, preferred_languages: Iterable[str]) -> str:
        matches = (code for code in preferred_languages if code in self.languages)
        return next(matches, self.languages[0])

    def build_prism_definitions(self) -> dict[str, engine.OwnPrism]:
        return {key: prism.build_definition() for key, prism in self.prisms.items()}


def build_json_schema() -> dict[str, Any]:
    return Pack.model_json_schema() | {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A game pack, format {FORMAT_VERSION}",
    }
