"""Commands that move, tag and share many pages at once, each with an Undo."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import batched

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.commands import PLAYERS, CommandRejectedError, CommandResult, register_command
from campaigns.edits import Edit
from campaigns.transactions import CommandContext
from journal import forms, limits
from journal.actions.pages import build_page_audience, require_page_manager
from journal.choices import PageVisibility
from journal.metadata import append_former_path, normalize_aliases, normalize_tags
from journal.models import Page
from journal.page_changes import PageChange, PageSelection, serialize_changes
from journal.page_data import PageEntry
from journal.saving import restrict_latest_versions, set_page_audience
from journal.selectors.listing import list_selected_entries
from journal.selectors.pages import can_manage_page, can_share_with_folder, get_journal_page

UPDATE_BATCH_SIZE = 500


@register_command("page.describe", forms.DescribePageForm, by=PLAYERS)
def describe_page(context: CommandContext, page: str, edit: Edit, **submitted: str) -> None:
    """Set the folder, the tags and the aliases of one page."""
    entries = _require_entries(context, PageSelection(page_uids=(page,)))
    changes = edit.merge_changes(get_journal_page(context, page).metadata_fields, submitted)
    if "folder" in changes:
        _move_pages(context, {entries[0]: changes["folder"]})
    if "tags" in changes:
        context.update_row(Page, page, tags=normalize_tags([changes["tags"]]))
    if "aliases" in changes:
        context.update_row(Page, page, aliases=normalize_aliases(changes["aliases"].split("\n")))


@register_command("pages.move", forms.MovePagesForm, by=PLAYERS)
def move_pages(context: CommandContext, selection: PageSelection, folder: str) -> CommandResult:
    folders = dict.fromkeys(_require_entries(context, selection), folder)
    return _build_move_result(_move_pages(context, folders))


@register_command("folder.rename", forms.RenameFolderForm, by=PLAYERS)
def rename_folder(context: CommandContext, previous_folder: str, folder: str) -> CommandResult:
    """Move the pages that the author can view. An existing `folder` is merged with."""
    entries = _require_entries(context, PageSelection(folder=previous_folder))
    folders = {entry: folder + entry.folder.removeprefix(previous_folder) for entry in entries}
    result = _build_move_result(_move_pages(context, folders))
    return replace(result, page_params={"folder": folder})


@register_command("pages.tag", forms.TagPagesForm, by=PLAYERS)
def tag_pages(
    context: CommandContext, selection: PageSelection, tags: str, remove: bool
) -> CommandResult:
    names = normalize_tags([tags])

    def compute_tags(entry: PageEntry) -> tuple[str, ...]:
        if remove:
            return tuple(tag for tag in entry.tags if tag not in names)
        return tuple(dict.fromkeys([*entry.tags, *names]))

    entries = _require_entries(context, selection)
    tagged = _set_tags(context, {entry: compute_tags(entry) for entry in entries})
    message = ngettext(
        "Tags changed on %(count)d page.", "Tags changed on %(count)d pages.", len(tagged)
    )
    return _build_result(message, tagged, lambda entry: PageChange(tags=entry.tags))


@register_command("pages.share", forms.SharePagesForm, by=PLAYERS)
def share_pages(
    context: CommandContext, selection: PageSelection, readers: PageVisibility
) -> CommandResult:
    """A player's selection is narrowed to their own pages."""
    entries = _require_entries(context, selection)
    can_share = can_share_with_folder if selection.page_uids is None else can_manage_page
    own_entries = [entry for entry in entries if can_share(context.viewer, entry)]
    if not own_entries:
        require_page_manager(context, entries[0])
    shared = _share_pages(context, dict.fromkeys(own_entries, readers))
    message = ngettext(
        "Readers changed for %(count)d page.", "Readers changed for %(count)d pages.", len(shared)
    )
    return _build_result(
        message,
        shared,
        lambda entry: PageChange(readers=PageVisibility.from_audience(entry.audience)),
    )


@register_command("pages.undo", forms.UndoPageChangesForm, by=PLAYERS)
def undo_page_changes(context: CommandContext, changes: Mapping[str, PageChange]) -> None:
    """`changes` comes from the browser, so it is authorized like the command that it undoes."""
    entries = _require_entries(context, PageSelection(page_uids=tuple(changes)))
    pairs = [(entry, changes[entry.uid]) for entry in entries]
    _move_pages(context, {entry: each.folder for entry, each in pairs if each.folder is not None})
    _set_tags(context, {entry: each.tags for entry, each in pairs if each.tags is not None})
    readers_by_entry = {entry: each.readers for entry, each in pairs if each.readers}
    for entry in readers_by_entry:
        require_page_manager(context, entry)
    _share_pages(context, readers_by_entry, is_undo=True)


def _require_entries(context: CommandContext, selection: PageSelection) -> list[PageEntry]:
    if entries := list_selected_entries(context, selection):
        return entries
    raise CommandRejectedError(_("That is no longer there."))


def _move_pages(context: CommandContext, folders: Mapping[PageEntry, str]) -> list[PageEntry]:
    """Record each former path, so that the `[[folder/Title]]` links to it still resolve."""
    moved = {entry.uid: entry for entry, folder in folders.items() if entry.folder != folder}
    if any(len(folder) > limits.MAX_FOLDER_LENGTH for folder in folders.values()):
        message = _("A folder’s path may have %(length)d characters.")
        raise CommandRejectedError(message % {"length": limits.MAX_FOLDER_LENGTH}, field="folder")
    for uids in batched(moved, UPDATE_BATCH_SIZE, strict=False):
        pages = context.get_queryset(Page).filter(uid__in=uids)
        for pk, uid, former_paths in list(pages.values_list("pk", "uid", "former_paths")):
            entry = moved[uid]
            paths = append_former_path(former_paths, entry.folder, entry.title, entry.audience)
            Page.objects.filter(pk=pk).update(folder=folders[entry], former_paths=paths)
    return list(moved.values())


def _set_tags(
    context: CommandContext, tags_by_entry: Mapping[PageEntry, tuple[str, ...]]
) -> list[PageEntry]:
    changed = {entry: tags for entry, tags in tags_by_entry.items() if entry.tags != tags}
    for tags, uids in _group_uids(changed.items()).items():
        if len(tags) > limits.MAX_TAG_COUNT:
            message = _("A page may have %(count)d tags.") % {"count": limits.MAX_TAG_COUNT}
            raise CommandRejectedError(message, field="tags")
        for batch in batched(uids, UPDATE_BATCH_SIZE, strict=False):
            context.get_queryset(Page).filter(uid__in=batch).update(tags=list(tags))
    return list(changed)


def _share_pages(
    context: CommandContext,
    readers_by_entry: Mapping[PageEntry, PageVisibility],
    *,
    is_undo: bool = False,
) -> list[PageEntry]:
    audiences = {
        entry: build_page_audience(context, readers, entry.author_seat_uid)
        for entry, readers in readers_by_entry.items()
    }
    changed = {
        entry: audience for entry, audience in audiences.items() if entry.audience != audience
    }
    for audience, uids in _group_uids(changed.items()).items():
        if is_undo:
            restrict_latest_versions(context, uids, audience)
        set_page_audience(context, uids, audience)
    return list(changed)


def _group_uids[T](pairs: Iterable[tuple[PageEntry, T]]) -> dict[T, list[str]]:
    uids_by_value = defaultdict(list)
    for entry, value in pairs:
        uids_by_value[value].append(entry.uid)
    return uids_by_value


def _build_move_result(moved: Sequence[PageEntry]) -> CommandResult:
    message = ngettext("%(count)d page moved.", "%(count)d pages moved.", len(moved))
    return _build_result(message, moved, lambda entry: PageChange(folder=entry.folder))


def _build_result(
    message: str, entries: Sequence[PageEntry], build_reversal: Callable[[PageEntry], PageChange]
) -> CommandResult:
    """`entries` are the changed pages, as they were before the command."""
    if not entries:
        return CommandResult(notice=_("No page needed this change."))
    reversals = _group_uids((entry, build_reversal(entry)) for entry in entries)
    undo = ("pages.undo", {"changes": serialize_changes(reversals)})
    return CommandResult(notice=message % {"count": len(entries)}, undo=undo)
