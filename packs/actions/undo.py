"""Undoes the last import, except for what the table has edited or used since."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaigns.commands import GM, CommandResult, register_command
from campaigns.fields import UidField
from campaigns.models import CampaignScopedModel, Event
from campaigns.signals import pre_discard
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from journal.models import MapPin
from packs.actions.settings import write_settings
from packs.change_log import (
    RowChange,
    compute_row_digests,
    group_changes_by_model,
    list_owned_querysets,
)
from packs.events import PACK_UNDONE
from packs.models import CharacterTemplate, PackImport
from packs.selectors.existing_items import get_settings
from resolution.models import Bet, CastMember, Consequence, Contribution, Scene, SceneTruth
from rulesets.models import CustomPrism
from rulesets.selectors.prisms import CUSTOM_PRISM_PREFIX
from sheets.models import Character


class UndoImportForm(forms.Form):
    pack_import = UidField()


@register_command("pack.undo", UndoImportForm, by=GM)
def undo_import(context: CommandContext, pack_import: str) -> CommandResult:
    row = context.require_row(PackImport, pack_import)
    current_settings = get_settings(context)
    previous_settings = {
        name: previous
        for name, (previous, imported) in row.setting_changes.items()
        if current_settings[name] == imported
    }
    write_settings(context, previous_settings)
    # In reverse, so that a scene is gone before its cast and Prisms are checked for references.
    change_groups = group_changes_by_model(reversed(row.row_changes))
    kept_count = sum(_revert_changes(context, model, changes) for model, changes in change_groups)
    row.delete()
    context.create_event(PACK_UNDONE(name=row.name), audience=TABLE)
    if kept_count == 0:
        return CommandResult(notice=_("The import is undone."))
    return CommandResult(notice=_("The import is undone, except for what was edited or played."))


def _revert_changes(
    context: CommandContext, model: type[CampaignScopedModel], changes: Sequence[RowChange]
) -> int:
    """Revert `changes` to rows of `model`, and return the number of rows that are kept."""
    uids = [change["uid"] for change in changes]
    digests = compute_row_digests(context, model, uids)
    referenced_uids = _find_referenced_uids(context, model, uids)
    kept_count = 0
    discarded_uids = []
    for change in changes:
        uid = change["uid"]
        if digests[uid] != change["digest"]:
            kept_count += 1
        elif change["previous"] is not None:
            context.update_row(model, uid, **change["previous"])
        elif uid in referenced_uids:
            kept_count += 1
        elif model in (Scene, Character):
            discarded_uids.append(uid)
        else:
            context.update_row(model, uid, removed=True)
    if discarded_uids:
        # In one batch, because each `delete()` queries every related table.
        _delete_owned_rows(context, model, discarded_uids)
    return kept_count


def _find_referenced_uids(
    context: CommandContext, model: type[CampaignScopedModel], uids: Sequence[str]
) -> set[str]:
    query = context.get_queryset
    # Each is a queryset, and its lookup that holds the reference.
    references_by_model: dict[type[CampaignScopedModel], list[tuple[QuerySet[Any], str]]] = {
        Scene: [(query(Event), "scene"), (query(MapPin), "target")],
        SceneTruth: [(query(Bet), "truth")],
        Character: [
            (CastMember.with_removed.filter(campaign=context.snapshot.pk), "character"),
            (query(Contribution), "character"),
            (query(Bet), "sheet"),
            (query(Consequence), "character"),
            (query(Event), "character"),
            (query(MapPin), "target"),
            (query(Character).filter(players__isnull=False), "uid"),
        ],
        CustomPrism: [
            (query(Character), "worldview__prism"),
            (query(CharacterTemplate).filter(removed=False), "document__worldview__prism"),
            (query(Scene), "place_prism"),
            (query(Contribution), "override__prism"),
        ],
    }
    prefix = CUSTOM_PRISM_PREFIX if model is CustomPrism else ""
    keys = [prefix + uid for uid in uids]
    return {
        key.removeprefix(prefix)
        for queryset, lookup in references_by_model.get(model, ())
        for key in queryset.filter(**{f"{lookup}__in": keys}).values_list(lookup, flat=True)
    }


def _delete_owned_rows(
    context: CommandContext, model: type[CampaignScopedModel], uids: Sequence[str]
) -> None:
    for queryset, _lookup in list_owned_querysets(context, model, uids):
        for row in queryset:
            pre_discard.send(queryset.model, instance=row)
        queryset.delete()
