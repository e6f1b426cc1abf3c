"""Converts a document to a sheet with the sheet parser, keeping its images and its comments."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from campaigns import markdown
from exports.importing.references import Segment
from exports.importing.scanned_files import NoteContent, ScannedDocument, load_value
from sheets.document.limits import MAX_PROSE_LENGTH
from sheets.document.markdown.parser import parse_sheet
from sheets.document.sheet import Chapter, Entry, Kind, Secrecy, Sheet

SETTING_KEYS = ("name", "worldview", "mode", "scale", "lunar", "illuminated")

_IMAGE_SOURCE = r"!\[([^\[\]\n]*)\]\(image:([a-z0-9]+)\)"
_IMAGE_PATTERN = re.compile(_IMAGE_SOURCE)
_IMAGE_LINE_PATTERN = re.compile(rf" {{0,3}}(?:{_IMAGE_SOURCE} *)+")
_SUBHEADING_PATTERN = re.compile(r"\s*#{2,6} ")


def convert_unlinked_note(document: ScannedDocument) -> Sheet:
    """Convert a note before its links are resolved, to learn its name and whether it is a sheet."""

    def format_segment(segment: Segment) -> str:
        if isinstance(segment, str):
            return segment
        return "![](image:0)" if segment.is_embed else segment.label or segment.target

    content: NoteContent = load_value(document.location)
    text, properties = (
        "".join(map(format_segment, segments)) for segments in (content.body, content.properties)
    )
    return convert_to_sheet(document, text, properties, content.sheet_settings, portrait="")


def convert_to_sheet(
    document: ScannedDocument, text: str, properties: str, settings: Sequence[str], portrait: str
) -> Sheet:
    """Raise `SheetError` if `text` is not a sheet.

    Without `portrait`, the first image above the chapters is the portrait.
    """
    body, comments = markdown.split_comments(text)
    lines = body.split("\n")
    is_site_export = any(line.startswith("worldview:") for line in settings)
    if (index := _find_portrait_line(lines, is_site_export)) is not None:
        image = _IMAGE_PATTERN.search(lines[index])
        assert image
        if portrait in ("", image[2]):
            portrait = image[2]
            lines[index] = lines[index].replace(image[0], "", 1).strip()
    # The parser requires a key in front matter, and ignores an empty title.
    header = [*settings, *_list_property_lines(properties)]
    starts_with_chapter = _SUBHEADING_PATTERN.match(body) or (
        body.lstrip().startswith("# ") and body.count("\n# ") > 0
    )
    title = document.title if document.has_own_title or starts_with_chapter else ""
    front_matter = ["---", f"title: {title}", *header, "---"]
    sheet = parse_sheet("\n".join([*front_matter, *_fence_image_lines(lines)]))
    sheet = replace(sheet, name=sheet.name or document.title, portrait=portrait)
    extra_chapters = [
        _build_image_chapter(sheet, body),
        _build_comment_chapter([comment.source for comment in comments]),
    ]
    chapters = (*sheet.chapters, *(chapter for chapter in extra_chapters if chapter.entries))
    return replace(sheet, chapters=chapters)


def _list_property_lines(properties: str) -> list[str]:
    setting_prefixes = tuple(f"- **{key}**" for key in SETTING_KEYS)
    return [
        line for line in properties.split("\n") if not line.lower().startswith(setting_prefixes)
    ]


def _find_portrait_line(lines: Sequence[str], is_site_export: bool) -> int | None:
    """This site's vault ends a sheet with its portrait. Other sheets have it near the top."""
    filled_indexes = [index for index, line in enumerate(lines) if line.strip()]
    if is_site_export and filled_indexes and _IMAGE_PATTERN.fullmatch(lines[filled_indexes[-1]]):
        return filled_indexes[-1]
    for position, index in enumerate(filled_indexes):
        line = lines[index]
        is_title = position == 0 and line.startswith("# ") and "{" not in line
        # An image below a secrecy marker may be in its scope, and a portrait is never secret.
        if not is_title and (line.startswith(("#", "<!--")) or "{" in line):
            break
        if _IMAGE_LINE_PATTERN.fullmatch(line):
            return index
    return None


def _fence_image_lines(lines: Sequence[str]) -> Iterator[str]:
    """Mark each line of images as prose, since the parser reduces any other image to its name."""
    is_in_prose = False
    for line in lines:
        if line.startswith(("<!-- prose", "<!-- end")):
            is_in_prose = line.startswith("<!-- prose")
        if not is_in_prose and _IMAGE_LINE_PATTERN.fullmatch(line):
            yield from ("<!-- prose -->", line, "<!-- end -->")
        else:
            yield line


def _build_image_chapter(sheet: Sheet, body: str) -> Chapter:
    """Collect the images of truths, which are plain text. Any of those truths may be secret."""
    prose = "".join(entry.wording for entry in sheet.entries)
    missing_images = {
        image[2]: image[0]
        for image in _IMAGE_PATTERN.finditer(body)
        if image[2] != sheet.portrait and f"(image:{image[2]})" not in prose
    }
    secrecy = max((part.secrecy for part in sheet.iter_parts()), default=Secrecy.TABLE)
    return _build_prose_chapter(_("Images"), missing_images.values(), secrecy)


def _build_comment_chapter(comments: Collection[str]) -> Chapter:
    texts = [comment.strip()[len("%%") : -len("%%")].strip() for comment in comments]
    passages = [
        text[start : start + MAX_PROSE_LENGTH]
        for text in texts
        for start in range(0, len(text), MAX_PROSE_LENGTH)
    ]
    return _build_prose_chapter(_("Comments"), passages, Secrecy.GM)


def _build_prose_chapter(title: str, passages: Collection[str], secrecy: Secrecy) -> Chapter:
    entries = tuple(Entry(passage, secrecy=secrecy, kind=Kind.PROSE) for passage in passages)
    return Chapter(title, entries, secrecy)
