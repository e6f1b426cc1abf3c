"""Reads a .docx file."""

from campaigns.word.conversion import WordDocumentError, convert_word_document
from exports.importing.values import Document, EmbeddedImage, UnreadableFileError


def read_word_document(data: bytes) -> Document:
    try:
        document = convert_word_document(data)
    except WordDocumentError as error:
        raise UnreadableFileError(str(error)) from error
    images = tuple(EmbeddedImage(name, image) for name, image in document.images.items())
    return Document(document.text, title=document.title, images=images)
