"""The owner's list of automatic backups."""

from concurrent.futures import wait
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.management import CommandError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import limit_post_rate, require_owner, require_request_user
from accounts.forms import CurrentPasswordForm
from campaigns.worker_pool import Lane, WorkerPoolError, run_job
from exports.downloads import build_attachment_response
from exports.jobs import get_job_directory
from exports.temporary_files import create_temporary_file
from regard_site.backups import retention, schedule, snapshots

# Shorter than a proxy's timeout. The backup continues afterwards.
BACKUP_WAIT_SECONDS = 20


class DownloadForm(CurrentPasswordForm):
    backup = forms.CharField(error_messages={"required": gettext_lazy("Choose a backup.")})

    def clean_backup(self) -> Path:
        for snapshot in snapshots.list_snapshots():
            if snapshot.path.name == self.cleaned_data["backup"]:
                return snapshot.path
        raise forms.ValidationError(_("That backup is no longer kept. Choose another."))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@require_owner
@limit_post_rate("sign_in")
def show_backups(request: HttpRequest) -> Any:
    """List the backups. A POST with the owner's password downloads one."""
    form = DownloadForm(require_request_user(request), request.POST or None)
    if form.is_valid():
        try:
            return _build_download_response(request, form.cleaned_data["backup"])
        except (OSError, CommandError, WorkerPoolError) as error:
            form.add_error(None, _("The download failed: %(reason)s") % {"reason": error})
    kept_snapshots = snapshots.list_snapshots()
    used_bytes = snapshots.compute_size(kept_snapshots)
    template_context = {
        "form": form,
        "rows": [(snapshot, snapshots.compute_size([snapshot])) for snapshot in kept_snapshots],
        "failure": schedule.read_last_failure(),
        "used_bytes": used_bytes,
        "limit_bytes": retention.get_size_limit_bytes(),
        "directory": snapshots.get_backups_directory(),
    }
    return render(request, "regard_site/owner/backups.html", template_context)


@require_POST
@require_owner
def create_backup(request: HttpRequest) -> HttpResponse:
    if not settings.BACKUP_LIMIT_MB:
        return redirect("owner_backups")
    try:
        future = schedule.submit_backup(is_daily=False)
    except WorkerPoolError as error:
        messages.error(request, error.get_user_message())
        return redirect("owner_backups")
    is_done = bool(wait([future], BACKUP_WAIT_SECONDS).done)
    if is_done and future.exception():
        messages.error(request, _("The backup failed."))
    elif is_done and future.result():
        messages.success(request, _("The site is backed up."))
    else:
        messages.info(request, _("A backup is under way. Reload this page in a few minutes."))
    return redirect("owner_backups")


def _build_download_response(request: HttpRequest, snapshot_path: Path) -> HttpResponseBase:
    with create_temporary_file(get_job_directory()) as path:
        run_job(Lane.BACKUP, snapshots.write_complete_backup, snapshot_path, path)
        # The open file outlives its directory entry, and the response closes it.
        file = path.open("rb")
    return build_attachment_response(request, file, f"{snapshot_path.stem}.zip", "application/zip")
