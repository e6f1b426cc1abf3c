from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from campaigns.access import build_view_context
from campaigns.actions.invites import create_host_seat_url
from campaigns.cache import get_latest_snapshot
from campaigns.choices import Role
from campaigns.commands import CommandRejectedError
from campaigns.models import Seat
from exports.choices import TargetKind
from exports.import_report import Report, load_report
from exports.importer import import_campaign
from exports.importing import runs
from exports.importing.note_scanning import format_line
from exports.importing.plan import ImportPlan
from exports.importing.renames import assign_sources
from exports.importing.staging import CampaignExport, list_path_files, stage_files
from exports.jobs import get_job_directory
from exports.package import MAX_PACKAGE_MB
from exports.progress import build_progress_printer
from exports.selectors.imports import ImportHistory, get_import_history, get_imported_files
from exports.temporary_files import create_temporary_directory


class Command(BaseCommand):
    help = "Import an exported campaign, or notes, sheets, Word documents and Discord logs."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="PATH", type=Path, help="a directory, a ZIP or a file")
        parser.add_argument(
            "--limit-mb",
            type=int,
            default=MAX_PACKAGE_MB,
            help="the most that the files may weigh, packed or unpacked (default: %(default)s)",
        )
        target = parser.add_mutually_exclusive_group()
        target.add_argument("--campaign", metavar="ID", help="add to this campaign, not a new one")
        target.add_argument("--name", help="the name of the new campaign")
        parser.add_argument("--folder", help="the journal folder that receives the pages")
        parser.add_argument(
            "--as",
            dest="overrides",
            nargs=2,
            action="append",
            default=[],
            metavar=("KIND", "SUBPATH"),
            help=f"what a file or a directory inside PATH becomes: {', '.join(TargetKind.values)}",
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="list what each file would become, and stop"
        )

    def handle(self, *, file: Path, limit_mb: int, **options: Any) -> None:
        call_command("prepare")
        seat = _get_gm_seat(options["campaign"]) if options["campaign"] else None
        try:
            with create_temporary_directory(get_job_directory()) as directory:
                files = list_path_files(file, limit_mb)
                on_progress = build_progress_printer(self.stderr, "Reading")
                staged = stage_files(files, directory, limit_mb, on_progress)
                if isinstance(staged, CampaignExport):
                    self._import_export(staged, limit_mb, options)
                else:
                    self._import_plan(staged, seat, options)
        except CommandRejectedError as rejection:
            raise CommandError(f"{rejection.message} Nothing was imported.") from rejection
        except OSError as error:
            raise CommandError(f"Cannot import {file}: {error.strerror}.") from error

    def _import_export(
        self, export: CampaignExport, limit_mb: int, options: dict[str, Any]
    ) -> None:
        if any(options[name] for name in ("campaign", "name", "folder", "overrides", "dry_run")):
            raise CommandError("An exported campaign is imported whole: use only --limit-mb.")
        on_progress = build_progress_printer(self.stderr, "Importing")
        self._print_new_campaign(import_campaign(export.path, None, on_progress, limit_mb))

    def _import_plan(self, plan: ImportPlan, seat: Seat | None, options: dict[str, Any]) -> None:
        history = ImportHistory()
        if seat:
            context = build_view_context(get_latest_snapshot(seat.campaign.uid), seat.uid, {})
            plan = assign_sources(plan, get_imported_files(context))
            history = get_import_history(context, plan.sources, plan.default_folder)
        choices = plan.build_default_choices(history.choices)
        for kind, subpath in options["overrides"]:
            choices |= _parse_override(plan, kind, subpath)
        if options["dry_run"]:
            for document in plan.documents:
                self.stdout.write(f"{choices[document.path]:8}{document.path}: {document.title}")
            self._print_report(Report(findings=list(plan.skipped_files)))
            return
        folder = history.folder if options["folder"] is None else format_line(options["folder"])
        request = runs.ImportRequest(plan, choices, folder)
        on_progress = build_progress_printer(self.stderr, "Importing")
        if seat:
            run = runs.import_into_campaign(request, seat.campaign.uid, seat.uid, on_progress)
            self._print_report(load_report(run.report))
            self.stdout.write(f"Campaign: {seat.campaign.uid}")
        else:
            name = format_line(options["name"] or "") or plan.campaign_name
            run = runs.import_into_new_campaign(request, name, None, on_progress)
            self._print_report(load_report(run.report))
            self._print_new_campaign(run.seat)

    def _print_report(self, report: Report) -> None:
        for line in [*report.format_findings(), *report.format_counts()]:
            self.stdout.write(line)

    def _print_new_campaign(self, seat: Seat) -> None:
        self.stdout.write(f"Campaign: {seat.campaign.uid}\nGM: {create_host_seat_url(seat)}")


def _get_gm_seat(campaign_uid: str) -> Seat:
    seats = Seat.objects.filter(campaign__uid=campaign_uid, campaign__deleted_at=None)
    if seat := seats.filter(role=Role.GM, removed_at=None).order_by("pk").first():
        return seat
    raise CommandError(f"No campaign has the id {campaign_uid!r}.")


def _parse_override(plan: ImportPlan, kind: str, subpath: str) -> dict[str, TargetKind]:
    """`subpath` matches whole names anywhere in a path, and "." matches every file."""
    if kind not in TargetKind.values:
        raise CommandError(f"--as takes one of {', '.join(TargetKind.values)}, not {kind!r}.")
    names = Path(subpath).as_posix().strip("/")
    documents = [
        document
        for document in plan.documents
        if (names == "." or f"/{names}/" in f"/{document.path}/") and kind in document.allowed_kinds
    ]
    if not documents:
        raise CommandError(f"No file at {subpath!r} can be imported as {kind!r}.")
    return {document.path: TargetKind(kind) for document in documents}
