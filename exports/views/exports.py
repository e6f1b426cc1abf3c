"""The export page, its downloads, and the job progress endpoint."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import ViewContext, require_seat
from campaigns.worker_pool import Lane
from exports.downloads import build_download_view
from exports.exporter import write_export
from exports.jobs import TransferJob
from exports.renderers.book import write_book
from exports.renderers.pdf.writer import write_pdf_book
from exports.renderers.vault import write_vault
from realtime.views.pages import render_page

# A job reports several times a second, so no report for this long means that its process died.
JOB_TIMEOUT_SECONDS = 120

download_archive = build_download_view(write_export, ".regard.zip", "application/zip")
download_book = build_download_view(write_book, ".html", "text/html; charset=utf-8")
download_pdf = build_download_view(write_pdf_book, ".pdf", "application/pdf", Lane.PDF_BOOK)
download_markdown = build_download_view(write_vault, ".zip", "application/zip")


@require_safe
@require_seat
def show_export_page(request: HttpRequest, context: ViewContext) -> HttpResponse:
    return render_page(request, context, "exports/export.html")


@require_safe
@login_required
@never_cache
def show_job_progress(request: HttpRequest, job: str) -> JsonResponse:
    transfer_job = TransferJob(request.user.pk, job)
    state = transfer_job.read_state() or {}
    if "share" in state and transfer_job.get_idle_seconds() > JOB_TIMEOUT_SECONDS:
        state = {"refusal": _("The site stopped before it had finished. Try again.")}
    return JsonResponse(state)
