"""Large downloads: written to a temporary file by a worker process, then streamed in chunks."""

import os
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.contrib.auth.decorators import login_required
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import rate_limits
from campaigns.access import ViewContext, build_view_context, require_seat_uid
from campaigns.cache import get_latest_snapshot
from campaigns.language import use_campaign_language
from campaigns.selectors import get_campaign
from campaigns.worker_pool import Lane, LaneFullError, submit_job
from exports import jobs
from exports.file_types import FileType
from exports.progress import ProgressCallback
from exports.read_transaction import open_read_transaction
from exports.renderers.file_names import sanitize_file_name

CHUNK_BYTES = 256 * 1024

type FileWriter = Callable[[ViewContext, IO[bytes], ProgressCallback], FileType | None]


def build_download_view(
    write_file: FileWriter,
    suffix: str,
    content_type: str,
    lane: Lane = Lane.LONG,
) -> Callable[..., HttpResponseBase]:
    """Build a view that serves the output of `write_file`, which may return another file type.

    It avoids `@require_seat`, which would write the file again after each concurrent command.
    """

    @require_safe
    @never_cache
    @login_required
    def download_file(request: HttpRequest, campaign: str) -> HttpResponseBase:
        job = jobs.TransferJob(request.user.pk, request.GET.get("job", ""))
        try:
            with _report_failure(job):
                return build_response(request, campaign, job)
        except LaneFullError as error:
            job.write_state(refusal=error.get_user_message())
            return render(request, "429.html", status=429)

    def build_response(
        request: HttpRequest, campaign: str, job: jobs.TransferJob
    ) -> HttpResponseBase:
        user_id, params = request.user.pk, request.GET.dict()
        context = _build_download_context(user_id, campaign, params)
        if rate_limits.hit_rate_limit("export", request.user.pk):
            message = _("That is a lot of downloads at once. Try again in a few minutes.")
            job.write_state(refusal=message)
            return render(request, "429.html", status=429)
        job.write_state(share=0)
        # Use the data directory, since the system's temporary directory is often in memory.
        directory = jobs.get_job_directory()
        with ExitStack() as close_on_error:
            file = close_on_error.enter_context(tempfile.NamedTemporaryFile(dir=directory))
            build_context = partial(_build_download_context, user_id, campaign, params)
            future = submit_job(lane, _write_download, write_file, build_context, file.name, job)
            file_type = job.wait_for_result(future)
            close_on_error.pop_all()
        job.write_state(done=True)
        file_type = file_type or FileType(suffix, content_type)
        filename = sanitize_file_name(get_campaign(context.snapshot).name) + file_type.suffix
        return build_attachment_response(request, file, filename, file_type.content_type)

    return download_file


@contextmanager
def _report_failure(job: jobs.TransferJob) -> Iterator[None]:
    """The export page cannot read a download's response, only the state of its `job`."""
    try:
        yield
    except Exception:
        job.write_state(refusal=_("The download failed. Try again, or tell the site’s host."))
        raise


def _write_download(
    write_file: FileWriter,
    build_context: Callable[[], ViewContext],
    path: str,
    job: jobs.TransferJob,
) -> FileType | None:
    """Write to the existing file at `path`. This runs in a worker process."""
    # Windows opens a temporary file a second time only with O_TEMPORARY.
    flags = os.O_RDWR | getattr(os, "O_TEMPORARY", 0) | getattr(os, "O_BINARY", 0)
    with os.fdopen(os.open(path, flags), "r+b") as file, open_read_transaction():
        # Built here, so that its snapshot matches the rows that the transaction reads.
        context = build_context()
        with use_campaign_language(context.snapshot):
            return write_file(context, file, job.report_progress)


def _build_download_context(
    user_id: int | None, campaign_uid: str, params: dict[str, Any]
) -> ViewContext:
    seat_uid = require_seat_uid(user_id, campaign_uid)
    context = build_view_context(get_latest_snapshot(campaign_uid), seat_uid, params)
    # `as` is ignored if it is empty or the seat is not a GM's: do not send another seat's copy.
    if params.get("as", seat_uid) != context.viewer.seat_uid:
        raise Http404
    return context


def build_attachment_response(
    request: HttpRequest, file: IO[bytes], filename: str, content_type: str
) -> FileResponse:
    """Build an attachment response, which closes `file`."""
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename=filename, content_type=content_type)
    if isinstance(request, ASGIRequest):
        # Under ASGI, Django would buffer a synchronous iterator completely before sending it.
        response.streaming_content = _read_chunks(file)
    return response


async def _read_chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    while chunk := await sync_to_async(file.read, thread_sensitive=False)(CHUNK_BYTES):
        yield chunk
