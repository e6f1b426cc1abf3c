"""The ways to start a character that a pack adds to the blank sheet."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_panel
from campaigns.selectors import get_campaign
from packs.choices import TemplateKind
from packs.selectors.templates import (
    TemplateData,
    find_prompts_template,
    get_template,
    is_template_taken,
    list_templates,
)
from rulesets.selectors.prism_options import PrismOption, get_prism_options
from sheets.components.dialogs import require_player
from sheets.document.sheet import Sheet
from sheets.selectors.worldviews import list_prism_options


@dataclass(frozen=True)
class CharacterOptionsPanel(Component):
    template = "packs/characters.html#options"
    has_ready_made: bool
    has_archetypes: bool
    prompts_uid: str


@dataclass(frozen=True)
class TemplateCard:
    uid: str
    summary: str
    sheet: Sheet
    # None if the standard Prism is the only one in play.
    prism: PrismOption | None
    is_taken: bool


@dataclass(frozen=True)
class TemplateGalleryDialog(Component):
    template = "packs/characters.html#gallery"
    is_ready_made: bool
    cards: tuple[TemplateCard, ...]


@dataclass(frozen=True)
class ComposeCharacterDialog(Component):
    template = "packs/characters.html#compose"
    uid: str
    is_archetype: bool
    sheet: Sheet
    prisms: tuple[PrismOption, ...]


@register_panel("character-options", 10)
def build_character_options_panel(context: ViewContext) -> CharacterOptionsPanel | None:
    if not context.viewer.can_play or get_campaign(context.snapshot).read_only:
        return None
    ready_made = list_templates(context, TemplateKind.READY_MADE)
    has_ready_made = not all(is_template_taken(context, template) for template in ready_made)
    has_archetypes = bool(list_templates(context, TemplateKind.ARCHETYPE))
    prompts = find_prompts_template(context)
    prompts_uid = prompts.uid if prompts and prompts.sheet.entries else ""
    if not (has_ready_made or has_archetypes or prompts_uid):
        return None
    return CharacterOptionsPanel("template-options", has_ready_made, has_archetypes, prompts_uid)


@register_dialog("template-gallery")
def build_template_gallery_dialog(context: ViewContext) -> TemplateGalleryDialog:
    require_player(context)
    is_ready_made = context.get_param("kind") != TemplateKind.ARCHETYPE
    kind = TemplateKind.READY_MADE if is_ready_made else TemplateKind.ARCHETYPE
    cards = tuple(_build_card(context, template) for template in list_templates(context, kind))
    return TemplateGalleryDialog("template-gallery", is_ready_made, cards)


@register_dialog("compose-character")
def build_compose_character_dialog(context: ViewContext) -> ComposeCharacterDialog:
    require_player(context)
    uid = context.get_param("template")
    template = get_template(context, uid, TemplateKind.ARCHETYPE, TemplateKind.PROMPTS)
    is_archetype = template.kind == TemplateKind.ARCHETYPE
    prisms = list_prism_options(context.snapshot, template.sheet.worldview.prism)
    return ComposeCharacterDialog("compose-character", uid, is_archetype, template.sheet, prisms)


def _build_card(context: ViewContext, template: TemplateData) -> TemplateCard:
    options = get_prism_options(context.snapshot)
    prism = options.get(template.sheet.worldview.prism, options["standard"])
    has_choice = len(list_prism_options(context.snapshot)) > 1
    return TemplateCard(
        template.uid,
        template.summary,
        template.sheet,
        prism=prism if has_choice else None,
        is_taken=is_template_taken(context, template),
    )
