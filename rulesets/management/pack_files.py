"""Reads the pack file that a CLI argument names."""

from pathlib import Path

from django.core.management.base import CommandError

from rulesets.packs.pack import Pack
from rulesets.packs.reader import InvalidPackError, read_pack_file


def require_pack_file(path: Path) -> Pack:
    try:
        return read_pack_file(path)
    except InvalidPackError as error:
        lines = [f"{path} is not a valid pack.", *map(str, error.issues)]
        raise CommandError("\n".join(lines)) from error
