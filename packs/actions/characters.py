"""Commands that start a character from a template, and that remove and restore templates."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.commands import GM, PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.fields import SingleLineField, UidField
from campaigns.selectors import get_campaign
from campaigns.transactions import CommandContext
from packs.choices import TemplateKind
from packs.models import CharacterTemplate
from packs.selectors.existing_items import TEMPLATE_KIND_BY_SECTION, index_existing_items
from packs.selectors.templates import get_template, is_template_taken
from rulesets.selectors.prism_options import get_prism_options
from sheets.actions.characters import create_character_from_sheet
from sheets.actions.versioning import Cause
from sheets.document.limits import MAX_TITLE_LENGTH, MAX_WORDING_LENGTH
from sheets.document.sheet import Chapter, Entry, Sheet, Worldview, copy_with_new_ids, load_sheet
from sheets.forms import NewCharacterForm
from sheets.selectors.worldviews import validate_worldview

ENTRY_FIELD_PATTERN = re.compile(r"wording_(\w{1,16})")


class TemplateForm(forms.Form):
    template = UidField()


@register_command("character.take", TemplateForm, by=PLAYERS)
def take_ready_made_character(context: CommandContext, template: str) -> CommandResult:
    template_data = get_template(context, template, TemplateKind.READY_MADE)
    sheet = template_data.sheet
    if is_template_taken(context, template_data):
        message = gettext("Someone already plays %(name)s. Choose another character.")
        raise CommandRejectedError(message % {"name": sheet.name})
    if sheet.worldview.prism not in get_prism_options(context.snapshot):
        sheet = replace(sheet, worldview=Worldview())
    result = _create_own_character(context, sheet)
    context.update_row(CharacterTemplate, template, character=result.uid)
    return result


class ComposeCharacterForm(TemplateForm):
    """Each entry of the template has the fields `wording_<id>` and `keep_<id>`."""

    name = SingleLineField(MAX_TITLE_LENGTH, label=_("Name"))
    prism = NewCharacterForm.base_fields["prism"]

    def __init__(self, data: Mapping[str, Any], *args: Any) -> None:
        super().__init__(data, *args)
        self.entry_ids = [match[1] for match in map(ENTRY_FIELD_PATTERN.fullmatch, data) if match]
        for entry_id in self.entry_ids:
            self.fields[f"keep_{entry_id}"] = forms.BooleanField(required=False)
            self.fields[f"wording_{entry_id}"] = SingleLineField(
                MAX_WORDING_LENGTH, label=_("Truth"), required=False
            )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        values["wordings"] = {}
        for entry_id in self.entry_ids:
            wording = values.pop(f"wording_{entry_id}", "")
            if values.pop(f"keep_{entry_id}") and wording:
                values["wordings"][entry_id] = wording
        return values


@register_command("character.compose", ComposeCharacterForm, by=PLAYERS)
def compose_character(
    context: CommandContext, template: str, name: str, prism: str, wordings: Mapping[str, str]
) -> CommandResult:
    """Create a character from an archetype or from the prompts. `wordings` is keyed by entry id."""
    sheet = get_template(context, template, TemplateKind.ARCHETYPE, TemplateKind.PROMPTS).sheet
    if not all(map(sheet.find_entry, wordings)):
        raise CommandRejectedError(gettext("This page is out of date. Reload it and try again."))
    chapters = tuple(
        Chapter(
            chapter.title,
            tuple(Entry(wordings[entry.id]) for entry in chapter.entries if entry.id in wordings),
        )
        for chapter in sheet.chapters
    )
    worldview = replace(sheet.worldview, prism=prism or "standard")
    if worldview.prism != sheet.worldview.prism:
        worldview = replace(worldview, mode="normal", scale=1)
    worldview = validate_worldview(context, worldview)
    return _create_own_character(
        context, replace(sheet, name=name, worldview=worldview, chapters=chapters)
    )


def _create_own_character(context: CommandContext, sheet: Sheet) -> CommandResult:
    """Add the starting chapters that `sheet` lacks. The author stays on the current page."""
    titles = {chapter.title for chapter in sheet.chapters}
    starting_titles = get_campaign(context.snapshot).starting_chapters
    missing_chapters = (Chapter(title) for title in starting_titles if title not in titles)
    chapters = (*sheet.chapters, *missing_chapters) or (Chapter(),)
    sheet = copy_with_new_ids(replace(sheet, chapters=chapters))
    players = (context.viewer.seat_uid,)
    uid = create_character_from_sheet(context, sheet, Cause.CREATION, players, shared=False).uid
    return CommandResult(uid=uid, notice=gettext("You play %(name)s.") % {"name": sheet.name})


@register_command("template.remove", TemplateForm, by=GM)
def remove_template(context: CommandContext, template: str) -> CommandResult:
    name = get_template(context, template, *TEMPLATE_KIND_BY_SECTION.values()).sheet.name
    context.update_row(CharacterTemplate, template, removed=True)
    notice = gettext("“%(name)s” is no longer offered to players.") % {"name": name}
    return CommandResult(notice=notice, undo=("template.restore", {"template": template}))


@register_command("template.restore", TemplateForm, by=GM)
def restore_template(context: CommandContext, template: str) -> None:
    """Do nothing if a pack has since added a template of the same name."""
    row = context.require_row(CharacterTemplate, template)
    existing_items, name = index_existing_items(context), load_sheet(row.document).name
    for section, kind in TEMPLATE_KIND_BY_SECTION.items():
        if kind == row.kind and not existing_items.find_uid(section, name):
            context.update_row(CharacterTemplate, template, removed=False)
