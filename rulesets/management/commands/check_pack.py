import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from rulesets.management.pack_files import require_pack_file
from rulesets.packs.pack import build_json_schema

COUNTED_SECTIONS = (
    "prisms",
    "chapters",
    "archetypes",
    "characters",
    "cast",
    "tables",
    "world",
    "scenes",
)


class Command(BaseCommand):
    help = "Check a game pack, and report each error with its key."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        group = parser.add_mutually_exclusive_group(required=True)
        group.add_argument("file", nargs="?", type=Path, metavar="FILE", help="the pack, in TOML")
        group.add_argument("--schema", action="store_true", help="print the format's JSON Schema")

    def handle(self, *args: Any, file: Path, schema: bool, **options: Any) -> None:
        if schema:
            self.stdout.write(json.dumps(build_json_schema(), indent=1, ensure_ascii=False))
            return
        pack = require_pack_file(file)
        self.stdout.write(f"{file} is a valid pack: {pack.name} ({', '.join(pack.languages)})")
        for section in COUNTED_SECTIONS:
            if item_count := len(getattr(pack, section)):
                self.stdout.write(f"  {section}: {item_count}")
