"""What the files of an import can become, before anything is written."""

import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from campaigns.commands import CommandRejectedError
from campaigns.sorting import compute_sort_key
from exports.choices import TargetKind
from exports.import_report import Finding
from exports.importing import paths
from exports.importing.file_index import FileIndex
from exports.importing.note_scanning import format_line
from exports.importing.parallel import map_in_workers
from exports.importing.scanned_files import ScannedDocument, ScannedImage
from exports.importing.scanning import ScanResult, scan_files
from exports.importing.unpacking import SourceFile
from exports.progress import ProgressCallback

FILES_PER_JOB = 20

# The `TargetKind` of each document, by path.
type Choices = Mapping[str, TargetKind]


@dataclass(frozen=True)
class ImportPlan:
    # That of the imported directory, or else of the first file.
    name: str
    # A proposal, for a new campaign.
    campaign_name: str
    # In natural order of their paths.
    documents: Sequence[ScannedDocument]
    images: Sequence[ScannedImage]
    skipped_files: Sequence[Finding]
    # The names of each document's journal folder, by path.
    folders: Mapping[str, tuple[str, ...]]

    @cached_property
    def index(self) -> FileIndex:
        return FileIndex([*self.documents, *self.images, *self.skipped_files])

    @property
    def sources(self) -> set[str]:
        return {document.source for document in self.documents}

    @property
    def default_folder(self) -> str:
        """In an existing campaign, a directory becomes a folder, and loose files need none."""
        return self.name if "/" in self.documents[0].path else ""

    def build_default_choices(self, earlier_choices: Mapping[str, str]) -> dict[str, TargetKind]:
        """`earlier_choices` are those of the campaign's earlier imports, by source."""
        choices = {}
        for document in self.documents:
            kind = TargetKind(earlier_choices.get(document.source, document.detected_kind))
            is_allowed = kind in document.allowed_kinds
            choices[document.path] = kind if is_allowed else document.detected_kind
        return choices

    def list_used_images(self, choices: Choices) -> list[ScannedImage]:
        files: list[object] = []
        for document in self.documents:
            if choices[document.path] == TargetKind.SHEET:
                files.append(self.index.find_portrait(document))
            if choices[document.path] != TargetKind.SKIP:
                for reference in document.image_references:
                    files.append(self.index.resolve_reference(document, reference)[0])
        return list(dict.fromkeys(file for file in files if isinstance(file, ScannedImage)))

    def list_unused_image_paths(self, used_images: Sequence[ScannedImage]) -> list[str]:
        used_paths = {image.path for image in used_images}
        return [image.path for image in self.images if image.path not in used_paths]


def build_plan(
    files: Sequence[SourceFile], staging_directory: Path, on_progress: ProgressCallback
) -> ImportPlan:
    sorted_files = sorted(files, key=lambda file: list(map(compute_sort_key, file.path.split("/"))))
    located_files = [
        (file, staging_directory / f"{index}.content") for index, file in enumerate(sorted_files)
    ]
    results: list[ScanResult] = []
    for batch in map_in_workers(scan_files, batched(located_files, FILES_PER_JOB, strict=False)):
        results += batch
        on_progress(len(results) / len(files))
    documents = [result for result in results if isinstance(result, ScannedDocument)]
    skipped_files = [result for result in results if isinstance(result, Finding)]
    if not documents:
        raise CommandRejectedError(_describe_empty_import(skipped_files))
    root, _separator, rest = documents[0].path.partition("/")
    name = format_line(paths.strip_notion_id(root) if rest else paths.get_display_name(root))
    folders = _compute_folders(documents)
    # This site's vault has a table of contents with the name of its directory.
    if any(document.path == f"{root}/{root}.md" for document in documents):
        documents, folders = _adapt_site_vault(documents, folders)
    index_titles = (
        document.title
        for document in documents
        if not folders[document.path] and _is_main_note(document, documents, root)
    )
    images = [result for result in results if isinstance(result, ScannedImage)]
    return ImportPlan(name, next(index_titles, name), documents, images, skipped_files, folders)


def _describe_empty_import(skipped_files: Sequence[Finding]) -> str:
    message = _("There is nothing to import: no Markdown note, Word document or Discord log.")
    unreadable_files = [finding for finding in skipped_files if finding.detail]
    return " ".join([message, *(f"{file.path}: {file.detail}" for file in unreadable_files[:3])])


def _is_main_note(
    document: ScannedDocument, documents: Sequence[ScannedDocument], root: str
) -> bool:
    directory = posixpath.dirname(document.path)
    if not (paths.is_index_path(document.path) or document.path == f"{root}/{root}.md"):
        return False
    return all(other.path.startswith(f"{directory}/") for other in documents)


def _compute_folders(documents: Sequence[ScannedDocument]) -> dict[str, tuple[str, ...]]:
    """Omit the directories that all documents share, and those that hold only their index."""
    document_counts = Counter(
        parent for document in documents for parent in PurePosixPath(document.path).parents
    )
    folders = {}
    for document in documents:
        directory = PurePosixPath(document.path).parent
        if paths.is_index_path(document.path) and document_counts[directory] == 1:
            directory = directory.parent
        folders[document.path] = tuple(map(paths.strip_notion_id, directory.parts))
    shared_count = paths.count_shared_names(*folders.values())
    return {path: names[shared_count:] for path, names in folders.items()}


def _adapt_site_vault(
    documents: Sequence[ScannedDocument], folders: Mapping[str, tuple[str, ...]]
) -> tuple[list[ScannedDocument], dict[str, tuple[str, ...]]]:
    """Put the journal's pages back at its top level, and make pages of a character's old sheets."""
    journal_names = _list_translations(gettext_noop("Journal"))
    past_sheet_names = _list_translations(gettext_noop("Past sheets"))
    adapted_documents, adapted_folders = [], dict(folders)
    for document in documents:
        top_name, *other_names = folders[document.path] or ("",)
        if top_name in journal_names:
            adapted_folders[document.path] = tuple(other_names)
        if top_name in (*journal_names, *past_sheet_names) and not document.sessions:
            document = replace(document, detected_kind=TargetKind.PAGE)
        adapted_documents.append(document)
    return adapted_documents, adapted_folders


def _list_translations(message: str) -> list[str]:
    translations = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            translations.append(translation.gettext(message))
    return translations
