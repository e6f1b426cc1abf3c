"""Decodes the text files that users upload."""

import math

import charset_normalizer

# What Notepad and Word save, by precedence: almost any bytes are also valid Windows-1252.
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]


class NotTextError(ValueError):
    """The data is not text in UTF-8, UTF-16 or Windows-1252."""


def decode_text(data: bytes) -> str:
    """Return `data` as text without its byte order mark, or raise `NotTextError`."""
    # The default threshold rejects short accented texts, such as "L’été à Noël".
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    # PostgreSQL cannot store NUL, and only binary data contains it.
    if match is None or "\0" in str(match):
        raise NotTextError(f"The data is not text in any of {_ENCODINGS}.")
    return str(match)
