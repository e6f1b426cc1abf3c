"""The dialog for an edit conflict. `live/conflicts.js` shows it above the form that was sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from campaigns.components.base import Component
from campaigns.merging.fields import FieldConflict
from campaigns.merging.words import Span, diff_words

# Characters per side, over all fields, which keeps the response below the frame limit.
MAX_DISPLAYED_LENGTH = 20_000


@dataclass(frozen=True)
class ConflictSection:
    label: str
    # Removed spans are only in the saved text, and added spans only in the submitted one.
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class ConflictDialog(Component):
    template = "campaigns/conflict.html"
    sections: tuple[ConflictSection, ...]
    token: str
    can_keep_both: bool = False
    is_deletion: bool = False


def build_conflict_sections(
    conflicts: Sequence[FieldConflict], labels: Mapping[str, str]
) -> tuple[ConflictSection, ...]:
    max_length = MAX_DISPLAYED_LENGTH // len(conflicts)
    sections = []
    for conflict in conflicts:
        theirs, mine = (
            _truncate_text(text, max_length) for text in (conflict.theirs, conflict.mine)
        )
        sections.append(ConflictSection(labels.get(conflict.name, ""), diff_words(theirs, mine)))
    return tuple(sections)


def _truncate_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else f"{text[:max_length]}…"
