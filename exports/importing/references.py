"""Splits Markdown into literal text and the links and images that may name another file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from markdown_it.common.utils import unescapeAll

# An alternative that a pattern matches only to skip it: a fenced block, a code span or an escape.
CODE_SOURCE = (
    r"^[ \t>]*+(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)"
    r"(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+ *+$|\Z)"
    r"|``[^\n]{1,500}?``|`[^`\n]++`|\\."
)
_LABEL_SOURCE = r"(?:[^\[\]\\\n]|\n(?!\n)|\\.|\[[^\[\]\n]*+\])*+"
_REFERENCE_PATTERN = re.compile(
    rf"{CODE_SOURCE}|(?P<bang>!)?(?:"
    r"\[\[(?P<name>[^\[\]|\n]{1,1000}?)(?:\\?\|(?P<alias>[^\[\]\n]*+))?\]\]"
    # "[[1]](#note)" is an inline link.
    r"(?!\([^()\s]*[#./])"
    rf"|\[(?P<label>{_LABEL_SOURCE})\]"
    r"(?:\((?P<destination>\s*+<[^<>\n]*+>[^()\n]*+|(?:[^()\\\n]|\\.|\([^()\n]*+\))*+)\)"
    r"|\[(?P<key>[^\[\]\n]*+)\])?)",
    re.MULTILINE,
)
# Only a destination that looks like a file: "[Guard]: Halt!" is dialogue.
_DEFINITION_PATTERN = re.compile(
    rf"{CODE_SOURCE}|^ {{0,3}}\[(?P<key>[^\[\]\n^]++)\]: *+"
    r"(?P<destination><[^<>\n]++>|(?=\S*(?:/|\.\w))\S++)(?: ++\"[^\n]*\")? *+(?:\n|\Z)",
    re.MULTILINE,
)
_DESTINATION_PATTERN = re.compile(r"""\s*(?:<([^<>]*)>|(.*?))(?:\s++["'].*["'])?\s*+""")
_URL_PATTERN = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


@dataclass(frozen=True)
class Reference:
    # A path, a name or a URL, with its "#fragment" if any.
    target: str
    # Markdown. Empty if the source gives none.
    label: str
    is_wiki: bool
    is_embed: bool

    @property
    def is_url(self) -> bool:
        return not self.is_wiki and bool(_URL_PATTERN.match(self.target))


type Segment = str | Reference


def split_references(text: str) -> list[Segment]:
    """A link that uses a definition becomes an inline link, and the definition is removed."""
    definitions = {
        match["key"].casefold(): match["destination"]
        for match in (_DEFINITION_PATTERN.finditer(text) if "]:" in text else ())
        if match["key"] and text.count(f"[{match['key']}]") > 1
    }
    if definitions:
        text = _DEFINITION_PATTERN.sub(
            lambda match: "" if (match["key"] or "").casefold() in definitions else match[0], text
        )
    return list(_iter_segments(text, definitions))


def _iter_segments(text: str, definitions: Mapping[str, str]) -> Iterator[Segment]:
    offset = search_start = 0
    while match := _REFERENCE_PATTERN.search(text, search_start):
        if segments := _parse_match(match, definitions):
            yield text[offset : match.start()]
            yield from segments
            offset = search_start = match.end()
        elif match["label"] is None:
            search_start = match.end()
        else:
            # Literal brackets can enclose a link.
            search_start = match.start("label")
    yield text[offset:]


def _parse_match(match: re.Match[str], definitions: Mapping[str, str]) -> list[Segment]:
    is_embed = bool(match["bang"])
    if match["name"]:
        label = (match["alias"] or "").strip()
        return [Reference(match["name"].strip(), label, is_wiki=True, is_embed=is_embed)]
    if match["label"] is None:
        return []
    destination = match["destination"]
    if destination is None:
        destination = definitions.get((match["key"] or match["label"]).casefold())
    if not destination or not (parts := _DESTINATION_PATTERN.fullmatch(destination)):
        return []
    target = unescapeAll(parts[1] or parts[2] or "")
    if not is_embed and "![" in match["label"]:
        # The label of a link to a page cannot hold an image, so the link follows it.
        link = Reference(target, "", is_wiki=False, is_embed=False)
        return [*_iter_segments(match["label"], definitions), " ", link]
    return [Reference(target, match["label"], is_wiki=False, is_embed=is_embed)]
