"""The syntax of `[[Name#Heading|label]]`."""

import re

from campaigns.normalization import list_name_keys

# Inside a table, the pipe may be escaped as `\|`.
WIKI_LINK_PATTERN = re.compile(
    r"\[\[ *(?P<name>[^\[\]|\s][^\[\]|\n]{0,199}?)(?:\\?\|(?P<label>[^\[\]\n]{0,300}))?\]\]"
)


def parse_name_and_label(match: re.Match[str]) -> tuple[str, str]:
    name = match["name"].strip()
    return name, (match["label"] or "").strip() or name


def split_link_name(name: str) -> list[tuple[str, str]]:
    """Return each (target name, heading) that `name` can mean, in order of precedence.

    Both parts may contain "#", as in "Room #3".
    """
    if "#" not in name:
        return [(name, "")]
    splits = dict.fromkeys([name.rpartition("#"), name.partition("#")])
    return [(name, ""), *((target, heading) for target, _, heading in splits if target)]


def list_link_keys(name: str) -> list[str]:
    """Return the name keys of every target that a link to `name` can resolve to."""
    return [key for target, _heading in split_link_name(name) for key in list_name_keys(target)]


def find_candidate_link_keys(text: str) -> set[str]:
    """Return a superset of the keys of the links in `text`, without parsing: code is included."""
    names = {match["name"] for match in WIKI_LINK_PATTERN.finditer(text)}
    return {key for name in names for key in list_link_keys(name)}
