"""Normalizes text before it is stored in a sheet."""

import re
import unicodedata

INVISIBLE_CHARACTER_PATTERN = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


def normalize_line(text: str) -> str:
    return " ".join(normalize_prose(text).split())


def normalize_prose(text: str) -> str:
    composed = unicodedata.normalize("NFC", INVISIBLE_CHARACTER_PATTERN.sub("", text))
    return "\n".join(line.rstrip() for line in composed.splitlines()).strip()
