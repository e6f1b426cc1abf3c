"""Import from a browser: a chunked upload, which becomes a campaign or a plan to preview."""

import shutil
from functools import partial
from typing import Annotated, Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from pydantic import Field, TypeAdapter, ValidationError

from accounts import rate_limits
from accounts.access import require_request_user
from accounts.models import User
from campaigns import images
from campaigns.access import ViewContext, build_view_context, require_seat_uid
from campaigns.cache import get_latest_snapshot
from campaigns.commands import GM, CommandRejectedError, authorize_seat
from campaigns.fields import UidField
from exports import jobs
from exports.importer import import_campaign
from exports.importing import paths, scanning, unpacking
from exports.importing.renames import assign_sources
from exports.importing.scanned_files import load_value, save_value
from exports.importing.staging import CampaignExport, stage_files
from exports.package import MAX_PACKAGE_MB, MEGABYTE, validate_package_size
from exports.progress import ProgressCallback
from exports.selectors.imports import get_imported_files
from exports.views.background_jobs import start_job, validate_form, wrap_json_endpoint

CHUNK_BYTES = 4 * MEGABYTE

_ENTRIES_ADAPTER = TypeAdapter(list[tuple[str, Annotated[int, Field(ge=0)]]])


class StartUploadForm(forms.Form):
    size = forms.IntegerField(min_value=0)
    # The path and the size of each file of the upload, as JSON. Without it, the upload is a ZIP.
    entries = forms.CharField(required=False)
    # Empty for a new campaign.
    campaign = UidField(required=False)

    def clean_entries(self) -> list[tuple[str, int]]:
        try:
            return _ENTRIES_ADAPTER.validate_json(self.cleaned_data["entries"] or "[]")
        except ValidationError as error:
            raise forms.ValidationError("`entries` must be a list of [path, size].") from error


class UploadChunkForm(forms.Form):
    offset = forms.IntegerField(min_value=0)
    chunk = forms.FileField()


def build_upload_context() -> dict[str, Any]:
    """Return the variables of `exports/import/upload.html`."""
    suffixes = [*scanning.READERS_BY_SUFFIX, *paths.IMAGE_SUFFIXES, ".zip", ".jsonl"]
    return {
        "chunk_bytes": CHUNK_BYTES,
        "suffixes": " ".join(suffixes),
        "ignored_names": " ".join(paths.IGNORED_NAMES),
        "limit_mb": MAX_PACKAGE_MB,
        "max_file_count": unpacking.MAX_FILE_COUNT,
        "max_depth": unpacking.MAX_DIRECTORY_DEPTH,
        "max_image_mb": images.MAX_MEGABYTES,
    }


def build_gm_context(user: User, campaign_uid: str) -> ViewContext:
    """Reject `user` unless they can import into the campaign now."""
    seat_uid = require_seat_uid(user.pk, campaign_uid)
    context = build_view_context(get_latest_snapshot(campaign_uid), seat_uid, {})
    authorize_seat(context, GM)
    return context


@require_safe
@login_required
def show_import_page(request: HttpRequest) -> HttpResponse:
    # A guest would lose the campaign if they lost their session cookie.
    if require_request_user(request).is_guest:
        return redirect("sign_up")
    return render(request, "exports/import/new_campaign.html", build_upload_context())


@wrap_json_endpoint
def start_upload(request: HttpRequest, user: User) -> dict[str, Any]:
    """Start an upload. Each user has at most one, which bounds the disk usage."""
    fields = validate_form(StartUploadForm(request.POST))
    if fields["campaign"]:
        build_gm_context(user, fields["campaign"])
    elif user.is_guest:
        raise CommandRejectedError(_("Create an account first."))
    validate_package_size(fields["size"])
    unpacking.validate_totals(len(fields["entries"]), fields["size"], MAX_PACKAGE_MB)
    for path, _size in fields["entries"]:
        unpacking.normalize_path(path)
    if rate_limits.hit_rate_limit("campaign", user.pk):
        raise CommandRejectedError(_("That is a lot of imports at once. Try again in an hour."))
    jobs.delete_uploads(user.pk)
    job_name = get_random_string(16)
    job = jobs.TransferJob(user.pk, job_name)
    job.staging_directory.mkdir()
    save_value(job.request_path, (fields["campaign"], fields["entries"]))
    job.upload_path.touch()
    return {
        "chunk": reverse("import_chunk", args=[job_name]),
        "finish": reverse("import_finish", args=[job_name]),
        "progress": reverse("transfer_progress", args=[job_name]),
    }


@wrap_json_endpoint
def upload_chunk(request: HttpRequest, user: User, job: str) -> dict[str, Any]:
    """Write a chunk at its `offset`, so that a retry is idempotent."""
    if rate_limits.hit_rate_limit("command", f"chunks:{user.pk}"):
        raise CommandRejectedError(rate_limits.get_rate_limit_message())
    form_data = validate_form(UploadChunkForm(request.POST, request.FILES))
    upload_path = jobs.TransferJob(user.pk, job).upload_path
    validate_package_size(form_data["offset"] + form_data["chunk"].size)
    if form_data["offset"] > upload_path.stat().st_size:
        raise CommandRejectedError(_("Part of the file was lost on the way. Start again."))
    with upload_path.open("r+b") as file:
        file.seek(form_data["offset"])
        shutil.copyfileobj(form_data["chunk"], file)
    return {}


@wrap_json_endpoint
def finish_upload(request: HttpRequest, user: User, job: str) -> dict[str, Any]:
    import_job = jobs.TransferJob(user.pk, job)
    if import_job.read_state() is None and import_job.try_lock_staging():
        import_job.upload_path.rename(import_job.package_path)
        start_job(
            import_job,
            partial(_read_upload, import_job, job, user),
            lambda _succeeded: import_job.unlock_staging(keep_files=import_job.plan_path.exists()),
        )
    return {}


def _read_upload(
    job: jobs.TransferJob, job_name: str, user: User, on_progress: ProgressCallback
) -> str:
    """Import a campaign export at once. For other files, save a plan and return its preview."""
    campaign_uid, entries = load_value(job.request_path)
    entries = entries or [("campaign.zip", job.package_path.stat().st_size)]
    files = unpacking.split_upload(job.package_path, entries, job.staging_directory)
    job.package_path.unlink()
    staged = stage_files(files, job.staging_directory, MAX_PACKAGE_MB, on_progress)
    if not isinstance(staged, CampaignExport):
        if campaign_uid:
            known_files = get_imported_files(build_gm_context(user, campaign_uid))
            staged = assign_sources(staged, known_files)
        save_value(job.plan_path, (campaign_uid, staged))
        return reverse("import_preview", args=[job_name])
    if campaign_uid:
        raise CommandRejectedError(
            _("This is the export of a whole campaign. Import it as a new campaign.")
        )
    seat = import_campaign(staged.path, user, on_progress)
    return reverse("people", args=[seat.campaign.uid])
