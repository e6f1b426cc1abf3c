"""The stored syntax of a mention: `@[Name]`."""

import re

# With a destination after it, the bracket opens a link.
MENTION_PATTERN = re.compile(r"@\[(?P<name>[^\[\]\n]{1,120})\](?!\()")
