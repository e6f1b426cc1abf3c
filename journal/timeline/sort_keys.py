"""A sort key is a list of numbers, largest unit first: `1625-3-12`, or `-400` before an epoch."""

import re

SORT_KEY_PATTERN = r"^(-?[0-9]+([-./: ][0-9]+)*)?$"

# A hyphen is a minus sign unless it follows a letter or a digit.
_NUMBER_PATTERN = re.compile(r"(?:(?<!\w)-)?[0-9]+")


def compute_date_order(text: str, sort_key: str) -> tuple[int, ...] | None:
    """Return the numbers by which a date sorts, or None if it has no position.

    Without `sort_key`, they come from a `text` that has only one number or that starts like an
    ISO 8601 date. Several other numbers are ambiguous: the day may precede the year.
    """
    numbers = tuple(int(number) for number in _NUMBER_PATTERN.findall(sort_key or text))
    if sort_key or len(numbers) == 1 or re.match(r"-?[0-9]{3,}-[0-9]", text):
        return numbers
    return None
