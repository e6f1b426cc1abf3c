import io
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from rulesets.engine import RulesError
from rulesets.engine.json_lines import OwnPrisms
from rulesets.management.pack_files import require_pack_file
from rulesets.presentation.error_messages import format_rules_error


class JsonLinesCommand(BaseCommand):
    """Processes standard input line by line. An invalid line does not stop the following ones."""

    requires_system_checks = []
    evaluate_line: Callable[[str, OwnPrisms], dict[str, Any]]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--pack", type=Path, metavar="FILE", help="a game pack, whose Prisms are named by key"
        )

    def handle(self, *args: Any, pack: Path | None, **options: Any) -> None:
        own_prisms = require_pack_file(pack).build_prism_definitions() if pack else {}
        has_errors = False
        for line in io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="replace"):
            if not line.strip():
                continue
            try:
                result = self.evaluate_line(line, own_prisms)
            except RulesError as error:
                result = {"error": format_rules_error(error)}
                has_errors = True
            self.stdout.write(json.dumps(result))
            self.stdout.flush()
        if has_errors:
            sys.exit(1)
