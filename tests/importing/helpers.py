"""Imports an invented tree of files, given as the content of each by its path."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import PIL.Image

from exports.choices import TargetKind
from exports.import_report import load_report
from exports.importing import runs
from exports.importing.renames import assign_sources
from exports.importing.staging import list_path_files, stage_files
from exports.package import MAX_PACKAGE_MB
from exports.progress import ignore_progress
from exports.selectors.imports import get_imported_files
from journal.models import Page

HERO_NOTE = """# Wren

![Wren](wren.png)

## Skills

![Fire](fire.png)

- Reads the tides
- Owes [[Mill]] a season's flour
- Never lies twice
"""


def build_png(colour="teal"):
    png = BytesIO()
    PIL.Image.new("RGB", (8, 8), colour).save(png, "PNG")
    return png.getvalue()


def write_files(directory, files):
    for path, content in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory


def import_path(campaign, path, kinds=None, on_progress=ignore_progress):
    """`kinds` maps the end of a path to what the file becomes."""
    with TemporaryDirectory() as staging_directory:
        files = list_path_files(path, MAX_PACKAGE_MB)
        plan = stage_files(files, Path(staging_directory), MAX_PACKAGE_MB, ignore_progress)
        plan = assign_sources(plan, get_imported_files(campaign.gm.build_context()))
        choices = plan.build_default_choices({})
        for ending, kind in (kinds or {}).items():
            choices |= {path: TargetKind(kind) for path in choices if path.endswith(ending)}
        request = runs.ImportRequest(plan, choices)
        return runs.import_into_campaign(request, campaign.uid, campaign.gm.seat_uid, on_progress)


def import_notes(campaign, files, kinds=None, on_progress=ignore_progress):
    with TemporaryDirectory() as directory:
        root = write_files(Path(directory) / "notes", files)
        return import_path(campaign, root, kinds, on_progress)


def undo_import(campaign, run):
    runs.undo_run(campaign.uid, campaign.gm.seat_uid, run.uid)
    run.refresh_from_db()


def get_page(campaign, title, **filters):
    return Page.objects.get(campaign__uid=campaign.uid, title=title, **filters)


def list_findings(run):
    """Return each finding as its reason, its path without the root, and its detail."""
    return [
        (finding.reason.value, finding.path.partition("/")[2], finding.detail)
        for findings in load_report(run.report).group_findings().values()
        for finding in findings
    ]
