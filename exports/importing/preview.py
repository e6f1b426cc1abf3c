"""The tree of folders and files that the preview shows."""

from collections.abc import Collection
from dataclasses import dataclass, field

from campaigns.sorting import compute_sort_key
from exports.choices import TargetKind
from exports.importing.paths import is_index_path
from exports.importing.plan import Choices, ImportPlan


@dataclass(frozen=True)
class PreviewFile:
    # Its position in `ImportPlan.documents`.
    index: int
    title: str
    file_name: str
    kind: TargetKind
    allowed_kinds: list[TargetKind]
    # 0 unless it is a chat log.
    session_count: int
    is_update: bool


@dataclass
class PreviewFolder:
    name: str
    files: list[PreviewFile] = field(default_factory=list)
    subfolders: dict[str, PreviewFolder] = field(default_factory=dict)
    # Including those of its subfolders.
    file_count: int = 0

    @property
    def sorted_subfolders(self) -> list[PreviewFolder]:
        return [self.subfolders[name] for name in sorted(self.subfolders, key=compute_sort_key)]


def build_preview_tree(
    plan: ImportPlan, choices: Choices, imported_sources: Collection[str]
) -> PreviewFolder:
    root = PreviewFolder(plan.name, file_count=len(plan.documents))
    for index, document in enumerate(plan.documents):
        folder = root
        for name in plan.folders[document.path]:
            folder = folder.subfolders.setdefault(name, PreviewFolder(name))
            folder.file_count += 1
        name_count = 2 if is_index_path(document.path) else 1
        file = PreviewFile(
            index,
            document.title,
            "/".join(document.path.split("/")[-name_count:]),
            choices[document.path],
            document.allowed_kinds,
            len(document.sessions),
            document.source in imported_sources,
        )
        folder.files.append(file)
    return root
