"""Finds the title, the properties, the links and the likely kind of one note."""

import re
from base64 import b64decode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path, PurePosixPath

from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns import markdown
from campaigns.fields import normalize_text
from campaigns.normalization import compute_name_key
from exports.choices import TargetKind
from exports.importing import paths
from exports.importing.markup import convert_markup
from exports.importing.page_splitting import split_into_pages
from exports.importing.references import Reference, Segment, split_references
from exports.importing.scanned_files import NoteContent, ScannedDocument, ScannedImage, save_value
from exports.importing.sheet_conversion import SETTING_KEYS, convert_unlinked_note
from exports.importing.values import Document, EmbeddedImage, UnreadableFileError
from journal.limits import MAX_TITLE_LENGTH
from sheets.document.limits import SheetError

# A note that exceeds a page becomes several pages, or a session of several posts.
MAX_NOTE_LENGTH = 2_000_000
SHEET_DIRECTORY_NAMES = """
    hero heroes character characters pc pcs npc npcs party players sheets
    heros personnage personnages perso persos pj pjs pnj pnjs joueurs fiches
""".split()  # noqa: SIM905
# With fewer, a note about a character is prose, and is better as a page.
MIN_SHEET_TRUTH_COUNT = 3

_IMAGE_KEYS = ("portrait", "image", "cover", "banner", "avatar")
# These configure the tool that the note comes from.
_TOOL_KEY_PATTERN = re.compile(
    r"id|slug|portrait|layout|permalink|publish|draft|toc.*|cssclass(es)?"
    r"|(sidebar|hide|pagination|custom_edit|displayed)_.*"
)
_LEADING_HEADING_PATTERN = re.compile(r"# +([^\n]*)\n*")
_DATA_URL_PATTERN = re.compile(r"data:image/[\w+.-]+;base64,([A-Za-z0-9+/]{4,}+)=*")


def scan_note(path: str, document: Document, location: Path) -> ScannedDocument:
    text, inline_images = _extract_data_urls(document.text)
    if len(text) > MAX_NOTE_LENGTH:
        raise UnreadableFileError(_("A note may hold %d characters at most.") % MAX_NOTE_LENGTH)
    text, anchors = convert_markup(normalize_text(text))
    own_title, text = _extract_title(path, document.title, text)
    text = _insert_property_images(text, document.properties)
    properties = {key.casefold(): value for key, value in document.properties}
    content = NoteContent(
        body=split_references(text),
        properties=split_references(_format_properties(document.properties)),
        sheet_settings=[f"{key}: {properties[key]}" for key in SETTING_KEYS if key in properties],
        played_at=_parse_date(properties.get("date", "")),
    )
    save_value(location, content)
    scanned = ScannedDocument(
        path,
        location,
        title=format_line(own_title or paths.get_display_name(path)) or _("Untitled"),
        detected_kind=TargetKind.PAGE,
        has_own_title=bool(own_title),
        aliases=document.aliases,
        tags=document.tags,
        slugs=tuple(properties[key].strip("/") for key in ("id", "slug") if key in properties),
        headings=markdown.extract_headings(text) if "#" in text or "==" in text else {},
        anchors=anchors,
        image_references=tuple(list_image_references([*content.properties, *content.body])),
        embedded_images=_save_images(path, [*document.images, *inline_images], location),
        fits_in_pages=bool(split_into_pages(text)),
    )
    if _is_sheet(scanned, has_worldview="worldview" in properties):
        return replace(scanned, detected_kind=TargetKind.SHEET)
    return scanned


def format_line(text: str, max_length: int = MAX_TITLE_LENGTH) -> str:
    return " ".join(normalize_text(text).split())[:max_length].rstrip()


def list_image_references(segments: Iterable[Segment]) -> list[Reference]:
    references = (segment for segment in segments if isinstance(segment, Reference))
    return [
        replace(reference, label="")
        for reference in references
        if reference.is_embed or paths.get_suffix(reference.target) in paths.IMAGE_SUFFIXES
    ]


def _extract_title(path: str, title: str, text: str) -> tuple[str, str]:
    """Return the note's own title, if any, and `text` without a first heading that repeats it."""
    if len(title) > MAX_TITLE_LENGTH:
        return title, f"{title}\n\n{text}"
    match = _LEADING_HEADING_PATTERN.match(text)
    # A heading with a link or a comment is content.
    if not match or re.search(r"(?<!\\)[\[{]|%%", match[1]):
        return title, text
    heading = next(iter(markdown.extract_headings(match[0]).values()))
    heading_key = compute_name_key(heading)
    if title:
        is_title = heading_key == compute_name_key(title)
    elif paths.is_index_path(path):
        is_title = "\n# " not in text
    else:
        # A file's name loses some characters of a title, and can be truncated or numbered.
        name = re.sub(r" \(\d+\)$", "", paths.get_display_name(path))
        is_title = heading_key.startswith(compute_name_key(name))
    if is_title and len(heading) <= MAX_TITLE_LENGTH:
        return heading, text[match.end() :]
    return title, text


def _get_image_path(key: str, value: str) -> str:
    path = value.strip("![]")
    is_image = key.casefold() in _IMAGE_KEYS and paths.get_suffix(path) in paths.IMAGE_SUFFIXES
    return path if is_image else ""


def _insert_property_images(text: str, properties: Sequence[tuple[str, str]]) -> str:
    image_paths = filter(None, (_get_image_path(key, value) for key, value in properties))
    if not (images := "".join(f"![](<{path}>)\n\n" for path in image_paths)):
        return text
    if heading := _LEADING_HEADING_PATTERN.match(text):
        return f"{heading[0].rstrip()}\n\n{images}{text[heading.end() :]}"
    return images + text


def _format_properties(properties: Sequence[tuple[str, str]]) -> str:
    lines = (
        f"- **{format_line(key)}**: {value}"
        for key, value in properties
        if not (_TOOL_KEY_PATTERN.fullmatch(key.casefold()) or _get_image_path(key, value))
    )
    return normalize_text("\n".join(lines))


def _parse_date(value: str) -> datetime | None:
    """Return `value` if it is a real date in the past, and not one of the campaign's world."""
    with suppress(ValueError):
        moment = datetime.fromisoformat(value)
        if not moment.tzinfo:
            # Noon is on the same day in nearly every reader's time zone.
            moment = moment.replace(hour=moment.hour or 12, tzinfo=UTC)
        if moment.year > 1970 and moment < timezone.now():
            return moment
    return None


def _extract_data_urls(text: str) -> tuple[str, list[EmbeddedImage]]:
    """Google Docs exports each image as a data URL."""
    images = []
    names = (f"embedded-{number}.png" for number in count(1))

    def extract_image(match: re.Match[str]) -> str:
        # Any length of base64 decodes with this padding, except one past a multiple of 4.
        encoded = match[1][:-1] if len(match[1]) % 4 == 1 else match[1]
        images.append(EmbeddedImage(next(names), b64decode(encoded + "=" * (-len(encoded) % 4))))
        return images[-1].name

    return _DATA_URL_PATTERN.sub(extract_image, text), images


def _save_images(
    path: str, images: Sequence[EmbeddedImage], location: Path
) -> dict[str, ScannedImage]:
    scanned_images = {}
    for index, image in enumerate(images):
        image_location = location.with_suffix(f".image{index}")
        image_location.write_bytes(image.data)
        scanned_images[image.name] = ScannedImage(
            f"{path}/{image.name}", image_location, len(image.data), paths.derive_uid(image.data)
        )
    return scanned_images


def _is_sheet(document: ScannedDocument, *, has_worldview: bool) -> bool:
    directories = PurePosixPath(document.path).parent.parts
    if paths.is_index_path(document.path):
        # "heroes/index.md" introduces the heroes.
        directories = directories[:-1]
    keys = {word for name in directories for word in compute_name_key(name).split()[-1:]}
    is_in_sheet_directory = not keys.isdisjoint(SHEET_DIRECTORY_NAMES)
    if not (is_in_sheet_directory or has_worldview):
        return False
    try:
        sheet = convert_unlinked_note(document)
    except SheetError:
        return False
    return has_worldview or len(sheet.truths) >= MIN_SHEET_TRUTH_COUNT
