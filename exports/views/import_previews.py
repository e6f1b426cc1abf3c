"""The preview of uploaded files, and the request that imports them."""

from functools import partial
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.access import require_request_user
from accounts.models import User
from campaigns.commands import CommandRejectedError
from campaigns.fields import SingleLineField
from campaigns.selectors import get_campaign
from exports.choices import TargetKind
from exports.import_report import Reason, Report
from exports.importing import runs
from exports.importing.plan import ImportPlan
from exports.importing.preview import build_preview_tree
from exports.importing.scanned_files import load_value
from exports.jobs import TransferJob
from exports.progress import ProgressCallback
from exports.selectors.imports import ImportHistory, get_import_history
from exports.views.background_jobs import start_job, validate_form, wrap_json_endpoint
from exports.views.import_reports import build_finding_groups
from exports.views.imports import build_gm_context
from journal.limits import MAX_TITLE_LENGTH

# With more files, folders start closed.
MAX_EXPANDED_FILE_COUNT = 40


class ApplyPlanForm(forms.Form):
    name = SingleLineField(MAX_TITLE_LENGTH, required=False)
    folder = SingleLineField(MAX_TITLE_LENGTH, required=False)
    # One `TargetKind` per document of the plan, in order, separated by spaces.
    kinds = forms.CharField()


@require_safe
@login_required
@never_cache
def show_preview(request: HttpRequest, job: str) -> HttpResponse:
    user = require_request_user(request)
    plan: ImportPlan
    try:
        campaign_uid, plan = load_value(TransferJob(user.pk, job).plan_path)
        context = build_gm_context(user, campaign_uid) if campaign_uid else None
    except FileNotFoundError, CommandRejectedError:
        raise Http404 from None
    history = ImportHistory()
    if context:
        history = get_import_history(context, plan.sources, plan.default_folder)
    choices = plan.build_default_choices(history.choices)
    used_images = plan.list_used_images(choices)
    report = Report(findings=list(plan.skipped_files))
    for path in plan.list_unused_image_paths(used_images):
        report.add_finding(Reason.UNUSED_IMAGE, path)
    template_context = {
        "job": job,
        "target_uid": campaign_uid,
        "name": get_campaign(context.snapshot).name if context else plan.campaign_name,
        "journal_folder": history.folder,
        "root": build_preview_tree(plan, choices, history.imported_sources),
        "is_expanded": len(plan.documents) <= MAX_EXPANDED_FILE_COUNT,
        "kinds": [(kind.value, str(kind.label)) for kind in TargetKind],
        "image_count": len({image.uid for image in used_images}),
        "finding_groups": build_finding_groups(report),
    }
    return render(request, "exports/import/preview.html", template_context)


@wrap_json_endpoint
def apply_plan(request: HttpRequest, user: User, job: str) -> dict[str, Any]:
    """A repeated request follows the job that the first one started."""
    upload_job, progress_name = TransferJob(user.pk, job), f"{job}-apply"
    progress_job = TransferJob(user.pk, progress_name)
    response = {"progress": reverse("transfer_progress", args=[progress_name])}
    if "done" in (progress_job.read_state() or {}):
        return response
    campaign_uid, plan = load_value(upload_job.plan_path)
    fields = validate_form(ApplyPlanForm(request.POST))
    import_request = runs.ImportRequest(plan, _parse_kinds(plan, fields["kinds"]), fields["folder"])
    if campaign_uid:
        seat_uid = build_gm_context(user, campaign_uid).viewer.seat_uid
        run_import = partial(runs.import_into_campaign, import_request, campaign_uid, seat_uid)
    else:
        name = fields["name"] or plan.campaign_name
        run_import = partial(runs.import_into_new_campaign, import_request, name, user)

    if upload_job.try_lock_staging():
        start_job(
            progress_job,
            partial(_import_files, run_import),
            # After a failure, the GM can change the preview and try again.
            lambda succeeded: upload_job.unlock_staging(keep_files=not succeeded),
        )
    return response


def _import_files(run_import: runs.ImportFunction, on_progress: ProgressCallback) -> str:
    run = run_import(on_progress)
    return reverse("import_report", args=[run.campaign.uid, run.uid])


def _parse_kinds(plan: ImportPlan, text: str) -> dict[str, TargetKind]:
    kinds = text.split()
    pairs = list(zip(plan.documents, kinds, strict=False))
    is_complete = len(kinds) == len(plan.documents)
    if not is_complete or any(kind not in document.allowed_kinds for document, kind in pairs):
        raise CommandRejectedError(_("This page is out of date. Reload it and try again."))
    if set(kinds) == {TargetKind.SKIP}:
        raise CommandRejectedError(_("Every file is skipped. Choose at least one."))
    return {document.path: TargetKind(kind) for document, kind in pairs}
