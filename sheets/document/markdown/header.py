"""Extracts a sheet's settings, name and voice, and removes them from the text."""

import re

from pydantic import TypeAdapter, ValidationError

from sheets.document.limits import MAX_SCALE, MAX_WORDING_LENGTH, SheetError, SheetErrorCode
from sheets.document.markdown.blocks import BOLD_PATTERN, Block, BlockKind
from sheets.document.markdown.inline import (
    IMAGE_PATTERN,
    SECRECY_MARKER_SOURCE,
    get_image_name,
    strip_markup,
)
from sheets.document.sheet import Worldview

FRONT_MATTER_PATTERN = re.compile(r"---\n(.*?)\n---(?:\n|$)", re.DOTALL)
# The header has no secrecy, so a line with a secrecy marker is not a setting.
SETTING_PATTERN = re.compile(
    r"^(title|name|worldview|mode|scale|lunar|illuminated|portrait)[^\S\n]*:"
    rf"(?!.*{SECRECY_MARKER_SOURCE})(.*)$",
    re.IGNORECASE | re.MULTILINE,
)
KEY_PATTERN = re.compile(r"^[\w-]+[^\S\n]*:", re.MULTILINE)
NAME_LINE_PATTERN = re.compile(
    r"(?:name|character(?: name)?|nom|personnage) ?: ?(.+)", re.IGNORECASE
)
GENERIC_TITLES = {"living portrait", "portrait vivant", "character sheet", "fiche de personnage"}
QUOTED_TEXT_PATTERN = re.compile(r"""["“«„'‘] ?(.*?) ?["”»“'’]""")
WORLDVIEW_ADAPTER = TypeAdapter(Worldview)


def split_front_matter(text: str) -> tuple[dict[str, str], str, str]:
    """Return the recognized settings, the rest of the front matter, and the body."""
    front_matter = FRONT_MATTER_PATTERN.match(text)
    if not front_matter or not KEY_PATTERN.search(front_matter[1]):
        return {}, "", text
    settings = {
        key.lower(): _strip_quotes(value.strip())
        for key, value in SETTING_PATTERN.findall(front_matter[1])
    }
    title = settings.get("title", "")
    is_used = title == _get_name_setting(settings) or title.casefold() in GENERIC_TITLES
    unused_title = "" if is_used else title
    unrecognized_text = SETTING_PATTERN.sub("", front_matter[1])
    return settings, f"{unused_title}\n{unrecognized_text}", text[front_matter.end() :]


def insert_below_title(
    front_matter_blocks: list[Block], body: list[Block], settings: dict[str, str]
) -> list[Block]:
    """Insert `front_matter_blocks` into `body`, after its title heading if it has one."""
    starts_with_heading = bool(body) and body[0].kind is BlockKind.HEADING
    title = strip_markup(_get_name_setting(settings))
    insert_index = 1 if starts_with_heading and _is_title(body, title) else 0
    return body[:insert_index] + front_matter_blocks + body[insert_index:]


def parse_worldview(settings: dict[str, str]) -> Worldview:
    raw_values = {"prism": settings.get("worldview", "standard")} | settings
    try:
        worldview = WORLDVIEW_ADAPTER.validate_python(
            {key: text.lower() for key, text in raw_values.items()}
        )
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        raise SheetError(SheetErrorCode.INVALID_SETTING, key=key, value=raw_values[key]) from error
    if not 1 <= worldview.scale <= MAX_SCALE:
        raise SheetError(SheetErrorCode.INVALID_SETTING, key="scale", value=worldview.scale)
    return worldview


def extract_name(blocks: list[Block], settings: dict[str, str]) -> str:
    """Extract the character's name, or return an empty string if the text has none."""
    title = strip_markup(_get_name_setting(settings))
    heading_text = blocks[0].plain_text if blocks and _is_title(blocks, title) else ""
    is_generic_title = (title or heading_text).casefold() in GENERIC_TITLES
    needs_name = not title or is_generic_title
    if needs_name and (name := _extract_name_line(blocks, has_title=bool(heading_text))):
        return name
    if is_generic_title and (name := _parse_name_from_bold_line(blocks)):
        return name
    if heading_text:
        del blocks[0]
    return title or heading_text


def extract_voice(blocks: list[Block]) -> str:
    for block in _get_preamble(blocks):
        quoted = block.kind is BlockKind.LINE and QUOTED_TEXT_PATTERN.fullmatch(block.plain_text)
        is_short = len(block.plain_text) <= MAX_WORDING_LENGTH + len("“”")
        if (block.kind is BlockKind.QUOTE or quoted) and is_short and not block.secrecy:
            blocks.remove(block)
            return _strip_quotes(block.plain_text)
    return ""


def remove_portrait(blocks: list[Block], name: str) -> None:
    """Remove the first image before the first chapter whose caption is empty or part of `name`."""
    for block in _get_preamble(blocks):
        image = block.kind is BlockKind.IMAGE and IMAGE_PATTERN.fullmatch(block.text)
        if image and get_image_name(image, use_filename=False) in name:
            blocks.remove(block)
            return


def _get_name_setting(settings: dict[str, str]) -> str:
    return settings.get("name") or settings.get("title", "")


def _is_title(blocks: list[Block], title: str) -> bool:
    first, rest = blocks[0], blocks[1:]
    if title or first.secrecy:
        return first.kind is BlockKind.HEADING and first.plain_text == title
    if first.kind is BlockKind.LINE:
        return bool(rest) and _is_title_line(first.plain_text, rest)
    has_peer_headings = any(
        block.kind is BlockKind.HEADING and block.depth <= first.depth for block in rest
    )
    starts_chapter = has_peer_headings and rest[0].kind is BlockKind.ITEM
    return first.kind is BlockKind.HEADING and not starts_chapter


def _is_title_line(text: str, following_blocks: list[Block]) -> bool:
    if len(text.split()) > 6 or re.search(r"[:•\"“«]", text):
        return False
    next_block = following_blocks[0]
    if next_block.kind in (BlockKind.HEADING, BlockKind.ITEM):
        return True
    # In a list without bullets, the first line is a truth unless a blank line separates it.
    return not next_block.follows_text and any(block.follows_text for block in following_blocks)


def _extract_name_line(blocks: list[Block], *, has_title: bool) -> str:
    """Extract a `Name: …` line. If `has_title`, a list item of that form remains a truth."""
    allowed_kinds = (
        (BlockKind.LINE,) if has_title else (BlockKind.LINE, BlockKind.ITEM, BlockKind.HEADING)
    )
    for block in _get_preamble(blocks):
        match = block.kind in allowed_kinds and NAME_LINE_PATTERN.fullmatch(block.plain_text)
        if match and not block.secrecy:
            blocks.remove(block)
            return match[1]
    return ""


def _parse_name_from_bold_line(blocks: list[Block]) -> str:
    for block in _get_preamble(blocks):
        if block.kind is BlockKind.LINE and not block.secrecy and BOLD_PATTERN.match(block.text):
            return re.split(r"[,(:]| [—–-] ", block.plain_text)[0].strip()
    return ""


def _get_preamble(blocks: list[Block]) -> list[Block]:
    """Return the blocks before the first chapter.

    A heading in `GENERIC_TITLES` does not start one.
    """
    for index, block in enumerate(blocks):
        if block.kind is BlockKind.HEADING and block.plain_text.casefold() not in GENERIC_TITLES:
            return blocks[:index]
    return list(blocks)


def _strip_quotes(text: str) -> str:
    quoted = QUOTED_TEXT_PATTERN.fullmatch(text)
    return quoted[1] if quoted else text
