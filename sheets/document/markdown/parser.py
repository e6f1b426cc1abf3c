"""Parses a sheet from text: this site's exports, wiki pages, and text pasted from a chat."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from campaigns.text_decoding import NotTextError, decode_text
from sheets.document.limits import (
    MAX_IMPORT_BYTES,
    MAX_TRUTH_COUNT,
    MAX_WORDING_LENGTH,
    SheetError,
    SheetErrorCode,
    validate_counts,
    validate_lengths,
)
from sheets.document.markdown import header
from sheets.document.markdown.blocks import (
    BOLD_HEADING_LEVEL,
    BOLD_PATTERN,
    BULLET_PATTERN,
    DOT_BULLETS,
    Block,
    BlockKind,
    parse_blocks,
    parse_line,
)
from sheets.document.markdown.inline import (
    count_markup_characters,
    escape_markdown,
    extract_secrecy_marker,
    strip_markup,
)
from sheets.document.markdown.marker_scope import join_secret_lines, propagate_secrecy
from sheets.document.sheet import Chapter, Entry, Kind, Sheet
from sheets.document.text import normalize_prose

LABELLED_LINE_PATTERN = re.compile(r"((?:[^\s:]+ ){0,2}[^\s:]+) ?: (.+)")
# In single-line input, a leading number or long dash is part of the wording.
SINGLE_LINE_BULLET_PATTERN = re.compile(rf"(?:[-*+]\s|[{DOT_BULLETS}])\s*(.*)")
DOT_BULLET_PATTERN = re.compile(rf"[{DOT_BULLETS}]")
DOT_SEPARATED_PATTERN = re.compile(rf"[^{DOT_BULLETS}]+")
COMMA_SEPARATED_PATTERN = re.compile(r"(?:\([^()]*\)|[^,]|,(?! ))+")
# Checked before parsing, to reject text that would be slow to parse.
MAX_LINE_COUNT = 10 * MAX_TRUTH_COUNT
MAX_MARKUP_COUNT = 40 * MAX_TRUTH_COUNT
MAX_KEYWORD_LENGTH = 160


def decode_sheet_text(data: bytes) -> str:
    if len(data) > MAX_IMPORT_BYTES:
        raise SheetError(SheetErrorCode.FILE_TOO_LARGE)
    try:
        return decode_text(data)
    except NotTextError as error:
        raise SheetError(SheetErrorCode.NOT_TEXT) from error


def parse_sheet(text: str, *, split_commas: bool = False) -> Sheet:
    settings, front_matter, body = header.split_front_matter(normalize_prose(text))
    if len(re.findall(r".+", f"{front_matter}\n{body}")) > MAX_LINE_COUNT:
        raise SheetError(
            SheetErrorCode.TOO_MANY_LINES, limit=MAX_LINE_COUNT, truths=MAX_TRUTH_COUNT
        )
    if count_markup_characters(text) > MAX_MARKUP_COUNT:
        raise SheetError(SheetErrorCode.TOO_MUCH_MARKUP, limit=MAX_MARKUP_COUNT)
    blocks = header.insert_below_title(
        join_secret_lines(parse_blocks(front_matter)),
        join_secret_lines(parse_blocks(body)),
        settings,
    )
    _promote_headings(blocks)
    propagate_secrecy(blocks)
    name = header.extract_name(blocks, settings)
    voice = header.extract_voice(blocks)
    header.remove_portrait(blocks, name)
    chapters = tuple(_parse_chapters(blocks, split_commas))
    if not (name or voice or chapters):
        raise SheetError(SheetErrorCode.EMPTY)
    sheet = Sheet(
        name, settings.get("portrait", ""), voice, header.parse_worldview(settings), chapters
    )
    validate_counts(Sheet(name), sheet)
    validate_lengths(sheet)
    return sheet


def parse_truths(text: str) -> list[Entry]:
    """Parse one truth per line of `text`, removing bullets and secrecy markers.

    A marker has the same scope as in `parse_sheet`.
    """
    lines = normalize_prose(text).expandtabs(4).split("\n", MAX_LINE_COUNT)
    bullet_pattern = BULLET_PATTERN if len(lines) > 1 else SINGLE_LINE_BULLET_PATTERN
    blocks = []
    for previous_line, line in pairwise(["", *lines]):
        if line:
            block = parse_line(line)
            block.follows_text = bool(previous_line)
            wording, _ = extract_secrecy_marker(line)
            block.text = item[1] if (item := bullet_pattern.fullmatch(wording)) else wording
            blocks.append(block)
    blocks = join_secret_lines(blocks)
    propagate_secrecy(blocks)
    return [Entry(block.text, secrecy=block.secrecy) for block in blocks if block.text]


def _promote_headings(blocks: list[Block]) -> None:
    """Convert short bold lines to headings.

    In text without headings, also convert short lines that end in a colon.
    """
    has_no_headings = not any(block.kind is BlockKind.HEADING for block in blocks[1:])
    for block in blocks:
        text = block.plain_text if block.kind is BlockKind.LINE else ""
        is_bold = (
            BOLD_PATTERN.fullmatch(block.text)
            and len(text) <= 60
            and not LABELLED_LINE_PATTERN.fullmatch(text)
        )
        is_label = has_no_headings and text.endswith(":") and len(text.rstrip(" :").split()) <= 4
        if text and (is_bold or is_label) and not text.endswith((".", "!", "?", "”", '"')):
            block.kind = BlockKind.HEADING
            block.depth = BOLD_HEADING_LEVEL
            block.plain_text = text.rstrip(" :")


def _parse_chapters(blocks: list[Block], split_commas: bool) -> Iterator[Chapter]:
    has_list_items = any(block.kind is BlockKind.ITEM for block in blocks)
    sections: list[tuple[Chapter, list[Block]]] = []
    for block in blocks:
        if block.kind is BlockKind.HEADING:
            sections.append((Chapter(block.plain_text, secrecy=block.secrecy), []))
        elif sections:
            sections[-1][1].append(block)
        else:
            sections.append((Chapter(), [block]))
    remaining_truth_count = MAX_TRUTH_COUNT
    for chapter, body in sections:
        entries = []
        for entry in _parse_chapter_body(body, has_list_items, split_commas):
            remaining_truth_count -= entry.is_truth
            if remaining_truth_count < 0:
                raise SheetError(SheetErrorCode.TOO_MANY_TRUTHS, limit=MAX_TRUTH_COUNT)
            entries.append(entry)
        yield replace(chapter, entries=tuple(entries))


def _parse_chapter_body(
    body: list[Block], has_list_items: bool, split_commas: bool
) -> Iterator[Entry]:
    for group in _group_blocks(body):
        for entry in _parse_group(group, has_list_items):
            parts = _split_truth(entry, COMMA_SEPARATED_PATTERN) if split_commas else [entry]
            yield from (part for part in parts if part.wording)


def _group_blocks(blocks: list[Block]) -> list[list[Block]]:
    """Group consecutive list items, and the lines of each paragraph."""
    groups: list[list[Block]] = []
    for block in blocks:
        if groups and _continues_group(groups[-1][-1], block):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _continues_group(previous_block: Block, block: Block) -> bool:
    if previous_block.kind is not block.kind:
        return False
    if block.kind is BlockKind.LINE and block.follows_text:
        return not _is_inline_list(previous_block) and not _is_inline_list(block)
    return block.kind is BlockKind.ITEM


def _parse_group(group: list[Block], has_list_items: bool) -> Iterable[Entry]:
    first_block = group[0]
    if first_block.kind is BlockKind.ITEM:
        return _parse_list(group)
    is_paragraph = first_block.kind is BlockKind.LINE
    if is_paragraph and all(_is_truth(line, has_list_items) for line in group):
        return (
            part
            for line in group
            for part in _split_truth(_build_truth(line), DOT_SEPARATED_PATTERN)
        )
    text = "\n".join(block.text for block in group)
    if first_block.kind is BlockKind.QUOTE:
        text = "\n".join(f"> {line}" for line in text.split("\n"))
    elif first_block.kind is BlockKind.IMAGE:
        text = f"**{escape_markdown(first_block.plain_text)}**" if first_block.plain_text else ""
    secrecy = max(block.secrecy for block in group)
    return [Entry(normalize_prose(text), strip_markup(first_block.note), secrecy, Kind.PROSE)]


def _parse_list(items: list[Block]) -> Iterator[Entry]:
    """Parse list items.

    A label such as `Relations:` becomes the note of each item nested under it.
    """
    parents: list[tuple[Block, str]] = []
    for index, item in enumerate(items):
        parents = [(parent, label) for parent, label in parents if parent.depth < item.depth]
        follows_semicolon = index > 0 and bool(re.search(r"[^\\];$", items[index - 1].text))
        truth = _build_truth(item, ends_series=follows_semicolon)
        has_children = index + 1 < len(items) and items[index + 1].depth > item.depth
        if has_children and truth.wording.endswith(":") and not truth.note:
            parents.append((item, truth.wording.rstrip(" :")))
            continue
        note = " · ".join(filter(None, [*(label for _, label in parents), truth.note]))
        truth = replace(truth, note=note)
        parts = _split_truth(truth, DOT_SEPARATED_PATTERN) if item.has_dot_bullet else [truth]
        yield from map(_convert_long_truth_to_prose, parts)


def _build_truth(block: Block, *, ends_series: bool = False) -> Entry:
    wording = block.plain_text
    if wording.endswith(";") and not block.text.endswith("\\;"):
        wording = wording[:-1].rstrip()
    elif ends_series and block.text.endswith(".") and not block.text.endswith(".."):
        wording = wording[:-1]
    return Entry(wording, strip_markup(block.note), block.secrecy)


def _convert_long_truth_to_prose(truth: Entry) -> Entry:
    return truth if len(truth.wording) <= MAX_WORDING_LENGTH else replace(truth, kind=Kind.PROSE)


def _split_truth(truth: Entry, item_pattern: re.Pattern[str]) -> Iterable[Entry]:
    """Split `truth` by `item_pattern`: `Gear: rope • lamp` gives two truths noted `Gear`."""
    parts = [part.strip() for part in item_pattern.findall(truth.wording) if part.strip()]
    if not truth.is_truth or not parts:
        return [truth]
    if len(parts) == 1:
        return [replace(truth, wording=parts[0])]
    note = truth.note
    label_match = LABELLED_LINE_PATTERN.fullmatch(parts[0])
    if label_match and not any(LABELLED_LINE_PATTERN.fullmatch(part) for part in parts[1:]):
        note = " · ".join(filter(None, [note, label_match[1]]))
        parts[0] = label_match[2]
    return (Entry(part, note, truth.secrecy) for part in parts)


def _is_inline_list(line: Block) -> bool:
    text = line.plain_text
    is_labelled = (
        LABELLED_LINE_PATTERN.fullmatch(text)
        and text[0].isupper()
        and len(text) <= MAX_WORDING_LENGTH
    )
    return bool(DOT_BULLET_PATTERN.search(text) or is_labelled)


def _is_truth(line: Block, has_list_items: bool) -> bool:
    """Return whether `line` is a truth.

    If `has_list_items`, a sentence without a bullet is prose.
    """
    text = line.plain_text
    is_bold = len(text) <= MAX_WORDING_LENGTH and BOLD_PATTERN.fullmatch(line.text)
    if is_bold or _is_inline_list(line):
        return True
    is_aside = text.startswith(("(", "|")) or text.endswith(":") or line.text.endswith(("*", "_"))
    is_sentence = has_list_items and text.endswith((".", "!", "?", "…"))
    return len(text) <= MAX_KEYWORD_LENGTH and not is_aside and not is_sentence
