"""The preview of a pack: what importing it would change."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import get_language_info
from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog
from packs.section_labels import SECTION_LABELS
from packs.selectors.existing_items import (
    REPLACED_SECTIONS,
    compute_changed_settings,
    index_existing_items,
    list_item_names,
)
from packs.selectors.sources import PackSource, get_localized_pack
from rulesets.choices import Ties
from rulesets.forms.table_rules import TableRulesForm
from rulesets.packs.pack import Pack
from rulesets.packs.reader import PackIssue
from rulesets.presentation.display_names import get_prism_name


@dataclass(frozen=True)
class PreviewSection:
    label: str
    # Pairs of a name, and whether the campaign already has an item of that name.
    items: tuple[tuple[str, bool], ...]
    replaces_existing: bool


@dataclass(frozen=True)
class PackPreviewDialog(Component):
    template = "packs/preview.html#preview"
    source: PackSource
    name: str
    summary: str
    credits: tuple[str, ...]
    # Pairs of a code and a name.
    languages: tuple[tuple[str, str], ...]
    # Pairs of a label and the new value.
    changed_settings: tuple[tuple[str, str], ...]
    sections: tuple[PreviewSection, ...]


@dataclass(frozen=True)
class PackErrorsDialog(Component):
    template = "packs/preview.html#errors"
    issues: tuple[PackIssue, ...]
    omitted_count: int


@register_dialog("pack-preview")
def build_pack_preview_dialog(context: ViewContext) -> PackPreviewDialog:
    require_gm(context)
    return build_pack_preview(context, PackSource(*map(context.get_param, PackSource._fields)))


def build_pack_preview(context: ViewContext, source: PackSource) -> PackPreviewDialog:
    pack, language = get_localized_pack(context, source)
    existing_items, names = index_existing_items(context), list_item_names(pack)
    sections = tuple(
        PreviewSection(
            str(label),
            tuple((name, bool(existing_items.find_uid(section, name))) for name in names[section]),
            replaces_existing=section in REPLACED_SECTIONS,
        )
        for section, label in SECTION_LABELS.items()
        if names[section]
    )
    settings = compute_changed_settings(context, pack)
    return PackPreviewDialog(
        "pack-preview",
        source._replace(language=language),
        str(pack.name),
        str(pack.summary or ""),
        credits=tuple(str(text) for text in (pack.author, pack.license) if text),
        languages=tuple((code, _get_language_name(code)) for code in pack.languages),
        changed_settings=tuple(_describe_setting(pack, *item) for item in settings.items()),
        sections=sections,
    )


def _get_language_name(code: str) -> str:
    try:
        return get_language_info(code)["name_local"].capitalize()
    except KeyError:
        return code


def _describe_setting(pack: Pack, name: str, value: Any) -> tuple[str, str]:
    if name == "starting_chapters":
        return _("Starting chapters"), ", ".join(value)
    if name == "vocabulary":
        return _("Vocabulary"), ", ".join(_list_renamed_terms(pack)) or _("The usual terms")
    label = str(TableRulesForm.base_fields[name].label)
    if name == "worldviews":
        return label, ", ".join(map(get_prism_name, ("standard", *value)))
    if name == "ties":
        return label, str(Ties(value).label)
    return label, _("Yes") if value else _("No")


def _list_renamed_terms(pack: Pack) -> list[str]:
    vocabulary = pack.vocabulary
    gm_title = vocabulary.gm_label or (_("Time") if vocabulary.gm == "time" else None)
    terms = (gm_title, vocabulary.standard_prism, vocabulary.exploit, vocabulary.fiasco)
    return [str(term) for term in (*terms, *(vocabulary.steps or ())) if term]
