"""Word-level diff."""

import re
from dataclasses import dataclass
from typing import Literal

from campaigns.merging.sequence_matching import compute_opcodes

WORD_PATTERN = re.compile(r"\s*\w+|\s*\S|\s+")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    status: Literal["kept", "added", "removed"]


def diff_words(before: str, after: str) -> tuple[Span, ...]:
    old, new = WORD_PATTERN.findall(before), WORD_PATTERN.findall(after)
    stripped_words = ([word.strip() for word in words] for words in (old, new))
    spans = []
    for tag, old_start, old_end, start, end in compute_opcodes(*stripped_words):
        if tag != "equal":
            spans.append(Span("".join(old[old_start:old_end]), "removed"))
        spans.append(Span("".join(new[start:end]), "kept" if tag == "equal" else "added"))
    return tuple(span for span in spans if span.text)
