"""Creates and updates characters from imported notes."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from campaigns import markdown
from campaigns.commands import CommandRejectedError
from campaigns.merging.lines import Choice
from campaigns.transactions import CommandContext
from campaigns.visibility import GMS
from exports.choices import ItemKind
from exports.import_report import Outcome, Reason, Report
from exports.importing.scanned_files import ScannedDocument
from exports.importing.storing.batches import RunWriter
from exports.importing.storing.deletion import delete_rows, list_referenced_uids
from exports.models import ImportedItem
from search.indexing import index_document
from search.sources.sheets import SheetSource
from sheets.actions import versioning
from sheets.actions.prose_images import grant_prose_images
from sheets.document.limits import SheetError
from sheets.document.markdown.parser import parse_sheet
from sheets.document.markdown.serializer import serialize_sheet
from sheets.document.merge import merge_sheets
from sheets.document.sheet import Sheet, Worldview, load_sheet
from sheets.loaders import get_characters
from sheets.models import Character, SheetVersion
from sheets.selectors.worldviews import validate_worldview


@dataclass(frozen=True)
class ImportedSheet:
    document: ScannedDocument
    sheet: Sheet


class SheetStore:
    def __init__(self, writer: RunWriter, report: Report) -> None:
        self._writer = writer
        self._report = report
        self._items = writer.load_latest_items(ItemKind.SHEET)

    def store_sheets(self, sheets: Iterable[ImportedSheet]) -> None:
        self._writer.write_values(sheets, self._store_sheet)

    def _store_sheet(self, context: CommandContext, imported: ImportedSheet) -> None:
        document = imported.document
        sheet = replace(imported.sheet, worldview=self._get_worldview(context, imported))
        base = serialize_sheet(sheet)
        item = self._items.get(document.source)
        if item and item.target not in get_characters(context.snapshot):
            item = None
        if item and item.base == base:
            self._report.count_outcome(Outcome.UNCHANGED)
            return
        if item:
            uid, version_uid = item.target, self._update_sheet(context, item, document, sheet)
        else:
            uid = versioning.create_character(context, sheet, versioning.Cause.IMPORT, audience=GMS)
            version_uid = _list_latest_versions(context, uid, 1)[0].uid
        self._report.count_outcome(Outcome.UPDATED if item else Outcome.SHEET)
        prose = "\n\n".join(entry.wording for entry in sheet.entries if not entry.is_truth)
        character_id = get_characters(context.snapshot)[uid].pk
        grant_prose_images(context, character_id, set(markdown.extract_image_uids(prose)))
        self._writer.record_item(
            context,
            ItemKind.SHEET,
            source=document.source,
            target=uid,
            is_new=not item,
            version=version_uid,
            base=base,
        )

    def _get_worldview(self, context: CommandContext, imported: ImportedSheet) -> Worldview:
        try:
            return validate_worldview(context, imported.sheet.worldview)
        except CommandRejectedError as error:
            self._report.add_finding(Reason.WORLDVIEW, imported.document.path, error.message)
            return Worldview()

    def _update_sheet(
        self, context: CommandContext, item: ImportedItem, document: ScannedDocument, sheet: Sheet
    ) -> str:
        """Return the uid of the new version, or "" if the sheet already said the same."""

        def merge_import(current: Sheet) -> Sheet:
            merge = merge_sheets(_parse_base(item.base), current, sheet, Choice.BOTH)
            if merge.header_conflicts or merge.part_conflicts:
                self._report.add_finding(Reason.CONFLICT, document.path)
            site_values = {change.field: change.before for change in merge.header_conflicts}
            return replace(merge.sheet, **site_values)

        version = versioning.edit_sheet(context, item.target, merge_import, versioning.Cause.IMPORT)
        return version.uid if version.revision == context.revision else ""


def revert_sheet(context: CommandContext, item: ImportedItem) -> bool:
    """Return False if the character was edited or used since, and is therefore kept."""
    versions = _list_latest_versions(context, item.target, 2)
    if not versions or not item.version:
        return True
    if item.is_new:
        return _delete_unused_character(context, item, versions[0])
    if versions[0].uid != item.version or len(versions) == 1:
        return False
    latest_version, previous_version = versions
    delete_rows(context, SheetVersion, [latest_version.pk])
    sheet = load_sheet(previous_version.document)
    header = {"name": sheet.name, "portrait": sheet.portrait, "worldview": asdict(sheet.worldview)}
    context.update_row(Character, item.target, **header)
    source = SheetSource()
    document = source.build_document(previous_version)
    index_document(context.snapshot.pk, source, document, is_new=False)
    return True


def _delete_unused_character(
    context: CommandContext, item: ImportedItem, latest_version: SheetVersion
) -> bool:
    character = get_characters(context.snapshot)[item.target]
    imported_version = context.get_queryset(SheetVersion).filter(uid=item.version).first()
    if not imported_version or imported_version.document != latest_version.document:
        return False
    owned_tables = ("sheet_versions", "character_images")
    is_referenced = list_referenced_uids(context, "characters", [item.target], owned_tables)
    if character.is_player_character or is_referenced:
        return False
    delete_rows(context, Character, [character.pk])
    return True


def _list_latest_versions(
    context: CommandContext, character_uid: str, count: int
) -> list[SheetVersion]:
    versions = context.get_queryset(SheetVersion).filter(character__uid=character_uid)
    return list(versions.order_by("-pk")[:count])


def _parse_base(base: str) -> Sheet:
    """A base from a campaign export is not validated. Without one, both sides' parts are kept."""
    try:
        return parse_sheet(base)
    except SheetError:
        return versioning.EMPTY_SHEET
