"""Turns a path or an upload into what can be imported: a campaign export, or a plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from exports import package
from exports.format import MANIFEST_FILENAME
from exports.importing.paths import get_suffix
from exports.importing.plan import ImportPlan, build_plan
from exports.importing.scanning import is_supported_path
from exports.importing.unpacking import SourceFile, Unpacker, list_directory_files, normalize_path
from exports.progress import ProgressCallback


@dataclass(frozen=True)
class CampaignExport:
    path: Path


def list_path_files(path: Path, limit_mb: int) -> list[SourceFile]:
    if path.is_dir():
        return list_directory_files(path, limit_mb)
    size = path.stat().st_size
    package.validate_package_size(size, limit_mb)
    name = normalize_path(path.name.lstrip(".")) or "file"
    # An export can have any name.
    is_archive = not is_supported_path(name) and get_suffix(name) != ".zip"
    return [SourceFile(f"{name}.zip" if is_archive else name, path.resolve(), size)]


def stage_files(
    files: Sequence[SourceFile], directory: Path, limit_mb: int, on_progress: ProgressCallback
) -> CampaignExport | ImportPlan:
    """`directory` receives the intermediate files, which the result needs."""
    if len(files) == 1 and get_suffix(files[0].path) == ".zip":
        with package.open_zip(files[0].location) as archive:
            if _is_campaign_export(archive.namelist()):
                return CampaignExport(files[0].location)
    files = Unpacker(directory, limit_mb).expand_archives(files)
    if _is_campaign_export([file.path for file in files]):
        # Safari unpacks a download by itself.
        with ZipFile(directory / "export.zip", "w", strict_timestamps=False) as archive:
            for file in files:
                archive.write(file.location, file.path)
        return CampaignExport(directory / "export.zip")
    return build_plan(files, directory, on_progress)


def _is_campaign_export(names: Sequence[str]) -> bool:
    """A manifest alone can belong to an Obsidian plugin or to a website."""
    paths = [PurePosixPath(name.replace("\\", "/")) for name in names]
    manifest_roots = {path.parent for path in paths if path.name == MANIFEST_FILENAME}
    table_roots = {path.parent.parent for path in paths if path.suffix == ".jsonl"}
    return not manifest_roots.isdisjoint(table_roots)
