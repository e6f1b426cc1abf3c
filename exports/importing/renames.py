"""Recognizes the files of earlier imports that were renamed or moved, by their content."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from exports.importing.paths import build_source_key
from exports.importing.plan import ImportPlan
from exports.importing.scanned_files import ScannedDocument
from exports.selectors.imports import ImportedFile


def assign_sources(plan: ImportPlan, known_files: Mapping[str, ImportedFile]) -> ImportPlan:
    """Give each document the source that it had in `known_files`, or else an unused one."""
    sources_by_key = {build_source_key(file.path): source for source, file in known_files.items()}
    root = _find_renamed_root(plan.documents, known_files)
    sources: dict[str, str] = {}
    unmatched_documents = []
    for document in plan.documents:
        paths = [document.path, f"{root}/{_strip_root(document.path)}" if root else ""]
        candidates = (sources_by_key.pop(build_source_key(path), None) for path in paths)
        if source := next(filter(None, candidates), None):
            sources[document.path] = source
        else:
            unmatched_documents.append(document)
    # Equal content under another root is a copy, such as a template that two vaults share.
    roots = {root, *(_get_root(document.path) for document in plan.documents)} - {None}
    missing_files = {
        source: known_files[source]
        for source in sources_by_key.values()
        if _get_root(known_files[source].path) in roots
    }
    sources |= _match_by_digest(unmatched_documents, missing_files)
    documents = [
        replace(
            document,
            assigned_source=sources.get(document.path)
            or _find_unused_source(document, known_files),
        )
        for document in plan.documents
    ]
    return replace(plan, documents=documents)


def _find_renamed_root(
    documents: Sequence[ScannedDocument], known_files: Mapping[str, ImportedFile]
) -> str | None:
    """Return the former name of the top directory: over half of `documents` are unchanged in it."""
    known_roots = {_get_root(file.path) for file in known_files.values()}
    signatures = {
        (_strip_root(document.path), document.digest)
        for document in documents
        if document.digest and _get_root(document.path) not in ("", *known_roots)
    }
    match_counts = Counter(
        _get_root(file.path)
        for file in known_files.values()
        if (_strip_root(file.path), file.digest) in signatures
    )
    for root, match_count in match_counts.most_common(1):
        if match_count > len(documents) / 2:
            return root
    return None


def _match_by_digest(
    documents: Sequence[ScannedDocument], missing_files: Mapping[str, ImportedFile]
) -> Iterator[tuple[str, str]]:
    """Yield (path, source) for each digest that exactly one document and one file have."""
    sources_by_digest = defaultdict(list)
    for source, file in missing_files.items():
        sources_by_digest[file.digest].append(source)
    document_counts = Counter(document.digest for document in documents)
    for document in documents:
        sources = sources_by_digest[document.digest]
        if document.digest and len(sources) == document_counts[document.digest] == 1:
            yield document.path, sources[0]


def _find_unused_source(document: ScannedDocument, known_files: Mapping[str, ImportedFile]) -> str:
    """A renamed file keeps its first path as its source, and a new file can reuse that path."""
    key = build_source_key(document.path)
    candidates = (f"{key}~{number}" if number else key for number in count())
    return next(source for source in candidates if source not in known_files)


def _get_root(path: str) -> str:
    """Return "" for a file that was selected without a directory."""
    return path.partition("/")[0] if "/" in path else ""


def _strip_root(path: str) -> str:
    return path.partition("/")[2]
