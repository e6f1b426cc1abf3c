"""Reads the text of a sheet's file: Markdown, plain text or Word."""

from io import BufferedReader

from django.core.files.uploadedfile import UploadedFile

from campaigns.word import conversion
from campaigns.worker_pool import Lane, WorkerPoolError, run_job
from sheets.document.limits import SheetError, SheetErrorCode
from sheets.document.markdown.parser import decode_sheet_text


def is_word_file(file: BufferedReader | UploadedFile[bytes]) -> bool:
    return file.name is not None and file.name.lower().endswith(".docx")


def read_sheet_file(file: BufferedReader | UploadedFile[bytes]) -> str:
    data = file.read(conversion.MAX_FILE_MEGABYTES * 1024 * 1024 + 1)
    return decode_sheet_text(_convert_word_sheet(data).encode() if is_word_file(file) else data)


def _convert_word_sheet(data: bytes) -> str:
    try:
        document = run_job(Lane.SHORT, conversion.convert_word_document, data, is_text_only=True)
    except conversion.WordDocumentError as error:
        raise SheetError(SheetErrorCode.CONVERSION_FAILED, reason=str(error)) from error
    except WorkerPoolError as error:
        reason = error.get_user_message()
        raise SheetError(SheetErrorCode.CONVERSION_FAILED, reason=reason) from error
    return document.text
