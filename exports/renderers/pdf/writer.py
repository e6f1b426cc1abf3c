"""Writes the PDF book, or a ZIP of its volumes if it has several."""

import shutil
import tempfile
from concurrent.futures import wait
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from django.utils.translation import gettext as _

from campaigns.access import ViewContext
from campaigns.language import get_base_language
from campaigns.selectors import get_campaign
from campaigns.worker_pool import Lane, submit_job
from exports.file_types import FileType
from exports.jobs import get_job_directory
from exports.progress import ProgressCallback, ignore_progress
from exports.renderers.book import BookLinkResolver, iter_book_parts
from exports.renderers.file_names import sanitize_file_name
from exports.renderers.pdf.typesetting import PDF_FILE_NAME, VolumeMetadata, typeset_volume
from exports.renderers.pdf.volumes import write_volume_sources

VOLUMES_FILE_TYPE = FileType(".pdf.zip", "application/zip")
# The share of the progress bar that precedes the typesetting.
HTML_PROGRESS_SHARE = 0.3
# A job that stops reporting its progress is considered dead.
HEARTBEAT_SECONDS = 1


def write_pdf_book(
    context: ViewContext, file: IO[bytes], on_progress: ProgressCallback = ignore_progress
) -> FileType | None:
    """Return `VOLUMES_FILE_TYPE` if `file` is a ZIP, and None if it is a PDF."""
    title = get_campaign(context.snapshot).name
    resolver = BookLinkResolver(context)
    parts = iter_book_parts(resolver, lambda share: on_progress(share * HTML_PROGRESS_SHARE))
    with tempfile.TemporaryDirectory(dir=get_job_directory()) as root_directory:
        directories = write_volume_sources(resolver, parts, Path(root_directory))
        _typeset_volumes(directories, title, on_progress)
        if len(directories) == 1:
            with (directories[0] / PDF_FILE_NAME).open("rb") as pdf_file:
                shutil.copyfileobj(pdf_file, file)
            return None
        with ZipFile(file, "w") as archive:
            for number, directory in enumerate(directories, start=1):
                archive.write(
                    directory / PDF_FILE_NAME, f"{sanitize_file_name(title)} {number}.pdf"
                )
        return VOLUMES_FILE_TYPE


def _typeset_volumes(directories: list[Path], title: str, on_progress: ProgressCallback) -> None:
    volume_count = len(directories)
    for index, directory in enumerate(directories):
        label = _("Volume %(number)d of %(count)d") % {"number": index + 1, "count": volume_count}
        metadata = VolumeMetadata(title, get_base_language(), label if volume_count > 1 else "")
        job = submit_job(Lane.TYPESETTING, typeset_volume, directory, metadata)
        while not wait([job], HEARTBEAT_SECONDS).done:
            on_progress(HTML_PROGRESS_SHARE + (1 - HTML_PROGRESS_SHARE) * index / volume_count)
        job.result()
