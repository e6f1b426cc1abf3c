"""Reads a .docx file within fixed limits. Nothing outside the file is opened."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.utils.translation import gettext as _

from campaigns.worker_pool import limit_memory

MAX_FILE_MEGABYTES = 25
MAX_EXPANDED_MEGABYTES = 100
# Parsed XML takes about 40 times its size in memory.
MAX_XML_MEGABYTES = 15
MAX_TAG_COUNT = 750_000
MAX_MEMBER_COUNT = 2000
_MEGABYTE = 1024 * 1024

# Style names are in English whatever Word's language, and mammoth ignores their case.
_STYLE_MAP = """
p[style-name='Title'] => h1.title:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name^='toc '] => !
r[style-name='Emphasis'] => em
"""
_COMMENT_STYLE = "comment-reference => sup"


class WordDocumentError(Exception):
    """The only argument is the translated reason."""


@dataclass(frozen=True)
class WordDocument:
    # The paragraph in the Title style, if the document starts with one. `text` also contains it.
    title: str
    text: str
    # Keyed by the name that `text` uses in `![alt](name)`.
    images: dict[str, bytes]


def convert_word_document(data: bytes, *, is_text_only: bool = False) -> WordDocument:
    """Convert `data`, or raise `WordDocumentError`. This can take seconds: call it in a worker.

    Unless `is_text_only`, images are extracted, and margin comments become `%%comments%%`.
    """
    if len(data) > MAX_FILE_MEGABYTES * _MEGABYTE:
        raise _build_size_error()
    try:
        with limit_memory(), ZipFile(BytesIO(data)) as archive:
            _validate_expanded_size(archive)
            return _convert_document(data, is_text_only)
    except WordDocumentError:
        raise
    except MemoryError:
        raise _build_size_error() from None
    # mammoth does not validate its input, so a malformed part can raise any exception.
    except Exception as error:
        message = _(
            "This is not a readable Word document. Save it again as .docx, with no password."
        )
        raise WordDocumentError(message) from error


def _validate_expanded_size(archive: ZipFile) -> None:
    members = archive.infolist()
    # For these two methods only, zipfile never decompresses more than the declared size.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise ValueError("A .docx member must be stored or deflated.")
    xml_members = [member for member in members if member.filename.endswith((".xml", ".rels"))]
    if (
        len(members) > MAX_MEMBER_COUNT
        or sum(member.file_size for member in members) > MAX_EXPANDED_MEGABYTES * _MEGABYTE
        or sum(member.file_size for member in xml_members) > MAX_XML_MEGABYTES * _MEGABYTE
        or sum(archive.read(member).count(b"<") for member in xml_members) > MAX_TAG_COUNT
    ):
        raise _build_size_error()


def _build_size_error() -> WordDocumentError:
    message = _(
        "This Word document is too large: split it. It may weigh %(file)d MB, and unpack to"
        " %(expanded)d MB, of which %(text)d MB of text and formatting."
    )
    limits = {
        "file": MAX_FILE_MEGABYTES,
        "expanded": MAX_EXPANDED_MEGABYTES,
        "text": MAX_XML_MEGABYTES,
    }
    return WordDocumentError(message % limits)


def _convert_document(data: bytes, is_text_only: bool) -> WordDocument:
    # Imported here, so that the server does not load these libraries.
    import mammoth

    from campaigns.word.html_conversion import convert_html

    images: dict[str, bytes] = {}
    names_by_member: dict[str, str] = {}

    def extract_image(image: Any) -> dict[str, str]:
        with image.open() as member:
            if member.name not in names_by_member:
                name = f"image{len(images) + 1}{PurePosixPath(member.name).suffix}"
                names_by_member[member.name] = name
                images[name] = member.read()
            return {"src": names_by_member[member.name]}

    result = mammoth.convert_to_html(
        BytesIO(data),
        style_map=_STYLE_MAP if is_text_only else _STYLE_MAP + _COMMENT_STYLE,
        include_embedded_style_map=False,
        external_file_access=False,
        convert_image=_omit_image if is_text_only else mammoth.images.img_element(extract_image),
    )
    title, text = convert_html(result.value)
    return WordDocument(title, text, images)


def _omit_image(image: Any) -> list[Any]:
    return []
