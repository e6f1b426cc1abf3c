"""Runs an import, all or nothing, and undoes one.

One transaction would hold SQLite's only write lock for too long. So a run writes in short ones,
each with the `ImportedItem` rows that can revert it, and a run that fails is undone. If its process
dies, the periodic purge does that. A new campaign stays marked as deleted until its run succeeds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from campaigns.actions.creation import create_campaign
from campaigns.commands import GM, CommandRejectedError, authorize_seat
from campaigns.transactions import CommandContext, lock_campaign
from exports.choices import ItemKind, RunState
from exports.import_report import Reason, Report, dump_report
from exports.importing.applying import PlanApplier
from exports.importing.plan import Choices, ImportPlan
from exports.importing.storing import images, pages, seats, sessions, sheets
from exports.importing.storing.batches import RunWriter
from exports.models import ImportedItem, ImportRun
from exports.progress import ProgressCallback, ignore_progress
from exports.purge import ImportLeaseThrottle, compute_pending_deletion_time, purge_campaign

# A live run writes far more often.
ABANDONED_RUN_TIMEOUT = timedelta(minutes=10)

type ImportFunction = Callable[[ProgressCallback], ImportRun]

# Each returns False if it keeps the item.
_REVERTERS_BY_KIND: dict[str, Callable[[CommandContext, ImportedItem], bool]] = {
    ItemKind.PAGE: pages.revert_page,
    ItemKind.SHEET: sheets.revert_sheet,
    ItemKind.SESSION: sessions.revert_session,
    ItemKind.POSTS: sessions.revert_posts,
    ItemKind.IMAGE: images.revert_image,
    ItemKind.SEAT: seats.revert_seat,
}


@dataclass(frozen=True)
class ImportRequest:
    plan: ImportPlan
    choices: Choices
    # The journal folder that receives the pages.
    folder: str = ""


def import_into_new_campaign(
    request: ImportRequest,
    name: str,
    gm_user: User | None,
    on_progress: ProgressCallback = ignore_progress,
) -> ImportRun:
    seat = create_campaign(name, None, gm_user.name if gm_user else _("GM"))
    try:
        with lock_campaign(seat.campaign.uid, seat.uid) as context:
            run = _create_run(context, request)
            context.update_campaign(deleted_at=compute_pending_deletion_time())
        writer = RunWriter(run, ImportLeaseThrottle(seat.campaign))
        report = PlanApplier(writer, request.plan, request.choices, on_progress).apply_plan()
        with writer.open_transaction() as context:
            _finish_run(context, run, RunState.DONE, report)
            context.update_campaign(deleted_at=None)
            if gm_user:
                seat.holders.add(gm_user)
    except BaseException:
        purge_campaign(seat.campaign)
        raise
    return run


def import_into_campaign(
    request: ImportRequest,
    campaign_uid: str,
    seat_uid: str,
    on_progress: ProgressCallback = ignore_progress,
) -> ImportRun:
    roll_back_abandoned_runs(ImportRun.objects.filter(campaign__uid=campaign_uid))
    with lock_campaign(campaign_uid, seat_uid) as context:
        _require_idle_campaign(context)
        run = _create_run(context, request)
    writer = RunWriter(run)
    try:
        report = PlanApplier(writer, request.plan, request.choices, on_progress).apply_plan()
        with writer.open_transaction() as context:
            _finish_run(context, run, RunState.DONE, report)
    except BaseException:
        _roll_back_run(run)
        raise
    return run


def undo_run(
    campaign_uid: str, seat_uid: str, run_uid: str, on_progress: ProgressCallback = ignore_progress
) -> None:
    """Revert what the run wrote, except what was edited or used since."""
    roll_back_abandoned_runs(ImportRun.objects.filter(campaign__uid=campaign_uid))
    with lock_campaign(campaign_uid, seat_uid) as context:
        _require_idle_campaign(context)
        run = context.require_row(ImportRun, run_uid)
        if run.state != RunState.DONE:
            return
        context.update_row(ImportRun, run.uid, state=RunState.RUNNING, updated_at=timezone.now())
    writer = RunWriter(run)
    report = _revert_items(writer, on_progress)
    with writer.open_transaction() as context:
        _finish_run(context, run, RunState.UNDONE, report)


def roll_back_abandoned_runs(runs: QuerySet[ImportRun] | None = None) -> None:
    cutoff = timezone.now() - ABANDONED_RUN_TIMEOUT
    candidates = ImportRun.objects.all() if runs is None else runs
    for run in candidates.filter(state=RunState.RUNNING, updated_at__lt=cutoff):
        _roll_back_run(run)


def _require_idle_campaign(context: CommandContext) -> None:
    authorize_seat(context, GM)
    if context.get_queryset(ImportRun).filter(state=RunState.RUNNING).exists():
        raise CommandRejectedError(
            _("Another import is under way in this campaign. Try again in a few minutes.")
        )


def _create_run(context: CommandContext, request: ImportRequest) -> ImportRun:
    return context.create_row(
        ImportRun,
        name=request.plan.name,
        folder=request.folder,
        seat_id=context.seat_id,
        state=RunState.RUNNING,
        choices={
            document.source: request.choices[document.path] for document in request.plan.documents
        },
        files={
            document.source: [document.path, document.digest] for document in request.plan.documents
        },
    )


def _finish_run(context: CommandContext, run: ImportRun, state: RunState, report: Report) -> None:
    run.state, run.report = state, dump_report(report)
    context.update_row(ImportRun, run.uid, state=run.state, report=run.report)


def _roll_back_run(run: ImportRun) -> None:
    writer = RunWriter(run)
    report = _revert_items(writer, ignore_progress)
    with writer.open_transaction() as context:
        if run.items.exists():
            _finish_run(context, run, RunState.UNDONE, report)
        else:
            run.delete()


def _revert_items(writer: RunWriter, on_progress: ProgressCallback) -> Report:
    report = Report()
    item_ids = list(writer.run.items.order_by("-pk").values_list("pk", flat=True))

    def revert_item(context: CommandContext, indexed_id: tuple[int, int]) -> None:
        index, item_id = indexed_id
        item = ImportedItem.objects.get(pk=item_id)
        if _REVERTERS_BY_KIND[item.kind](context, item):
            item.delete()
        elif item.kind != ItemKind.SEAT:
            report.add_finding(Reason.KEPT, item.source)
        on_progress(index / len(item_ids))

    writer.write_values(enumerate(item_ids), revert_item)
    return report
