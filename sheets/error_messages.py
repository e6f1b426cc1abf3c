"""Translated messages for `SheetError` codes."""

from django.utils.translation import gettext_lazy as _

from sheets.document.limits import SheetError, SheetErrorCode

ERROR_MESSAGES = {
    SheetErrorCode.NOT_FOUND: _("That is no longer on the sheet."),
    SheetErrorCode.CHAPTER_MORE_SECRET: _(
        "That chapter is more secret than this. Change who reads it first, then move it."
    ),
    SheetErrorCode.TOO_MANY_TRUTHS: _("A sheet holds at most %(limit)d truths."),
    SheetErrorCode.TOO_MANY_PROSE_ENTRIES: _("A sheet holds at most %(limit)d passages of prose."),
    SheetErrorCode.TOO_MANY_CHAPTERS: _("A sheet holds at most %(limit)d chapters."),
    SheetErrorCode.TOO_MANY_LINES: _(
        "This text has over %(limit)d lines, and a sheet holds at most %(truths)d truths."
    ),
    SheetErrorCode.TOO_MUCH_MARKUP: _(
        "This text has over %(limit)d formatting marks, such as * and [. Take some of them out."
    ),
    SheetErrorCode.TEXT_TOO_LONG: _(
        "The text that starts “%(start)s” is longer than %(limit)d characters."
    ),
    SheetErrorCode.FILE_TOO_LARGE: _("A sheet to import can be at most 1 MB."),
    SheetErrorCode.CONVERSION_FAILED: "%(reason)s",
    SheetErrorCode.NOT_TEXT: _(
        "This file is not text. In your editor choose “Save as”, then plain text with the"
        " UTF-8 encoding, or copy the text and paste it."
    ),
    SheetErrorCode.EMPTY: _("There is no text to import."),
    SheetErrorCode.INVALID_SETTING: _("At the top of the text, “%(key)s” cannot be “%(value)s”."),
}


def format_sheet_error(error: SheetError) -> str:
    return str(ERROR_MESSAGES[error.code]) % error.params
