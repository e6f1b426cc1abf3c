"""The backlinks dialog, and the options of the character filter."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_found
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from journal.selectors.link_targets import (
    find_link_target,
    get_target_name_keys,
    list_character_targets,
)
from journal.selectors.target_index import LinkTarget
from search.results import ResultSection, find_backlinks

# Per source.
DEFAULT_BACKLINK_LIMIT = 5
EXPANDED_BACKLINK_LIMIT = 200


@dataclass(frozen=True)
class Backlinks(Component):
    template = "search/backlinks.html"
    target: LinkTarget
    sections: tuple[ResultSection, ...]
    is_expanded: bool


@dataclass(frozen=True)
class CharacterOptions(Component):
    template = "search/page.html#characters"
    characters: tuple[LinkTarget, ...]
    selected_uid: str


@register_dialog("backlinks")
def build_backlinks(context: ViewContext) -> Backlinks:
    """The parameter `to` is the uid of a page, a character or a scene."""
    target = require_found(find_link_target(context, context.get_param("to")))
    is_expanded = bool(context.get_param("all"))
    limit = EXPANDED_BACKLINK_LIMIT if is_expanded else DEFAULT_BACKLINK_LIMIT
    sections = find_backlinks(context, get_target_name_keys(context, target), target.url, limit)
    return Backlinks(f"mentions-{target.uid}", target, sections, is_expanded)


def build_character_options(context: ViewContext) -> CharacterOptions:
    return CharacterOptions(
        "by-character", list_character_targets(context), context.get_param("character")
    )
