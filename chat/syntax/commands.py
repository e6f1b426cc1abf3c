"""The arguments of slash commands."""

import re

_DICE_COUNTS_PATTERN = re.compile(
    r"([0-9]{1,4})(?:\s*(?:vs?\.?|against|contre|[-/:,])\s*|\s+)([0-9]{1,4})", re.IGNORECASE
)


def parse_dice_counts(argument: str) -> tuple[int, int] | None:
    """Parse the dice for and against, as in "3 2", "3v2" or "3 contre 2"."""
    match = _DICE_COUNTS_PATTERN.fullmatch(argument)
    return (int(match[1]), int(match[2])) if match else None


def format_emote(text: str) -> str:
    """Emphasize each line of `text`, because Markdown emphasis cannot span paragraphs."""
    return "\n".join(f"*{line.strip()}*" if line.strip() else "" for line in text.split("\n"))
