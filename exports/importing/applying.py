"""Writes a plan into a campaign. `exports.importing.runs` makes the whole of it atomic."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from django.utils import timezone

from campaigns.access import ViewContext
from campaigns.cache import get_latest_snapshot
from exports.choices import ItemKind, TargetKind
from exports.import_report import Reason, Report
from exports.importing import conversion
from exports.importing.link_names import choose_page_names
from exports.importing.link_rewriting import LinkRewriter
from exports.importing.page_splitting import split_into_pages
from exports.importing.parallel import map_in_workers
from exports.importing.plan import Choices, ImportPlan
from exports.importing.scanned_files import (
    ScannedDocument,
    ScannedImage,
    ScannedSession,
    SessionContent,
    load_value,
)
from exports.importing.storing.batches import RunWriter
from exports.importing.storing.images import store_images
from exports.importing.storing.pages import ImportedPage, PageStore, build_imported_pages
from exports.importing.storing.seats import SeatStore
from exports.importing.storing.sessions import SessionStore
from exports.importing.storing.sheets import ImportedSheet, SheetStore
from exports.progress import ProgressCallback
from journal.metadata import normalize_folder
from journal.selectors.link_targets import resolve_link_name

# What takes about as long to import as one note.
IMAGE_BYTES_PER_UNIT = 25_000
POSTS_PER_UNIT = 10


class PlanApplier:
    def __init__(
        self, writer: RunWriter, plan: ImportPlan, choices: Choices, on_progress: ProgressCallback
    ) -> None:
        self._writer = writer
        self._plan = plan
        self._kinds = dict(choices)
        self._on_progress = on_progress
        self._report = Report(findings=list(plan.skipped_files))
        self._extra_aliases: dict[str, list[str]] = {}
        self._completed_units = self._total_units = 0.0

    def apply_plan(self) -> Report:
        sheet_names = self._check_documents()
        images = self._plan.list_used_images(self._kinds)
        for path in self._plan.list_unused_image_paths(images):
            self._report.add_finding(Reason.UNUSED_IMAGE, path)
        documents = self._list_documents(TargetKind.PAGE, TargetKind.SHEET, TargetKind.SESSION)
        sessions = [session for document in documents for session in document.sessions]
        self._total_units = sum(map(_estimate_units, [*images, *documents, *sessions]))
        image_uids = store_images(self._writer, images, self._report, self._advance_progress)
        rewriter = self._build_rewriter(sheet_names, image_uids)
        self._store_sessions(rewriter)
        SheetStore(self._writer, self._report).store_sheets(self._iter_sheets(rewriter))
        PageStore(self._writer, self._report).store_pages(self._iter_pages(rewriter))
        return self._report

    def _check_documents(self) -> dict[str, str]:
        """Settle what each document becomes, and return the name of each sheet by path."""
        for document in self._list_documents(TargetKind.SKIP):
            self._report.add_finding(Reason.DESELECTED, document.path)
        sheet_names = {}
        sheets = self._list_documents(TargetKind.SHEET)
        results = map_in_workers(conversion.find_sheet_name, sheets)
        for document, result in zip(sheets, results, strict=True):
            if isinstance(result, str):
                sheet_names[document.path] = result
            else:
                self._replace_sheet_with_page(document, result)
        for document in self._list_documents(TargetKind.PAGE):
            if not document.fits_in_pages:
                self._report.add_finding(Reason.TOO_LONG, document.path)
                self._kinds[document.path] = TargetKind.SKIP
        return sheet_names

    def _replace_sheet_with_page(
        self, document: ScannedDocument, rejection: conversion.SheetRejection
    ) -> None:
        self._report.add_finding(Reason.NOT_A_SHEET, document.path, rejection.message)
        self._kinds[document.path] = TargetKind.PAGE

    def _build_rewriter(self, sheet_names: Mapping[str, str], image_uids: set[str]) -> LinkRewriter:
        snapshot = get_latest_snapshot(self._writer.run.campaign.uid)
        context = ViewContext(snapshot, self._writer.viewer)
        session_names = {
            document.path: document.title
            for document in self._list_documents(TargetKind.SESSION)
            if not document.sessions
        }
        link_names = {**sheet_names, **session_names}
        pages = self._list_documents(TargetKind.PAGE)
        folders = {page.path: self._get_folder(page) for page in pages}
        page_names = choose_page_names(
            context, pages, folders, link_names.values(), self._get_updated_uids()
        )
        for path, (name, is_alias) in page_names.items():
            link_names[path] = name
            self._extra_aliases[path] = [name] if is_alias else []
        is_known_name = cache(lambda name: _is_known_name(context, name))
        return LinkRewriter(self._plan.index, link_names, image_uids, is_known_name, self._report)

    def _get_updated_uids(self) -> set[str]:
        sources = {document.source for document in self._list_documents(TargetKind.PAGE)}
        items = self._writer.load_latest_items(ItemKind.PAGE)
        return {item.target for source, item in items.items() if source in sources}

    def _store_sessions(self, rewriter: LinkRewriter) -> None:
        """Notes come first, in the order of their paths. The logs' sessions follow by date."""
        store = SessionStore(self._writer, self._report)
        seats = SeatStore(self._writer, self._report)
        documents = self._list_documents(TargetKind.SESSION)
        imported_at = timezone.now()
        for document in documents:
            if not document.sessions:
                seat_id = self._writer.run.seat_id
                store.store_session(
                    conversion.build_note_session(rewriter, document, store, seat_id, imported_at)
                )
            self._advance_progress(document)
        log_sessions = [(log, session) for log in documents for session in log.sessions]
        for log, session in sorted(log_sessions, key=lambda pair: pair[1].started_at):
            content: SessionContent = load_value(session.location)
            seats.store_seats([post.author for post, _segments in content.posts])
            store.store_session(
                conversion.build_log_session(rewriter, log, content, seats.seat_ids)
            )
            self._advance_progress(session)

    def _iter_sheets(self, rewriter: LinkRewriter) -> Iterator[ImportedSheet]:
        documents = self._list_documents(TargetKind.SHEET)
        sources = (conversion.build_sheet_source(rewriter, document) for document in documents)
        results = map_in_workers(conversion.parse_sheet_source, sources)
        for document, result in zip(documents, results, strict=True):
            if isinstance(result, conversion.SheetRejection):
                self._replace_sheet_with_page(document, result)
            else:
                self._advance_progress(document)
                yield ImportedSheet(document, result)

    def _iter_pages(self, rewriter: LinkRewriter) -> Iterator[ImportedPage]:
        for document in self._list_documents(TargetKind.PAGE):
            self._advance_progress(document)
            content = load_value(document.location)
            source = conversion.build_note_text(rewriter, document, content, can_embed=True)
            parts = split_into_pages(source)
            if len(parts) != 1:
                self._report.add_finding(Reason.SPLIT if parts else Reason.TOO_LONG, document.path)
            aliases = [*self._extra_aliases.get(document.path, ()), *document.aliases]
            yield from build_imported_pages(document, parts, self._get_folder(document), aliases)

    def _get_folder(self, document: ScannedDocument) -> str:
        names = [self._writer.run.folder, *self._plan.folders[document.path]]
        return normalize_folder("/".join(names))

    def _list_documents(self, *kinds: TargetKind) -> Sequence[ScannedDocument]:
        return [
            document for document in self._plan.documents if self._kinds[document.path] in kinds
        ]

    def _advance_progress(self, value: ScannedImage | ScannedDocument | ScannedSession) -> None:
        self._completed_units += _estimate_units(value)
        self._on_progress(min(1, self._completed_units / self._total_units))


def _estimate_units(value: object) -> float:
    if isinstance(value, ScannedImage):
        return 1 + value.size / IMAGE_BYTES_PER_UNIT
    if isinstance(value, ScannedSession):
        return 1 + value.post_count / POSTS_PER_UNIT
    return 1


def _is_known_name(context: ViewContext, name: str) -> bool:
    targets, _heading = resolve_link_name(context, name)
    return bool(targets)
