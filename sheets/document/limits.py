"""Sheet size limits, and the errors of edits and imports."""

from enum import Enum, auto

from sheets.document.sheet import Sheet

MAX_TRUTH_COUNT = 1_000
MAX_PROSE_COUNT = 1_000
MAX_CHAPTER_COUNT = 200
MAX_TITLE_LENGTH = 120
MAX_WORDING_LENGTH = 500
MAX_NOTE_LENGTH = 2_000
MAX_PROSE_LENGTH = 20_000
MAX_SCALE = 4
MAX_IMPORT_BYTES = 1024 * 1024


class SheetErrorCode(Enum):
    NOT_FOUND = auto()
    CHAPTER_MORE_SECRET = auto()
    TOO_MANY_TRUTHS = auto()
    TOO_MANY_PROSE_ENTRIES = auto()
    TOO_MANY_CHAPTERS = auto()
    TOO_MANY_LINES = auto()
    TOO_MUCH_MARKUP = auto()
    TEXT_TOO_LONG = auto()
    FILE_TOO_LARGE = auto()
    NOT_TEXT = auto()
    CONVERSION_FAILED = auto()
    EMPTY = auto()
    INVALID_SETTING = auto()


class SheetError(Exception):
    """An error code and its message parameters.

    `sheets.error_messages` formats the translated message.
    """

    def __init__(self, code: SheetErrorCode, **params: str | int) -> None:
        super().__init__(code, params)
        self.code = code
        self.params = params


def validate_counts(before: Sheet, after: Sheet) -> None:
    """Reject a count that grows past its limit.

    Hidden parts can put a sheet over a limit, and it must stay editable.
    """
    limits = (
        (SheetErrorCode.TOO_MANY_TRUTHS, MAX_TRUTH_COUNT),
        (SheetErrorCode.TOO_MANY_PROSE_ENTRIES, MAX_PROSE_COUNT),
        (SheetErrorCode.TOO_MANY_CHAPTERS, MAX_CHAPTER_COUNT),
    )
    for (code, limit), old_count, new_count in zip(
        limits, _count_parts(before), _count_parts(after), strict=True
    ):
        if new_count > max(limit, old_count):
            raise SheetError(code, limit=limit)


def validate_lengths(sheet: Sheet) -> None:
    texts = [(sheet.name, MAX_TITLE_LENGTH), (sheet.voice, MAX_WORDING_LENGTH)]
    texts += [(chapter.title, MAX_TITLE_LENGTH) for chapter in sheet.chapters]
    texts += [
        (entry.wording, MAX_WORDING_LENGTH if entry.is_truth else MAX_PROSE_LENGTH)
        for entry in sheet.entries
    ]
    texts += [(entry.note, MAX_NOTE_LENGTH) for entry in sheet.entries]
    for text, limit in texts:
        if len(text) > limit:
            raise SheetError(SheetErrorCode.TEXT_TOO_LONG, start=text[:40], limit=limit)


def _count_parts(sheet: Sheet) -> tuple[int, int, int]:
    truth_count = len(sheet.truths)
    return truth_count, len(sheet.entries) - truth_count, len(sheet.chapters)
