"""Matches the items of a pack with what a campaign already has, by name."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from campaigns.access import ViewContext
from campaigns.selectors import get_campaign
from packs.choices import TemplateKind
from packs.selectors.templates import list_templates
from resolution.models import Scene, SceneTruth
from rulesets.models import CustomPrism, RandomTable
from rulesets.packs.pack import Pack, PackRules, compute_item_key
from rulesets.selectors.table_rules import get_table_rules
from sheets.selectors.characters import list_visible_characters

# An import overwrites these. It leaves a scene, a sheet or a truth of the same name as it is.
REPLACED_SECTIONS = ("prisms", "characters", "archetypes", "tables")
TEMPLATE_KIND_BY_SECTION = {
    "characters": TemplateKind.READY_MADE,
    "archetypes": TemplateKind.ARCHETYPE,
}


@dataclass(frozen=True)
class ExistingItems:
    # Keyed by section and `compute_item_key`.
    uids: dict[tuple[str, str], str]

    def find_uid(self, section: str, name: object) -> str | None:
        return self.uids.get((section, compute_item_key(section, str(name))))

    def count_items(self, section: str) -> int:
        return sum(item_section == section for item_section, _key in self.uids)


def index_existing_items(context: ViewContext) -> ExistingItems:
    items = _iter_existing_items(context)
    return ExistingItems(
        {(section, compute_item_key(section, name)): uid for section, name, uid in items}
    )


def _iter_existing_items(context: ViewContext) -> Iterator[tuple[str, str, str]]:
    query_visible = context.query_visible
    names_by_section = {
        "prisms": query_visible(CustomPrism).filter(removed=False).values_list("name", "uid"),
        "tables": query_visible(RandomTable).filter(removed=False).values_list("name", "uid"),
        "world": query_visible(SceneTruth).filter(scene=None).values_list("wording", "uid"),
        "scenes": query_visible(Scene).filter(archived=False).values_list("title", "uid"),
    }
    for section, rows in names_by_section.items():
        for name, uid in rows:
            yield section, name, uid
    for section, kind in TEMPLATE_KIND_BY_SECTION.items():
        for template in list_templates(context, kind):
            yield section, template.sheet.name, template.uid
    for character in list_visible_characters(context):
        if not (character.is_player_character or character.retired):
            yield "cast", character.name, character.uid


def list_item_names(pack: Pack) -> dict[str, list[str]]:
    """Return, by section, the name by which each item of a localized `pack` is matched."""
    names = {
        section: [str(item.name) for item in getattr(pack, section).values()]
        for section in (*REPLACED_SECTIONS, "cast")
    }
    names["world"] = [str(truth.text) for truth in pack.world]
    names["scenes"] = [str(scene.title) for scene in pack.scenes]
    return names


def get_settings(context: ViewContext) -> dict[str, Any]:
    """Return the JSON value of each setting that a pack can state."""
    campaign, rules = get_campaign(context.snapshot), get_table_rules(context.snapshot)
    return {name: getattr(rules, name) for name in PackRules.model_fields} | {
        "worldviews": list(rules.worldviews),
        "game": campaign.game,
        "vocabulary": campaign.vocabulary.serialize_terms(),
        "starting_chapters": list(campaign.starting_chapters),
    }


def compute_changed_settings(context: ViewContext, pack: Pack) -> dict[str, Any]:
    """Return the settings that a localized `pack` states, and that differ from the campaign's."""
    values = pack.rules.get_stated_values()
    if "vocabulary" in pack.model_fields_set:
        values["vocabulary"] = pack.vocabulary.serialize_terms()
    if pack.chapters:
        values["starting_chapters"] = [str(chapter.title) for chapter in pack.chapters.values()]
    current_values = get_settings(context)
    return {name: value for name, value in values.items() if value != current_values[name]}
