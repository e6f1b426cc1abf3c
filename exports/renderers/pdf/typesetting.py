"""Typesets one volume from the files of its directory, in a worker process without Django."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

from exports.renderers.pdf.html_tree import parse_html
from exports.renderers.pdf.images import convert_to_jpeg
from exports.renderers.pdf.nodes import NodeConverter

HTML_FILE_NAME = "book.html"
PDF_FILE_NAME = "book.pdf"

_LAYOUT_DIRECTORY = Path(__file__).with_name("layout")


class VolumeMetadata(NamedTuple):
    title: str
    language: str
    # Such as "Volume 2 of 3". Empty if the book has one volume.
    volume: str


def typeset_volume(directory: Path, metadata: VolumeMetadata) -> None:
    """Write `PDF_FILE_NAME` in `directory`, from `HTML_FILE_NAME` and each `<image uid>.webp`."""
    import typst

    _write_book_json(directory, metadata)
    # Typst can read only the files under its root.
    shutil.copytree(_LAYOUT_DIRECTORY, directory, dirs_exist_ok=True, copy_function=shutil.copyfile)
    # The system's fonts supply the characters that those of the wheel lack, such as CJK and emoji.
    typst.compile(directory / "book.typ", output=directory / PDF_FILE_NAME, root=directory)


def _write_book_json(directory: Path, metadata: VolumeMetadata) -> None:
    images = {path.stem: convert_to_jpeg(path) for path in directory.glob("*.webp")}
    with (directory / HTML_FILE_NAME).open(encoding="utf-8") as html_file:
        nodes = NodeConverter(parse_html(html_file), images).convert_document()
    book = {**metadata._asdict(), "children": nodes}
    (directory / "book.json").write_text(json.dumps(book, ensure_ascii=False), encoding="utf-8")
