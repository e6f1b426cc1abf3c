"""Selectors for ready-made characters, archetypes and chapter prompts."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_found
from campaigns.cache import Snapshot, cache_by_revision
from packs.choices import TemplateKind
from packs.models import CharacterTemplate
from sheets.document.sheet import Sheet, load_sheet
from sheets.selectors.characters import list_player_characters


@dataclass(frozen=True)
class TemplateData:
    uid: str
    kind: str
    summary: str
    sheet: Sheet
    character_uid: str


@cache_by_revision
def _load_templates(snapshot: Snapshot) -> tuple[TemplateData, ...]:
    rows = CharacterTemplate.objects.filter(campaign=snapshot.pk, removed=False).order_by("pk")
    return tuple(
        TemplateData(row.uid, row.kind, row.summary, load_sheet(row.document), row.character)
        for row in rows
    )


def list_templates(context: ViewContext, *kinds: str) -> list[TemplateData]:
    return [template for template in _load_templates(context.snapshot) if template.kind in kinds]


def get_template(context: ViewContext, uid: str, *kinds: str) -> TemplateData:
    matches = (template for template in list_templates(context, *kinds) if template.uid == uid)
    return require_found(next(matches, None))


def find_prompts_template(context: ViewContext) -> TemplateData | None:
    return next(iter(list_templates(context, TemplateKind.PROMPTS)), None)


def is_template_taken(context: ViewContext, template: TemplateData) -> bool:
    """A retired character frees its template, and one hidden from the viewer does not hold it."""
    characters = list_player_characters(context)
    return any(character.uid == template.character_uid for character in characters)
