"""Reads a CSV file, such as a Notion database, as a page with one table."""

import csv
import io
import re

from django.utils.translation import gettext as _

from exports.importing.readers.markdown import read_text
from exports.importing.values import Document, UnreadableFileError


def read_csv_table(data: bytes) -> Document:
    # Excel names the delimiter on a line of its own.
    text = re.sub(r"\Asep=.\n", "", read_text(data))
    first_lines = "".join(text.splitlines()[:10])
    delimiter = max(",;\t", key=first_lines.count)
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter)
        rows = [row for row in reader if "".join(row).strip()]
    except csv.Error:
        raise UnreadableFileError(_("It is not a valid CSV file.")) from None
    if not rows:
        return Document("")
    column_count = max(map(len, rows))
    header = rows[0] + [""] * (column_count - len(rows[0]))
    return Document("\n".join(map(_format_row, [header, ["---"] * column_count, *rows[1:]])))


def _format_row(cells: list[str]) -> str:
    texts = (" ".join(cell.split()).replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(texts)} |"
