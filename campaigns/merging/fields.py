"""Three-way merge of several fields, and the encoding of their bases."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import batched
from typing import Any
from urllib.parse import parse_qsl

from campaigns.merging.lines import (
    DIGEST_LENGTH,
    Choice,
    compute_digest,
    compute_line_digests,
    merge_lines,
)

# A text with more lines has one digest, which bounds a base at 16 kB. It then merges as one block.
MAX_BASE_LINE_COUNT = 2000
CONFLICT_SEPARATOR = "\n⋮\n"

# The line digests of the value that the author saw.
type Base = tuple[str, ...]


@dataclass(frozen=True)
class FieldConflict:
    """The conflicting part of the field `name`, as text."""

    name: str
    theirs: str
    mine: str


@dataclass(frozen=True)
class FieldMerge:
    # The merged values that differ from the current ones.
    changes: dict[str, Any]
    conflicts: tuple[FieldConflict, ...]


def encode_base(**values: object) -> str:
    """Return the value of a form's `base` field, for an author who is shown `values`."""
    pairs = []
    for name, value in values.items():
        text = str(value)
        is_one_block = text.count("\n") >= MAX_BASE_LINE_COUNT
        digests = (compute_digest(text),) if is_one_block else compute_line_digests(text)
        pairs.append(f"{name}={''.join(digests)}")
    return "&".join(pairs)


def decode_base(encoded_base: str) -> dict[str, Base]:
    bases = {}
    for name, digests in parse_qsl(encoded_base):
        chunks = batched(
            digests[: MAX_BASE_LINE_COUNT * DIGEST_LENGTH], DIGEST_LENGTH, strict=False
        )
        bases[name] = tuple("".join(chunk) for chunk in chunks)
    return bases


def matches_base(base: Base, value: object) -> bool:
    text = str(value)
    if len(base) == text.count("\n") + 1:
        return base == compute_line_digests(text)
    return base == (compute_digest(text),)


def merge_fields(
    bases: Mapping[str, Base],
    current: Mapping[str, Any],
    submitted: Mapping[str, Any],
    multiline_names: Collection[str] = (),
    choice: Choice = Choice.MINE,
) -> FieldMerge:
    """Merge `submitted` into `current`, and resolve each conflict by `choice`.

    A field that has no base is overwritten. Outside `multiline_names`, `BOTH` acts as `MINE`.
    """
    merged_values, conflicts = {}, []
    for name, mine in submitted.items():
        theirs, base = current[name], bases.get(name)
        if mine == theirs or (base and matches_base(base, mine)):
            continue
        if not base or matches_base(base, theirs):
            merged_values[name] = mine
        elif name in multiline_names:
            line_merge = merge_lines(base, theirs, mine)
            merged_values[name] = line_merge.build_text(choice)
            if hunks := line_merge.conflicts:
                their_text = CONFLICT_SEPARATOR.join("\n".join(hunk.theirs) for hunk in hunks)
                my_text = CONFLICT_SEPARATOR.join("\n".join(hunk.mine) for hunk in hunks)
                conflicts.append(FieldConflict(name, their_text, my_text))
        else:
            merged_values[name] = theirs if choice == Choice.THEIRS else mine
            conflicts.append(FieldConflict(name, str(theirs), str(mine)))
    changes = {name: value for name, value in merged_values.items() if value != current[name]}
    return FieldMerge(changes, tuple(conflicts))
