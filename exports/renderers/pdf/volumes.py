"""Splits the HTML book into volumes. Typst needs about 1 MB of memory for each page."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from exports.renderers.book import BookLinkResolver, BookPart, list_image_uids
from exports.renderers.pdf.typesetting import HTML_FILE_NAME

# In characters of HTML: about 500 pages, and 600 MB.
VOLUME_SIZE = 1_250_000
# What an image adds to the size of its volume.
IMAGE_SIZE = 5_000
# A volume is split inside a session only at this multiple of `VOLUME_SIZE`.
MAX_OVERFLOW_RATIO = 1.25

# The other parts start an article, or contain a whole one.
_CHAPTER_BODY_PARTS = ("scene_section", "chapter_end")


class _VolumeWriter:
    def __init__(self, resolver: BookLinkResolver, root_directory: Path, front_html: str) -> None:
        self._resolver = resolver
        self._root_directory = root_directory
        self._front_html = front_html
        self.directories: list[Path] = []
        self.size = 0

    def start_volume(self) -> None:
        directory = self._root_directory / str(len(self.directories))
        directory.mkdir()
        self.directories.append(directory)
        _append_html(directory, self._front_html)
        self.size = 0

    def write_html(self, html: str) -> None:
        directory = self.directories[-1]
        _append_html(directory, html)
        image_uids = list_image_uids(html)
        self.size += len(html) + IMAGE_SIZE * len(image_uids)
        for uid in set(image_uids):
            # A concurrent command can delete the file: no transaction covers it.
            with suppress(FileNotFoundError):
                image_bytes = self._resolver.used_images[uid].read_bytes()
                (directory / f"{uid}.webp").write_bytes(image_bytes)


def write_volume_sources(
    resolver: BookLinkResolver, parts: Iterable[BookPart], root_directory: Path
) -> list[Path]:
    """Return one new directory for each volume, with a complete HTML book and its images."""
    remaining_parts = iter(parts)
    writer = _VolumeWriter(resolver, root_directory, front_html=next(remaining_parts).html)
    writer.start_volume()
    chapter_start_html = ""
    for name, html in remaining_parts:
        if name == "document_end":
            for directory in writer.directories:
                _append_html(directory, html)
            break
        if name == "scene_section" and writer.size > VOLUME_SIZE * MAX_OVERFLOW_RATIO:
            writer.write_html("</article>")
            writer.start_volume()
            writer.write_html(chapter_start_html)
        elif name not in _CHAPTER_BODY_PARTS and writer.size > VOLUME_SIZE:
            writer.start_volume()
        if name == "chapter":
            chapter_start_html = html
        writer.write_html(html)
    return writer.directories


def _append_html(directory: Path, html: str) -> None:
    with (directory / HTML_FILE_NAME).open("a", encoding="utf-8") as html_file:
        html_file.write(html)
