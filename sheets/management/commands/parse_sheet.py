import io
import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from sheets.document.limits import SheetError
from sheets.document.markdown.parser import parse_sheet
from sheets.document.sheet import Chapter
from sheets.error_messages import format_sheet_error
from sheets.file_reading import read_sheet_file


class Command(BaseCommand):
    help = "Print, as JSON, the sheet that importing a Markdown or text file would give."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a Markdown, text or Word file")
        parser.add_argument(
            "--split-commas", action="store_true", help="make a truth of each item between commas"
        )

    def handle(self, *args: Any, file: Path, split_commas: bool, **options: Any) -> None:
        try:
            with file.open("rb") as source:
                text = read_sheet_file(source)
            sheet = parse_sheet(text, split_commas=split_commas)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from error
        except SheetError as error:
            raise CommandError(f"{file}: {format_sheet_error(error)}") from error
        result = {
            "name": sheet.name,
            "voice": sheet.voice,
            "worldview": asdict(sheet.worldview),
            "chapters": [serialize_chapter(chapter) for chapter in sheet.chapters],
        }
        if isinstance(sys.stdout, io.TextIOWrapper):
            # JSON output is UTF-8 regardless of the locale.
            sys.stdout.reconfigure(encoding="utf-8")
        self.stdout.write(json.dumps(result, ensure_ascii=False, indent=2))


def serialize_chapter(chapter: Chapter) -> dict[str, object]:
    return {
        "title": chapter.title,
        "secrecy": chapter.secrecy.name.lower(),
        "truths": [truth.wording for truth in chapter.truths],
        "entries": [
            {
                "kind": entry.kind,
                "text": entry.wording,
                "note": entry.note,
                "secrecy": entry.secrecy.name.lower(),
            }
            for entry in chapter.entries
        ],
    }
