from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.utils import translation

from campaigns.access import ViewContext, build_view_context
from campaigns.cache import get_latest_snapshot
from campaigns.choices import Role
from campaigns.language import use_campaign_language
from campaigns.models import Campaign
from campaigns.selectors import get_seats
from exports.exporter import export_campaign
from exports.format import MANIFEST_FILENAME
from exports.package import has_zip_member
from exports.progress import build_progress_printer
from exports.read_transaction import open_read_transaction
from exports.renderers.pdf.writer import write_pdf_book
from exports.temporary_files import create_temporary_file, write_atomically


class Command(BaseCommand):
    help = "Write a whole campaign, with all its secrets, to a ZIP; or its book, to a FILE.pdf."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "campaign", metavar="CAMPAIGN_ID", help="what follows /c/ in its address"
        )
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--seat",
            metavar="NAME",
            help="for a PDF: the name or id of the seat whose copy it is (default: the first GM)",
        )
        parser.add_argument(
            "--language",
            choices=dict(settings.LANGUAGES),
            default=settings.LANGUAGE_CODE,
            help="for a PDF: the language of its own words (default: %(default)s)",
        )

    def handle(
        self, *, campaign: str, file: Path, seat: str | None, language: str, **options: Any
    ) -> None:
        call_command("prepare")
        if not Campaign.objects.filter(uid=campaign).exists():
            raise CommandError(
                f"No campaign has the id {campaign!r}. It is what follows /c/ in the address."
            )
        try:
            if file.suffix.lower() == ".pdf":
                with translation.override(language):
                    file = self.write_book(campaign, seat, file)
            elif seat is not None:
                raise CommandError("--seat applies only to a FILE that ends with .pdf.")
            else:
                self.write_export(campaign, file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Exported to {file}")

    def write_export(self, campaign_uid: str, output_path: Path) -> None:
        if output_path.exists() and not has_zip_member(output_path, MANIFEST_FILENAME):
            raise CommandError(f"{output_path} exists and is not an export. Choose another name.")
        on_progress = build_progress_printer(self.stderr, "Exporting")
        with write_atomically(output_path) as temporary_path, temporary_path.open("wb") as file:
            export_campaign(campaign_uid, file, viewer=None, on_progress=on_progress)

    def write_book(self, campaign_uid: str, seat_name: str | None, output_path: Path) -> Path:
        """Return the path written: `output_path`, or a ZIP of volumes beside it."""
        _require_unused_path(output_path)
        on_progress = build_progress_printer(self.stderr, "Typesetting")
        with create_temporary_file(output_path.parent) as temporary_path, open_read_transaction():
            context = _build_seat_context(campaign_uid, seat_name)
            with temporary_path.open("wb") as output_file, use_campaign_language(context.snapshot):
                file_type = write_pdf_book(context, output_file, on_progress)
            if file_type:
                output_path = output_path.with_suffix(file_type.suffix)
                _require_unused_path(output_path)
            return temporary_path.replace(output_path)


def _require_unused_path(path: Path) -> None:
    if path.exists():
        raise CommandError(f"{path} exists. Choose another name.")


def _build_seat_context(campaign_uid: str, seat_name: str | None) -> ViewContext:
    snapshot = get_latest_snapshot(campaign_uid)
    seats = get_seats(snapshot).values()
    if seat_name is None:
        matching_seats = [seat for seat in seats if seat.role == Role.GM][:1]
    else:
        matching_seats = [
            seat for seat in seats if seat_name.casefold() in (seat.uid, seat.name.casefold())
        ]
    if len(matching_seats) != 1:
        choices = ", ".join(f"{seat.name!r} ({seat.uid})" for seat in seats)
        raise CommandError(f"--seat must be the name or the id of exactly one of: {choices}.")
    return build_view_context(snapshot, matching_seats[0].uid, {})
