"""Creates and updates journal pages from imported notes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from campaigns.merging.fields import decode_base, encode_base, matches_base
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS
from exports.choices import ItemKind
from exports.import_report import Outcome, Reason, Report
from exports.importing.link_rewriting import format_wiki_link
from exports.importing.note_scanning import format_line
from exports.importing.scanned_files import ScannedDocument
from exports.importing.storing.batches import RunWriter
from exports.importing.storing.deletion import delete_rows, list_referenced_uids
from exports.importing.storing.merging import merge_import
from exports.models import ImportedItem
from journal import limits, saving
from journal.metadata import append_former_path, normalize_aliases, normalize_folder, normalize_tags
from journal.models import Page, PageVersion

# No version keeps these.
METADATA_FIELDS = ("folder", "tags", "aliases")
MULTILINE_FIELDS = ("source", "tags", "aliases")
# An edit of one of these keeps a page from being deleted by an undo. A move does not.
TYPED_FIELDS = ("title", "source", "tags", "aliases")


@dataclass(frozen=True)
class ImportedPage:
    document: ScannedDocument
    # The title, the source and the metadata. A list has one item per line, so that it merges.
    values: Mapping[str, str]


def build_imported_pages(
    document: ScannedDocument, parts: Sequence[str], folder: str, aliases: Sequence[str]
) -> list[ImportedPage]:
    """Each of `parts` after the first has a numbered title, and a link from the previous one."""
    pages = []
    for number, part in enumerate(parts, start=1):
        source = part
        if number < len(parts):
            next_title = _format_part_title(document, number + 1)
            next_path = f"{folder}/{next_title}" if folder else next_title
            source += f"\n\n→ {format_wiki_link(next_path, '', next_title)}"
        if number == 1:
            pages.append(_build_imported_page(document, source, folder, aliases))
        else:
            title = _format_part_title(document, number)
            part_document = replace(
                document, title=title, assigned_source=f"{document.source}#{number}"
            )
            pages.append(_build_imported_page(part_document, source, folder, ()))
    return pages


def _format_part_title(document: ScannedDocument, number: int) -> str:
    suffix = f" · {number}"
    return format_line(document.title, limits.MAX_TITLE_LENGTH - len(suffix)) + suffix


def _build_imported_page(
    document: ScannedDocument, source: str, folder: str, aliases: Sequence[str]
) -> ImportedPage:
    metadata = _parse_metadata(
        {
            "folder": format_line(folder, limits.MAX_FOLDER_LENGTH),
            "tags": "\n".join(format_line(tag, limits.MAX_FOLDER_LENGTH) for tag in document.tags),
            "aliases": "\n".join(map(format_line, aliases)),
        }
    )
    values = {"title": document.title, "source": source, **_format_metadata(**metadata)}
    return ImportedPage(document, values)


class PageStore:
    def __init__(self, writer: RunWriter, report: Report) -> None:
        self._writer = writer
        self._report = report
        self._items = writer.load_latest_items(ItemKind.PAGE)

    def store_pages(self, pages: Iterable[ImportedPage]) -> None:
        self._writer.write_values(pages, self._store_page)

    def _store_page(self, context: CommandContext, page: ImportedPage) -> None:
        item = self._items.get(page.document.source)
        row = context.get_queryset(Page).filter(uid=item.target).first() if item else None
        base = encode_base(**page.values)
        if not (item and row):
            fields = self._create_page(context, page)
        elif row.deleted_at:
            self._report.add_finding(Reason.DELETED, page.document.path)
            return
        elif item.base == base:
            self._report.count_outcome(Outcome.UNCHANGED)
            return
        else:
            fields = self._update_page(context, page, item, row)
        self._writer.record_item(
            context, ItemKind.PAGE, source=page.document.source, base=base, **fields
        )

    def _create_page(self, context: CommandContext, page: ImportedPage) -> dict[str, Any]:
        """Return the fields of its `ImportedItem`."""
        values = page.values
        metadata = _parse_metadata(values)
        row = saving.create_page(context, values["title"], values["source"], GMS, **metadata)
        self._report.count_outcome(Outcome.PAGE)
        return {"target": row.uid, "is_new": True}

    def _update_page(
        self, context: CommandContext, page: ImportedPage, item: ImportedItem, row: Page
    ) -> dict[str, Any]:
        """Return the fields of its `ImportedItem`."""
        current = _get_page_values(row)
        bases = decode_base(item.base)
        merge = merge_import(bases, current, page.values, MULTILINE_FIELDS, limits.MAX_PAGE_LENGTH)
        if merge.conflicts:
            self._report.add_finding(Reason.CONFLICT, page.document.path)
        values = current | merge.changes
        version_uid = ""
        if not merge.changes.keys().isdisjoint(("title", "source")):
            saving.save_page(context, row.uid, values["title"], values["source"])
            version_uid = _list_latest_versions(row)[0].uid
        previous = {name: current[name] for name in METADATA_FIELDS if name in merge.changes}
        if previous:
            _set_metadata(context, row, values)
        self._report.count_outcome(Outcome.UPDATED if merge.changes else Outcome.UNCHANGED)
        return {"target": row.uid, "is_new": False, "version": version_uid, "previous": previous}


def revert_page(context: CommandContext, item: ImportedItem) -> bool:
    """Return False if the page was edited or used since, and is therefore kept."""
    if not (row := context.get_queryset(Page).filter(uid=item.target).first()):
        return True
    values, bases = _get_page_values(row), decode_base(item.base)
    if item.is_new:
        is_intact = all(matches_base(bases.get(name, ()), values[name]) for name in TYPED_FIELDS)
        if not is_intact or list_referenced_uids(context, "pages", [row.uid], ["page_versions"]):
            return False
        delete_rows(context, Page, [row.pk])
        return True
    if item.version:
        latest_version, *older_versions = _list_latest_versions(row)
        if latest_version.uid != item.version or not older_versions:
            return False
        latest_version.delete()
        fields = {name: getattr(older_versions[0], name) for name in ("title", "text", "gm_text")}
        context.update_row(Page, row.uid, **fields)
    if item.previous:
        # A merge, so that what was changed on the site since the import is kept.
        merge = merge_import(bases, values, item.previous, MULTILINE_FIELDS, limits.MAX_PAGE_LENGTH)
        _set_metadata(context, row, values | merge.changes)
    return True


def _set_metadata(context: CommandContext, row: Page, values: Mapping[str, str]) -> None:
    fields = _parse_metadata(values)
    if fields["folder"] != row.folder:
        fields["former_paths"] = append_former_path(
            row.former_paths, row.folder, row.title, row.audience
        )
    context.update_row(Page, row.uid, **fields)


def _list_latest_versions(page: Page) -> list[PageVersion]:
    return list(PageVersion.objects.filter(page=page).order_by("-pk")[:2])


def _get_page_values(row: Page) -> dict[str, str]:
    metadata = _format_metadata(row.folder, row.tags, row.aliases)
    return {"title": row.title, "source": row.gm_text or row.text, **metadata}


def _format_metadata(folder: str, tags: Sequence[str], aliases: Sequence[str]) -> dict[str, str]:
    return {"folder": folder, "tags": "\n".join(tags), "aliases": "\n".join(aliases)}


def _parse_metadata(values: Mapping[str, str]) -> dict[str, Any]:
    tags = (tag[: limits.MAX_TAG_LENGTH] for tag in normalize_tags(values["tags"].split("\n")))
    return {
        "folder": normalize_folder(values["folder"][: limits.MAX_FOLDER_LENGTH]),
        "tags": normalize_aliases(tags)[: limits.MAX_TAG_COUNT],
        "aliases": normalize_aliases(values["aliases"].split("\n"))[: limits.MAX_ALIAS_COUNT],
    }
