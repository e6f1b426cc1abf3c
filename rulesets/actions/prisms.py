"""Commands for custom Prisms.

Each roll stores a copy of its Prism, so past rolls are unaffected.
"""

from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit
from campaigns.fields import UidField
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from rulesets.events import PRISM_BUILT, PRISM_CHANGED, PRISM_REMOVED, PRISM_RESTORED
from rulesets.forms.prisms import PrismForm, format_prism_parts
from rulesets.limits import MAX_CUSTOM_PRISM_COUNT
from rulesets.models import CustomPrism
from rulesets.selectors.prisms import CUSTOM_PRISM_PREFIX, get_custom_prisms


class PrismUidForm(forms.Form):
    prism = UidField()


@register_command("prism.save", PrismForm, by=GM)
def save_prism(
    context: CommandContext, prism: str, name: str, parts: dict[str, Any], edit: Edit
) -> CommandResult:
    if prism:
        row = context.require_row(CustomPrism, prism)
        # The parts merge as a whole, because a mix of two valid Prisms may be invalid.
        changes = edit.merge_changes(
            {"name": row.name, "parts": format_prism_parts(row.parts)},
            {"name": name, "parts": format_prism_parts(parts)},
        )
        name = changes.get("name", row.name)
        parts = parts if "parts" in changes else row.parts
    _validate_prism_name_and_count(context, name, prism)
    if prism:
        context.update_row(CustomPrism, prism, name=name, parts=parts, removed=False)
        context.create_event(PRISM_CHANGED(name=name), audience=TABLE)
    else:
        prism = context.create_row(CustomPrism, name=name, parts=parts).uid
        context.create_event(PRISM_BUILT(name=name), audience=TABLE)
    return CommandResult(uid=prism, redirect_url=reverse("prisms", args=[context.snapshot.uid]))


@register_command("prism.remove", PrismUidForm, by=GM)
def remove_prism(context: CommandContext, prism: str) -> CommandResult:
    row = context.require_row(CustomPrism, prism)
    if not row.removed:
        context.update_row(CustomPrism, prism, removed=True)
        context.create_event(PRISM_REMOVED(name=row.name), audience=TABLE)
    notice = _("“%(name)s” is removed. Past rolls keep it.") % {"name": row.name}
    return CommandResult(notice=notice, undo=("prism.restore", {"prism": prism}))


@register_command("prism.restore", PrismUidForm, by=GM)
def restore_prism(context: CommandContext, prism: str) -> None:
    row = context.require_row(CustomPrism, prism)
    if row.removed:
        _validate_prism_name_and_count(context, row.name, prism)
        context.update_row(CustomPrism, prism, removed=False)
        context.create_event(PRISM_RESTORED(name=row.name), audience=TABLE)


def _validate_prism_name_and_count(context: CommandContext, name: str, prism_uid: str) -> None:
    other_prisms = [
        other
        for code, other in get_custom_prisms(context.snapshot).items()
        if code != CUSTOM_PRISM_PREFIX + prism_uid
    ]
    if any(other.name.casefold() == name.casefold() for other in other_prisms):
        raise CommandRejectedError(
            _("This table already has a Prism with that name."), field="name"
        )
    if len(other_prisms) >= MAX_CUSTOM_PRISM_COUNT:
        raise CommandRejectedError(
            _("A table has at most %(most)s Prisms of its own.") % {"most": MAX_CUSTOM_PRISM_COUNT}
        )
