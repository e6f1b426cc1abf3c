"""Applies `campaigns.edits` to entries and to whole sheets."""

from collections.abc import Iterable
from dataclasses import replace

from django.utils.translation import gettext as _

from campaigns.cache import Snapshot
from campaigns.edits import Edit
from campaigns.merging.fields import FieldConflict, matches_base, merge_fields
from campaigns.merging.lines import Choice
from sheets.components.conflicts import compute_entry_token, get_entry_values
from sheets.document.diff import HeaderChange, diff_sheets
from sheets.document.merge import Part, merge_sheets
from sheets.document.sheet import Chapter, Entry, Kind, Sheet, Worldview
from sheets.forms import SECRECY_LABELS
from sheets.selectors.worldviews import format_worldview


def merge_entry(edit: Edit, seen: str, current: Entry, submitted: Entry) -> Entry:
    """Merge `submitted` into `current`. If `current` is unseen, the higher secrecy applies."""
    current_values = get_entry_values(current)
    if edit.bases:
        bases = edit.bases.items()
        is_stale = not all(matches_base(base, current_values.get(name)) for name, base in bases)
    else:
        is_stale = seen != compute_entry_token(current)
    if not is_stale or submitted == current:
        return submitted
    lower_secrecy, secrecy = sorted((current.secrecy, submitted.secrecy))
    # One author revealed it, while the other wrote for fewer readers.
    is_reveal = lower_secrecy != secrecy and not matches_base(
        edit.bases.get("secrecy", ()), lower_secrecy
    )
    if is_reveal or not edit.bases:
        conflict = FieldConflict("", _format_parts([current]), _format_parts([submitted]))
        choice = edit.require_choice([conflict])
        return current if choice == Choice.THEIRS else replace(submitted, secrecy=secrecy)
    submitted_values = get_entry_values(submitted)
    del submitted_values["secrecy"]
    values = current_values | edit.merge_changes(current_values, submitted_values)
    kind = Kind.PROSE if values["prose"] else Kind.TRUTH
    return Entry(values["wording"], values["note"], secrecy, kind, current.id)


def merge_rewrite(
    snapshot: Snapshot, edit: Edit, base: Sheet, current: Sheet, submitted: Sheet
) -> Sheet:
    """Merge `submitted`, which was written from `base`, into `current`."""
    merge = merge_sheets(base, current, submitted, Choice.MINE)
    conflicts = [_build_header_conflict(snapshot, change) for change in merge.header_conflicts]
    conflicts += [
        FieldConflict("", _format_parts(conflict.theirs), _format_parts(conflict.mine))
        for conflict in merge.part_conflicts
    ]
    if not conflicts:
        return merge.sheet
    choice = edit.require_choice(conflicts, can_keep_both=not merge.header_conflicts)
    return merge_sheets(base, current, submitted, choice).sheet


def merge_worldview(
    snapshot: Snapshot, edit: Edit, current: Worldview, submitted: Worldview
) -> Worldview:
    """Merge as one value, because the valid modes and scales depend on the Prism."""
    merge = merge_fields(edit.bases, {"worldview": current}, {"worldview": submitted})
    if merge.conflicts:
        theirs, mine = (format_worldview(snapshot, value) for value in (current, submitted))
        if edit.require_choice([FieldConflict("prism", theirs, mine)]) == Choice.THEIRS:
            return current
    return submitted if merge.changes else current


def confirm_portrait_removal(edit: Edit, current_uid: str) -> None:
    """Ask before replacing or removing the image `current_uid`, unless the author saw it."""
    base = edit.bases.get("portrait")
    if current_uid and base and not matches_base(base, current_uid):
        confirm_unseen_removal(edit, [_("The portrait")])


def confirm_unseen_removal(edit: Edit, texts: Iterable[str]) -> None:
    """Ask before removing `texts`, which changed after the author saw them."""
    if text := "\n".join(texts):
        edit.require_choice([FieldConflict("", text, text)], is_deletion=True)


def list_unseen_losses(snapshot: Snapshot, base: Sheet, current: Sheet, result: Sheet) -> list[str]:
    """Return the texts that were written from `base` to `current`, and that `result` lacks."""
    texts = [
        _format_header_value(snapshot, change.field, change.after)
        for change in diff_sheets(base, current).header
        if getattr(result, change.field) != change.after
    ]
    known_texts = {format_part(part) for sheet in (base, result) for part in sheet.iter_parts()}
    texts += [text for text in map(format_part, current.iter_parts()) if text not in known_texts]
    return texts


def format_part(part: Part) -> str:
    if isinstance(part, Chapter):
        text = part.title or _("Untitled")
    else:
        text = f"{part.wording}\n{part.note}".rstrip()
    return f"{text} ({SECRECY_LABELS[part.secrecy]})" if part.secrecy else text


def _format_parts(parts: Iterable[Part]) -> str:
    return "\n".join(map(format_part, parts))


def _build_header_conflict(snapshot: Snapshot, change: HeaderChange) -> FieldConflict:
    return FieldConflict(
        change.field,
        _format_header_value(snapshot, change.field, change.before),
        _format_header_value(snapshot, change.field, change.after),
    )


def _format_header_value(snapshot: Snapshot, field: str, value: object) -> str:
    if isinstance(value, Worldview):
        return format_worldview(snapshot, value)
    return _("The portrait") if field == "portrait" else str(value)
