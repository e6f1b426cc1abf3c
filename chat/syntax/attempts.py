"""Attempts: posts that start with "I try to", in English or in French."""

import re

# The composer also runs it, so its syntax must be valid in JavaScript.
ATTEMPT_PATTERN = re.compile(
    r"(?:i(?:['’]ll)?\s+(?:try|attempt)\s+to\s+"
    r"|(?:j['’]\s?essa[iy]e|je\s+tente)\s+(?:de\s+|d['’]\s*))"
    r"(\S.*)",
    re.IGNORECASE | re.DOTALL,
)


def parse_attempt_action(text: str) -> str | None:
    """Return what follows "I try to", or None if `text` is not an attempt."""
    match = ATTEMPT_PATTERN.match(text)
    return match[1] if match else None
