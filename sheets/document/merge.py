"""Three-way merge of whole sheets, for a rewrite whose parts have no ids."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from campaigns.merging.lines import Choice, compute_line_digests, merge_lines
from sheets.document.diff import HEADER_FIELDS, HeaderChange
from sheets.document.recovery import inherit_ids_and_secrecy
from sheets.document.sheet import Chapter, Entry, Sheet, copy_with_new_ids

type Part = Chapter | Entry


@dataclass(frozen=True)
class PartConflict:
    theirs: tuple[Part, ...]
    mine: tuple[Part, ...]


@dataclass(frozen=True)
class SheetMerge:
    sheet: Sheet
    # `before` is their value, and `after` is mine.
    header_conflicts: tuple[HeaderChange, ...] = ()
    part_conflicts: tuple[PartConflict, ...] = ()


def merge_sheets(base: Sheet, theirs: Sheet, mine: Sheet, choice: Choice) -> SheetMerge:
    """Merge `mine` into `theirs`, whose ids it inherits. `choice` resolves each conflict.

    Each part is one line of the merge, so that no text is separated from its secrecy.
    """
    if base == theirs:
        return SheetMerge(inherit_ids_and_secrecy(mine, theirs))
    mine = inherit_ids_and_secrecy(mine, base)
    parts_by_line = {
        serialize_part(part): part for sheet in (mine, theirs) for part in sheet.iter_parts()
    }

    def get_parts(lines: Iterable[str]) -> tuple[Part, ...]:
        return tuple(parts_by_line[line] for line in lines if line)

    base_digests = compute_line_digests(_serialize_parts(base))
    line_merge = merge_lines(base_digests, _serialize_parts(theirs), _serialize_parts(mine))
    chapters = _group_into_chapters(get_parts(line_merge.build_text(choice).split("\n")))
    sheet = copy_with_new_ids(replace(theirs, chapters=chapters))
    header_conflicts = []
    for name in HEADER_FIELDS:
        base_value, their_value, my_value = (getattr(each, name) for each in (base, theirs, mine))
        if my_value in (base_value, their_value):
            continue
        if their_value != base_value:
            header_conflicts.append(HeaderChange(name, their_value, my_value))
        if their_value == base_value or choice != Choice.THEIRS:
            sheet = replace(sheet, **{name: my_value})
    part_conflicts = tuple(
        PartConflict(get_parts(conflict.theirs), get_parts(conflict.mine))
        for conflict in line_merge.conflicts
    )
    return SheetMerge(
        inherit_ids_and_secrecy(sheet, theirs), tuple(header_conflicts), part_conflicts
    )


def serialize_part(part: Part) -> str:
    """Return one line that identifies the content of `part`, without its id or its entries."""
    if isinstance(part, Chapter):
        return repr((part.title, int(part.secrecy)))
    return repr((part.wording, part.note, int(part.secrecy), part.kind.value))


def _serialize_parts(sheet: Sheet) -> str:
    # The empty last line gives a sheet with no parts a line in common with any other.
    return "".join(f"{serialize_part(part)}\n" for part in sheet.iter_parts())


def _group_into_chapters(parts: Iterable[Part]) -> tuple[Chapter, ...]:
    groups: list[tuple[Chapter, list[Entry]]] = []
    for part in parts:
        if isinstance(part, Chapter):
            groups.append((part, []))
        elif groups:
            groups[-1][1].append(part)
        else:
            groups.append((Chapter(), [part]))
    return tuple(replace(chapter, entries=tuple(entries)) for chapter, entries in groups)
