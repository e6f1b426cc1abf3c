"""Merges what a file now says with what was edited on the site since its last import."""

from collections.abc import Collection, Mapping

from campaigns.merging.fields import Base, FieldMerge, merge_fields
from campaigns.merging.lines import Choice


def merge_import(
    bases: Mapping[str, Base],
    current: Mapping[str, str],
    imported: Mapping[str, str],
    multiline_names: Collection[str],
    max_length: int,
) -> FieldMerge:
    """In a conflict, keep the lines of both sides, and the site's value of a single-line field."""
    merge = merge_fields(bases, current, imported, multiline_names, Choice.BOTH)
    conflict_names = {conflict.name for conflict in merge.conflicts}
    changes = {
        name: value
        for name, value in merge.changes.items()
        if name in multiline_names or name not in conflict_names
    }
    too_long_names = [name for name, value in changes.items() if len(value) > max_length]
    # Without merging by line, each of these is a conflict that the site's value wins.
    if too_long_names and multiline_names:
        return merge_import(bases, current, imported, (), max_length)
    return FieldMerge(changes, merge.conflicts)
